import subprocess
from functools import cache

import ipywidgets
import numpy as np
import pytest
from helpers import build, marked_line, shell
from IPython.display import display
from IPython.utils.capture import capture_output
from ml_dtypes import bfloat16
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


@pytest.mark.parametrize("pack", [np.asarray, lambda array: (array, array), lambda array: {"x": array}])
def test_a_menu_hands_over_the_very_arrays(pack):
    choices = {name: pack(np.ones(size)) for name, size in (("a", 4), ("same", 4), ("longer", 8))}
    given = []

    def launch(data=choices["same"]):
        given.append(data)
        return run_twice()

    view = explore(launch, data=choices)
    view.controls["data"].label = "a"
    view.controls["data"].value = choices["longer"]
    assert list(map(id, given)) == [id(choices[name]) for name in ("same", "a", "longer")]


@pytest.mark.parametrize(
    ("choices", "labels"),
    [
        (np.linspace(0, 0.4, 5), ["0.0", "0.1", "0.2", "0.3", "0.4"]),
        (np.linspace(0, 1, 4, dtype=np.float32), ["0.0", "0.3333", "0.6667", "1.0"]),
        (np.arange(-0.3, 0.15, 0.1), ["-0.3", "-0.2", "-0.1", "0", "0.1"]),
        (np.linspace(1, 1.00001, 4), ["1.0", "1.000003", "1.000007", "1.00001"]),
        (np.array([1 << 40, (1 << 40) + 1]), ["1099511627776", "1099511627777"]),
        ([np.ones(3), np.zeros(3), np.ones((2, 2), np.int8)], ["1: float64[3]", "2: float64[3]", "int8[2, 2]"]),
        ([None, "a"], ["None", "a"]),
    ],
)
def test_labels_are_short_and_differ(choices, labels):
    control = explore(lambda choice: run_twice(), choice=choices).controls["choice"]
    assert [label for label, _ in control.options] == labels


@pytest.mark.parametrize(("ending", "words"), [(KeyboardInterrupt, "Interrupted"), (SystemExit, "SystemExit")])
def test_a_setting_that_is_cut_short_does_not_keep_the_last_verdict(ending, words):
    def launch(stop):
        if stop:
            raise ending
        return run_twice()

    view = explore(launch, stop=False)
    shown = after_setting(view, stop=True)
    assert words in page(shown).text and "Correct" not in page(shown).text
    assert after_setting(view) == shown
    assert after_setting(view, stop=False)["text/plain"].startswith("Correct")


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


@cache
def copying():
    return build("""#include "kernel_operator.h"
using namespace AscendC;
template <typename T> __global__ __vector__ void copy(__gm__ T* x) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> loaded, counted;
  pipe.InitBuffer(loaded, 32 * sizeof(T));
  pipe.InitBuffer(counted, 32);
  GlobalTensor<T> gx;
  gx.SetGlobalBuffer(x);
  DataCopy(loaded.Get<T>(), gx, 32);
  Duplicate(counted.Get<int32_t>(), -7, 8);
}""").copy


@pytest.mark.parametrize(
    ("type_name", "dtype", "values"),
    [
        ("int32_t", np.int32, "1 2 3 -4 2147483647"),
        ("uint8_t", np.uint8, "1 2 3 128 255"),
        ("int64_t", np.int64, "1 2 3 9007199254740993 -1"),
        ("half", np.float16, "0.5 1 1.001 65504 -inf"),
        ("bfloat16_t", bfloat16, "1 2 3 256 258"),
        ("float", np.float32, "18432 18435 18438 18441 18444"),
        ("float", np.float32, "1 1.00000012 0.1 1e+20 nan"),
    ],
)
def test_step_shows_each_buffer_in_its_own_type_with_the_digits_that_matter(type_name, dtype, values):
    parse = int if "int" in type_name else float
    x = np.resize(np.array(list(map(parse, values.split())), dtype), 32)
    buffers = buffers_of(after_setting(step(copying().instantiate(type_name)[1](x), at=2)))
    assert buffers["loaded"][1] == f"[0:] {values} …"
    assert buffers["counted"][1] == "[0:] -7 -7 -7 -7 -7 …"


def test_step_works_on_a_run_that_failed():
    view = step(twice(cut=4000), core=7, at=35)
    assert "It reads `x[3968:4096]`" in after_setting(view)["text/plain"]


def test_step_names_the_cores_that_work():
    with pytest.raises(ValueError, match=r"core 5 runs no instruction\. Try cores 0 to 1"):
        step(twice(cores=2), core=5)


def test_steps_are_recorded_only_on_request():
    step(twice())
    assert twice().launches[0].trace.steps is None
