import numpy as np
import pytest
from helpers import launch, shell
from IPython.display import display
from IPython.utils.capture import capture_output
from view_helpers import page, twice
from workbench_helpers import kernels, line_of, matrix, run_mixed, run_rows

from hub_kernel_ext import HubError, KernelError, step

CALLS_IN_A_TILE = 12


def shown(view, action=lambda: None):
    shell()
    with capture_output() as captured:
        display(view)
        action()
    return captured.outputs[-1].data


def text(view, action=lambda: None):
    return shown(view, action)["text/plain"]


def widget(view, description):
    return next(each for each in view._box.children if each.description == description)


def setting(view, description, **values):
    return lambda: [setattr(widget(view, description), name, value) for name, value in values.items()]


@pytest.fixture(scope="module")
def large():
    return matrix(512, 7168)


def test_any_row_of_a_large_tensor_is_there_whole(large):
    run = run_rows(large, cores=1)[0]
    view = step(run, tile=500, line=line_of("double"))
    assert text(view).startswith(f"Step {500 * CALLS_IN_A_TILE + 7} of {512 * CALLS_IN_A_TILE + 1}: Muls")
    assert view.values("narrow").dtype == np.float16 and np.array_equal(view.values("narrow"), large[500])
    assert view.values("wide").dtype == np.float32 and np.array_equal(view.values("wide"), 2 * large[500])
    assert view.values("wide #1").count() == 0
    assert "tile 3" in text(view, setting(view, "go to tile", value=3))
    assert np.array_equal(view.values("narrow #1"), large[3])


def test_every_step_is_the_same_from_whichever_window(large):
    run = run_rows(large[:400, :64].copy(), cores=1)[0]
    walked = step(run)
    for at in (1999, 2000, 2001, 3007, 4801, 1003):
        assert shown(walked, setting(walked, "step", value=at)) == shown(step(run, at=at))


@pytest.mark.parametrize("then", ["nothing", "another launch", "a crash"])
def test_large_inputs_are_as_they_were(large, then):
    x = large.copy()
    run, y = run_rows(x)
    x[:], y[:] = 7, 7
    if then != "nothing":
        launch(kernels().increment[1], np.zeros(1 << 21, np.int32), 0, 1 << 30 if then == "a crash" else 9)
    assert np.array_equal(step(run, core=5, line=line_of("widen")).values("narrow"), large[5])


def test_an_array_that_is_updated_in_place_is_repeated_from_its_old_values(tmp_path):
    x = np.arange(1 << 21, dtype=np.int32)
    for _ in range(3):
        before = x.copy()
        run = kernels().increment[1](x, 0, 16).expect(x, before + (np.arange(x.size) < 16), partial=True)
    assert np.array_equal(np.fromfile(run.export(tmp_path) / "data/x.bin", np.int32), before)


def test_a_repeated_launch_exports_and_replays(large, tmp_path):
    for _ in range(3):
        run, y = run_rows(large)
    run.expect(y, 2 * large)
    assert (run.export(tmp_path) / "data/x.bin").read_bytes() == large.tobytes()
    assert run.replay().estimated_us == run.estimated_us


def test_the_limit_on_kept_arrays(large, monkeypatch):
    monkeypatch.setenv("ASCENDC_HUB_KEPT_BYTES", "30e6")
    first = run_rows(large)[0]
    view, second = step(first), run_rows(large)[0]
    assert second.replay().launches
    with pytest.raises(HubError, match="too old"):
        step(first)
    assert "core 9" in text(view, setting(view, "", label="core 9"))
    with pytest.raises(HubError, match="ASCENDC_HUB_KEPT_BYTES"):
        step(run_rows(np.tile(large, (2, 1)))[0])


@pytest.mark.parametrize(("columns", "width"), [(64, 64), (100, 10), (96, 32)])
def test_a_tile_has_the_shape_that_it_was_copied_in(columns, width):
    x = matrix(32, columns)
    view = step(run_rows(x, cores=2, height=4, width=width)[0], core=1, line=line_of("double"), buffer="wide")
    assert np.array_equal(view.values("narrow"), x[4:8, :width])
    assert np.array_equal(view.values("wide"), 2 * x[4:8, :width])
    assert f"`wide #0` is float32[4, {width}]" in text(view)


