import json
import re
from itertools import pairwise

import numpy as np
import pytest
from helpers import ROOT, build, command, marked_line
from hypothesis import given, settings
from hypothesis import strategies as st
from sample_kernels import HELLO_PROGRAM
from view_helpers import SOURCE, kernels, outcome, page, twice

from hub_kernel_ext import compare


def test_tiling_names_each_cores_part_and_tiles():
    tiling = page(twice(1000, 2, 128)).panel("Tiling")
    parts = ["core 0, tiles 0 to 3: elements 0 to 499", "core 1, tiles 0 to 3: elements 500 to 999"]
    assert tiling.tooltips("in") == tiling.tooltips("out") == parts
    assert tiling.bars("out") == [(0, 50), (50, 100)]
    assert not tiling.bars("gap") and not tiling.bars("clash")


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.integers(1, 600), st.integers(1, 6), st.integers(1, 150), st.integers(0, 150))
def test_gaps_and_overlaps_are_those_of_the_plan(length, cores, share, stride):
    writers = np.zeros(length, int)
    for core in range(cores):
        writers[core * stride : core * stride + share] += 1
    tiling = page(twice(length, cores, 32, share=share, stride=stride)).panel("Tiling")
    for look, expected in (("gap", writers == 0), ("clash", writers > 1)):
        marked = np.zeros(length, bool)
        for tooltip in tiling.tooltips(look):
            numbers = [int(number) for number in re.findall(r"\d+", tooltip)]
            marked[numbers[0] : numbers[-1] + 1] = True
        assert (marked == expected).all()


def test_an_overrun_opens_the_tiling():
    shown = page(twice(cut=4000))
    assert shown.open_panels() == ["Tiling"]
    assert shown.tooltips("past") == ["elements 4000 to 4095: outside the tensor"]


def test_strided_copies_are_drawn_as_a_matrix():
    x = np.ones((32, 64), np.float32)
    tiling = page(outcome(lambda: kernels().blocks[3](x, np.zeros_like(x)))).panel("Tiling")
    assert tiling.tooltips("out")[1] == "core 1: rows 0 to 15, columns 32 to 63"
    assert tiling.tooltips("gap") == ["rows 16 to 31, columns 32 to 63: written by no core"]


def test_memory_shows_each_buffer_against_the_capacity():
    memory = page(twice(tile=6144)).panel("Memory")
    assert "UB: 96 KB of 192 KB reserved (50%)." in memory.text
    assert "inputs VECIN" in memory.text and "2 × 24 KB" in memory.text
    assert memory.bars("out") == [(25, 37.5), (37.5, 50)]


def test_an_overflow_opens_the_memory_and_shows_the_excess():
    shown = page(twice(tile=16384))
    assert shown.open_panels() == ["Memory"]
    assert "beyond the capacity, by 64 KB" in shown.text


def test_timeline_has_lanes_waits_and_source_lines():
    timeline = page(twice(8192, 1, 2048)).panel("Timeline")
    for lane in ("S scalar", "MTE2 copy in", "V vector", "MTE3 copy out"):
        assert lane in timeline.text
    assert timeline.tooltips("V")[0].startswith(f"line {marked_line(SOURCE)}: Muls(out, in,")
    assert "waits for MTE2 (copy in)" in timeline.tooltips("wait")
    loads, sums, stores = (timeline.bars(pipe) for pipe in ("MTE2", "V", "MTE3"))
    assert len(loads) == len(sums) == len(stores) == 4
    for load, work, store in zip(loads, sums, stores, strict=True):
        assert load[1] <= work[0] + 0.02 and work[1] <= store[0] + 0.02


@pytest.mark.parametrize(
    ("arguments", "changes", "sentence"),
    [
        ((1024, 8, 128), {}, "Start-up is the bottleneck"),
        ((1 << 22, 48, 4096), {}, "Memory bandwidth is the bottleneck: the cores share it, and together they move 32"),
        ((1 << 18, 1, 8192), {}, "MTE2 (copy in) is the bottleneck"),
        ((1 << 18, 1, 8192), {"rounds": 20}, f"most of all with Muls on line {marked_line(SOURCE)}."),
        ((1 << 18, 1, 8192), {"rounds": 6, "buffers": 1}, "Waiting is the bottleneck"),
        ((1 << 18, 4, 8192), {"share": 1 << 17}, "An uneven split is the bottleneck: core 0 works 2.0 times"),
    ],
)
def test_one_sentence_names_the_bottleneck(arguments, changes, sentence):
    assert sentence in page(twice(*arguments, **changes)).panel("Timeline").text


def test_unlike_and_idle_cores_are_told_apart():
    timeline = page(twice(40_000, 4, 4096, share=32_768)).panel("Timeline")
    assert len(timeline.find(look="picture")) == 2
    assert "Core 1 works" in timeline.text and "Idle: cores 2 to 3." in timeline.text


