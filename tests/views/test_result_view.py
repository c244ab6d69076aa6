import re

import numpy as np
import pytest
from helpers import build, launch, shell
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.utils.capture import capture_output
from view_helpers import html_of, kernels, outcome, page, run_twice, twice

from hub_kernel_ext import CompileError
from hub_kernel_ext.runs.showing import bundle_of


def test_a_right_result_opens_the_timeline_only():
    run = twice()
    assert repr(run).splitlines()[1:] == ["All 4,096 elements of `y` match."]
    assert repr(run).startswith("Correct (twice[8], simulated Ascend910B1, estimated ")
    assert [each.text for each in page(run).find("summary")] == ["Result", "Tiling", "Memory", "Timeline", "Analysis"]
    assert page(run).open_panels() == ["Timeline"]


def test_view_opens_the_named_pictures():
    run = twice()
    assert page(run.view("tiling", "memory")).open_panels() == ["Tiling", "Memory"]
    assert len(page(run.view()).open_panels()) == 4
    with pytest.raises(ValueError, match="no view called 'tiles'"):
        run.view("tiles")


def test_the_same_launch_gives_the_same_output():
    assert twice(1000, bad_core=1, bad_tile=0)._repr_mimebundle_() == (
        twice(1000, bad_core=1, bad_tile=0)._repr_mimebundle_()
    )


@pytest.mark.parametrize(
    ("changes", "sentence"),
    [
        ({"share": 64}, "Elements 512 to 999 were written by no core."),
        ({"bad_core": 7, "bad_tile": 3}, "Wrong: elements 971 to 999. They are all in core 7's last tile."),
        ({"bad_core": 2, "bad_tile": 0}, "They are all in core 2's first tile."),
        ({"bad_core": 2, "bad_tile": 1}, "They are all in core 2's tile 1."),
        ({"bad_core": -2, "bad_tile": 3}, "They are all in the last tile of every core."),
        ({"bad_core": 3, "bad_tile": 0, "tile": 128}, "They are in the part written by core 3."),
        ({"share": 64, "bad_core": 0, "bad_tile": 1}, "no core. The other wrong elements are all in core 0's last"),
    ],
)
def test_wrong_regions_are_explained(changes, sentence):
    run = twice(1000, **{"tile": 32} | changes)
    assert sentence in repr(run)
    assert sentence in page(run).panel("Result").text
    assert page(run).open_panels() == ["Result"]


def test_the_strip_and_the_samples_show_what_is_wrong():
    shown = page(twice(1024, bad_core=6, bad_tile=0))
    assert shown.bars("wrong") == [(75, 87.5)]
    assert "The largest error is 896." in shown.text
    assert [cell.text for cell in shown.find(look="cells")[0].children[3:6]] == ["[768]", "2307", "1538"]


def test_a_matrix_is_explained_in_rows_and_columns():
    x = np.arange(1, 64 * 64 + 1, dtype=np.float32).reshape(64, 64)
    y = np.zeros_like(x)
    run = outcome(lambda: kernels().blocks[7](x, y).expect(y, x))
    assert "Rows 48 to 63, columns 32 to 63 were written by no core." in repr(run)
    (cell,) = page(run).find("span", "wrong")[0].find("i")
    assert cell.attributes["style"] == "left:50%;width:50%;top:75%;height:25%"


@pytest.mark.parametrize("shape", [(), (0,), (0, 3), (1, 5), (5, 1), (2, 3, 4)])
@pytest.mark.parametrize("dtype", [np.float16, np.int64, np.bool_, np.complex64])
def test_any_array_can_be_shown(shape, dtype):
    run = outcome(lambda: twice().expect(np.zeros(shape, dtype), np.ones(shape, dtype)))
    assert ("Wrong result" in page(run).text) == (0 not in shape)


def test_a_noisy_error_map_stays_small():
    noise = np.random.default_rng(0).random((32, 128)) < 0.5
    run = outcome(lambda: twice().expect(noise, np.zeros_like(noise)))
    assert page(run).bars("some")
    assert len(html_of(run)) < 40_000


def test_printed_text_and_source_lines_stay_text():
    shown = page(launch(kernels().markup[1], np.zeros(8, np.float32)))
    assert not shown.find("script") and not shown.find("img")
    assert "<script>alert('printed')</script>" in shown.find(look="printed")[0].text
    assert "<img src=x onerror=alert(1)>" in shown.find(look="here")[0].text
    shown = page(launch(kernels().markup[1], np.zeros(4096, np.float32)))
    assert any(tooltip.endswith("// '><img src=x onerror=alert(1)>") for tooltip in shown.tooltips("S"))


def test_a_failed_build_points_at_the_column():
    line = "__global__ __vector__ void broken() { /* 中文 */ return missing; }"
    with pytest.raises(CompileError) as failure:
        build(f'#include "kernel_operator.h"\n{line}')
    shown = page(bundle_of(failure.value))
    assert "The build failed" in shown.text
    assert shown.find(look="blank")[0].text == line[: line.index("missing")]


def test_a_device_run_shows_its_measured_time_and_no_estimates(toolkit):
    run = build("__global__ __vector__ void k() {}", "--backend npu").k[1]().expect(1, 1)
    run.measured_us = 12.34
    shown = page(run)
    assert "NPU Ascend910B4 · measured 12.3 µs" in shown.text
    assert "come from the simulator" in shown.text
    assert [each.text for each in shown.find("summary")] == ["Result"]


def test_a_cell_that_raises_shows_its_view_once():
    shell().user_ns["run_twice"] = run_twice
    with capture_output() as captured:
        shell().run_cell("run_twice(share=8)", store_history=True)
    assert [output.data["text/plain"][:12] for output in captured.outputs] == ["Wrong result"]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([np.float16, np.float32, np.float64]), st.floats(-6e4, 6e4), st.integers(1, 999))
def test_a_wrong_value_never_looks_like_the_expected_one(dtype, value, steps):
    expected = np.full(1, value, dtype)
    actual = expected + steps * np.spacing(expected)
    run = outcome(lambda: twice().expect(actual, expected, rtol=0, atol=0))
    in_text = re.search(r"is (\S+), expected (\S+)", repr(run)).groups()
    in_table = [cell.text for cell in page(run).find(look="cells")[0].children[4:6]]
    for shown_actual, shown_expected in (in_text, in_table):
        assert (float(shown_actual) > float(shown_expected)) == (actual[0] > expected[0])
        assert shown_actual != shown_expected


def test_whole_numbers_keep_their_digits_and_small_ones_their_exponent():
    actual, expected = np.array([15002, 2e-5], np.float32), np.array([15000, 1e-5], np.float32)
    assert "is 15002, expected 15000" in repr(outcome(lambda: twice().expect(actual, expected)))
    assert "The largest error is 1e-05." in page(outcome(lambda: twice().expect(actual[1:], expected[1:]))).text