def test_the_learner_chooses_the_shape_and_the_corner():
    x = matrix(2, 1024)
    view = step(run_rows(x, cores=1)[0], at=2, buffer="narrow", shape=(4, -1, 16))
    assert np.array_equal(view.values("narrow", (8, 128), np.uint16), x[0].view(np.uint16).reshape(8, 128))
    row = text(view, setting(view, "from", value="3，2，8")).splitlines()[4].split()
    assert row == ["[3,", "2]", *map(str, x[0].reshape(4, 16, 16)[3, 2, 8:].astype(int))]
    for name, value, words in (
        ("from", "9", "is outside"),
        ("shape", "99 x 99", "has 1,024 elements"),
        ("shape", "<b>", "whole numbers"),
    ):
        bundle = shown(view, setting(view, name, value=value))
        assert words in page(bundle).text and "Step 2" in page(bundle).text


def test_a_mixed_kernel_s_fractals_are_shown_as_matrices(tmp_path):
    run, a, b, bias = run_mixed(k=128)
    view = step(run, cube=True)
    while "Mmad" not in text(view).splitlines()[0]:
        widget(view, "Next").click()
    sums = a[:128].astype(np.float32) @ b[:, :128].astype(np.float32) + bias[:128]
    held = {"A (L1)": a[:128], "A (L0A)": a[:128], "B (L1)": b[:, :128], "B (L0B)": b[:, :128], "C": sums}
    for name, expected in held.items():
        values = view.values(f"Matmul {name}")
        assert values.dtype == expected.dtype and np.array_equal(values, expected), name
    vector = step(run, core=0, line=50)
    assert np.array_equal(vector.values("sumQueue", (128, 128)), sums)
    assert run.replay().estimated_us == run.estimated_us and (run.export(tmp_path) / "data/workspace.bin").exists()


def test_choosing_a_line_again_goes_to_its_next_visit_and_round():
    view = step(run_rows(matrix(3, 64), cores=1)[0])
    menu = widget(view, "go to")
    label = next(label for label, _ in menu.options if label.startswith(f"line {line_of('store')}:"))
    visits = [text(view, setting(view, "go to", label=label)).split()[1] for _ in range(4)]
    assert visits == [str(11 + tile * CALLS_IN_A_TILE) for tile in (0, 1, 2, 0)]


def test_the_first_finding_is_found_on_its_own_core_and_tile():
    view = step(twice(cut=4000))
    for words in (text(view, widget(view, "First finding").click), text(step(twice(cut=4000), finding=True))):
        assert "DataCopyPad (core 7, line 22, tile 3" in words and "error: gm-out-of-bounds" in words


def test_a_finding_that_stops_a_core_is_at_its_last_step(large):
    with pytest.raises(KernelError) as raised:
        run_rows(large, cores=2, forgetful_row=451)
    view = step(raised.value.run, finding=True)
    assert text(view).startswith(f"Step {225 * CALLS_IN_A_TILE + 2} of") and "queue-misuse" in text(view)
    assert np.array_equal(view.values("narrow #1"), large[451])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"line": 1}, "These lines have calls: 12 and 19 to 30"),
        ({"tile": 3}, "Its tiles are 0 to 2"),
        ({"finding": True}, "no finding"),
        ({"buffer": "narow"}, "There are narrow #0, narrow #1"),
        ({"shape": "wide"}, "whole numbers"),
        ({"at": "end"}, "`at` takes a whole number"),
    ],
)
def test_what_is_not_there_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        step(run_rows(matrix(3, 64), cores=1)[0], **options)


def test_a_step_beyond_the_end_is_the_last():
    assert text(step(run_rows(matrix(3, 64), cores=1)[0], at=10**6)).startswith("Step 37 of 37")