def test_any_core_can_be_picked():
    run = twice()
    assert "Core 5 works" in page(run.view("timeline", core=5)).text
    assert "No instruction of core 8" in page(run.view("timeline", core=8)).text


def test_a_mixed_kernel_shows_both_halves_and_no_gaps_in_its_workspace():
    kernel = build((ROOT / "kernels/matmul_leaky_relu.asc").read_text()).matmul_leaky_relu
    a, c = np.ones((256, 256), np.float16), np.zeros((256, 256), np.float32)
    run = kernel[2](a, a.copy(), np.zeros(256, np.float32), c, np.zeros(16 << 20, np.uint8), 256, 256, 256)
    shown = page(run)
    halves = shown.panel("Timeline").find(look="picture")
    assert [(bool(half.bars("M")), bool(half.bars("V"))) for half in halves] == [(True, False), (False, True)]
    assert all(f"{memory}: " in shown.panel("Memory").text for memory in ("L1", "L0A", "L0B", "L0C", "UB"))
    assert shown.bars("out") and not shown.bars("gap")


@pytest.mark.parametrize(
    ("arguments", "changes"),
    [
        ((1 << 26, 48, 4096), {"bad_core": -2, "bad_tile": 5}),
        ((1 << 16, 2000, 8), {"share": 16, "stride": 32}),
        ((1 << 16, 48, 8), {"rounds": 3}),
    ],
)
def test_an_output_stays_under_200_kb(arguments, changes):
    run = twice(*arguments, **changes)
    assert len(json.dumps(run._repr_mimebundle_())) < 200_000
    assert page(run).panel("Tiling").bars("out") and page(run).panel("Timeline").bars("V")


def test_when_room_is_short_the_open_picture_comes_first(monkeypatch):
    monkeypatch.setattr("hub_kernel_ext.views.page.MOST_BARS", 50)
    shown = page(twice().view("tiling"))
    assert shown.panel("Tiling").bars("out")
    assert "Left out to keep the notebook small" in shown.panel("Timeline").text


def test_compare_puts_runs_on_one_time_scale():
    single, double = (twice(1 << 16, 1, 8192, rounds=6, buffers=buffers) for buffers in (1, 2))
    view = compare(single=single, double=double)
    assert repr(view).splitlines()[0] == f"single: twice[1], estimated {single.estimated_us:.1f} µs"
    assert f"{single.estimated_us / double.estimated_us:.2f} × as fast" in page(view).text
    left, right = (column.bars("MTE3") for column in page(view).find(look="columns")[0].children)
    assert left[0] == right[0] and right[-1][1] < 0.8 * left[-1][1]


def test_compare_marks_a_wrong_run_and_refuses_what_is_no_run():
    assert "(wrong result)" in repr(compare(twice(), twice(share=8)))
    with pytest.raises(ValueError, match="2 to 4 runs, not 1"):
        compare(twice())
    with pytest.raises(TypeError, match="needs the Run that a launch returns, not int"):
        compare(twice(), 3)


def test_compare_shows_a_device_run_by_its_measured_time():
    measured = twice()
    measured.measured_us, measured.launches[0].trace, measured.launches[0].estimated_us = 7.25, None, None
    view = compare(simulator=twice(), device=measured)
    assert "device: twice[8], measured 7.2 µs" in repr(view)
    assert len(page(view).find(look="columns")[0].children) == 1


def test_the_chrome_trace_holds_every_instruction(tmp_path):
    run = twice(4096, 2, 512)
    events = json.loads(run.save_trace(tmp_path / "a trace.json").read_text())["traceEvents"]
    assert [event["args"]["name"] for event in events if event["name"] == "process_name"] == ["core 0", "core 1"]
    slices = [event for event in events if event["ph"] == "X"]
    assert sum(event["name"] == "Muls" for event in slices) == 8
    assert 0.5 * run.estimated_us < max(event["ts"] + event["dur"] for event in slices) < run.estimated_us
    for before, after in pairwise(sorted(slices, key=lambda event: (event["pid"], event["tid"], event["ts"]))):
        if (before["pid"], before["tid"]) == (after["pid"], after["tid"]):
            assert before["ts"] + before["dur"] <= after["ts"] + 1e-9


def test_a_cut_trace_says_so(tmp_path, capsys):
    run = twice(1 << 16, 1, 8)
    run.save_trace(tmp_path / "long.json")
    assert "lacks the last 8,192 instructions" in capsys.readouterr().err
    run.replay(trace_events=30_000).save_trace(tmp_path / "long.json")
    assert not capsys.readouterr().err


def test_the_command_writes_a_trace(tmp_path):
    (tmp_path / "hello.asc").write_text(HELLO_PROGRAM)
    assert command("run", "hello.asc", "--trace", "hello.json", cwd=tmp_path).returncode == 0
    assert "printf" in {event["name"] for event in json.loads((tmp_path / "hello.json").read_text())["traceEvents"]}
    assert command("run", "hello.asc", "--trace", "hello.asc", cwd=tmp_path).returncode == 2
