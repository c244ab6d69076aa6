import subprocess

import ipywidgets
import numpy as np
import pytest
from helpers import marked_line, shell
from IPython.display import display
from IPython.utils.capture import capture_output
from view_helpers import SOURCE, page, run_twice, twice

from hub_kernel_ext import explore, step


def after_setting(view, **values):
    """The picture that a notebook shows once the controls have these values."""
    shell()
    with capture_output() as captured:
        display(view)
        for name, value in values.items():
            view.controls[name].value = value
    return captured.outputs[-1].data


def test_controls_follow_the_choices_and_start_at_the_defaults():
    def anything(cores=4, tile=99, dtype=np.float32, fast=False, plan=None, own=0):
        return run_twice()

    own = ipywidgets.IntText(3)
    view = explore(
        anything, cores=range(1, 9), tile=[8, 16], dtype=[np.float16, np.float32], fast=True, plan={"a": 1}, own=own
    )
    assert {name: (type(control).__name__, control.value) for name, control in view.controls.items()} == {
        "cores": ("SelectionSlider", 4),
        "tile": ("SelectionSlider", 8),
        "dtype": ("Dropdown", np.float32),
        "fast": ("Checkbox", True),
        "plan": ("Dropdown", 1),
        "own": ("IntText", 3),
    }


def test_a_slider_move_redraws_without_a_compiler(monkeypatch):
    view = explore(run_twice, cores=range(1, 9), show="tiling")
    monkeypatch.setattr(subprocess.Popen, "__init__", None)
    shown = page(after_setting(view, cores=2))
    assert shown.open_panels() == ["Tiling"]
    assert "core 1, tiles 0 to 15: elements 2048 to 4095" in shown.tooltips()


def test_a_breaking_setting_shows_its_finding_and_the_next_one_recovers():
    view = explore(run_twice, tile=[128, 65536], share=[512, 256], length=[4096, -1])
    assert "local-overflow" in after_setting(view, tile=65536)["text/plain"]
    assert "written by no core" in after_setting(view, tile=128, share=256)["text/plain"]
    assert "`plan.length`" in after_setting(view, length=-1)["text/plain"]
    assert after_setting(view, share=512, length=4096)["text/plain"].startswith("Correct")


@pytest.mark.parametrize(
    ("function", "controls", "message"),
    [
        (lambda cores: run_twice(), {"tile": [1]}, "do not match the function's parameters"),
        (lambda cores: None, {"cores": [1]}, "must return the Run of a launch, not NoneType"),
        (run_twice, {"cores": 8}, "`cores` needs choices"),
        (run_twice, {"cores": []}, "`cores` has 0 choices"),
        (run_twice, {"length": range(10**12)}, "a control takes 1 to 10000"),
        (run_twice, {"cores": [1], "show": "tiles"}, "no view called 'tiles'"),
    ],
)
def test_explore_refuses_what_it_cannot_use(function, controls, message):
    with pytest.raises(ValueError, match=message):
        explore(function, **controls)


def buffers_of(bundle):
    cells = [cell.text for cell in page(bundle).find(look="buffers")[0].children]
    return {cells[at].rsplit(" ", 1)[0]: (cells[at + 1], cells[at + 3]) for at in range(0, len(cells), 4)}


def test_step_follows_one_core_through_its_queues():
    view = step(twice(512, 2, 128), core=1)
    calls = [after_setting(view, step=number)["text/plain"].split()[4] for number in range(1, 12)]
    assert " ".join(calls) == (
        "AllocTensor DataCopyPad EnQue DeQue AllocTensor Muls EnQue FreeTensor DeQue DataCopyPad FreeTensor"
    )
    assert after_setting(view, step=23)["text/plain"].startswith("Step 23 of 23: PipeBarrier")  # the TPipe ends
    assert buffers_of(after_setting(view, step=1))["inputs #0"] == ("in use", "not written yet")
    assert buffers_of(after_setting(view, step=3))["inputs #0"] == ("queued", "[0:] 257 258 259 260 261 …")
    computed = after_setting(view, step=6)
    assert page(computed).find(look="here")[0].text.startswith(f"▶ {marked_line(SOURCE)}")
    assert "It reads `inputs #0[0:128]`, and writes `outputs #0[0:128]`." in computed["text/plain"]
    assert buffers_of(computed)["outputs #0"] == ("in use", "[0:] 514 516 518 520 522 …")
    second_tile = buffers_of(after_setting(view, step=13))
    assert second_tile["inputs #0"] == ("free", "") and second_tile["inputs #1"][1].startswith("[0:] 385 ")
    as_integer = np.float32(385).view(np.int32)
    assert str(as_integer) in buffers_of(after_setting(view, reading="signed"))["inputs #1"][1]


def test_step_works_on_a_run_that_failed():
    view = step(twice(cut=4000), core=7, at=35)
    assert "It reads `x[3968:4096]`" in after_setting(view)["text/plain"]


def test_step_names_the_cores_that_work():
    with pytest.raises(ValueError, match=r"core 5 runs no instruction\. Try cores 0 to 1"):
        step(twice(cores=2), core=5)


def test_steps_are_recorded_only_on_request():
    step(twice())
    assert "steps" not in twice().launches[0].trace
