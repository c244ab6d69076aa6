"""A cell's name never runs code that the learner has since replaced."""

import numpy as np
import pytest
from helpers import cell, shell
from IPython.utils.capture import capture_output

from hub_kernel_ext import HubError, Kernel

PUT = "__global__ __vector__ void put(__gm__ int32_t* y) { y[0] = 1; }\n"
OTHER = "__global__ __vector__ void other(__gm__ int32_t* y) { y[0] = 2; }\n"
SLIPS = {
    "no __global__": PUT.replace("__global__ __vector__", "__aicore__"),
    "no __global__, beside another kernel": PUT.replace("__global__ __vector__", "__aicore__") + OTHER,
    "void misspelt": PUT.replace("void", "viod"),
    "void joined to the name": PUT.replace("void ", "void"),
    "renamed": PUT.replace("put", "putt"),
    "commented out": f"// {PUT}",
    "switched off": f"#if 0\n{PUT}#endif\n{OTHER}",
}


@pytest.fixture(autouse=True)
def names():
    namespace = shell().user_ns
    for name in [name for name, value in namespace.items() if isinstance(value, Kernel)]:
        del namespace[name]
    namespace["y"] = np.zeros(1, np.int32)
    return namespace


def run_cell(text, cell_id=None):
    with capture_output():
        return shell().run_cell(text, cell_id=cell_id)


@pytest.mark.parametrize("slip", SLIPS)
def test_after_a_slip_the_run_option_is_refused(names, slip):
    cell(PUT, '--run "put[1](y)"')
    names["y"][0] = 0
    with pytest.raises(HubError):
        cell(SLIPS[slip], '--run "put[1](y)"')
    with pytest.raises(HubError, match="put"):
        names["put"][1](names["y"])
    assert names["y"][0] == 0
    cell(PUT, '--run "put[1](y).expect(y, 1)"')


@pytest.mark.parametrize("slip", SLIPS)
def test_an_edited_cell_takes_its_old_kernel_with_it(names, slip):
    run_cell(f"%%ascendc\n{PUT}", "first")
    run_cell(f"%%ascendc\n{SLIPS[slip]}", "first")
    assert isinstance(run_cell("put[1](y)", "second").error_in_exec, HubError)


def test_a_bad_option_leaves_no_old_kernel_either(names):
    cell(PUT)
    with pytest.raises(HubError, match="frobnicate"):
        cell(PUT.replace("= 1", "= 5"), "--frobnicate")
    with pytest.raises(HubError, match="latest build of put failed"):
        names["put"][1](names["y"])


def test_a_helper_function_cannot_slip_an_old_kernel_in(names):
    names["check"] = lambda: names["put"][1](names["y"])
    cell(PUT, '--run "check()"')
    with pytest.raises(HubError, match=r"earlier build\. This cell defines putt"):
        cell(SLIPS["renamed"], '--run "check()"')


def test_other_cells_keep_their_kernels(names):
    run_cell(f"%%ascendc\n{PUT}", "first")
    helper = "__aicore__ void put(int) {}\n"
    assert run_cell(f'%%ascendc --run "other[1](y)"\n{helper}{OTHER}', "second").success
    assert run_cell(f'%%ascendc --run "(put[1](y), other[1](y))"\n{OTHER}', "second").success


def test_a_kernel_that_is_held_on_to_still_runs_but_gets_no_tick(names):
    template = PUT.replace("__global__", "template <int N> __global__").replace("= 1", "= N")
    cell(template)
    held, y = names["put"].instantiate(1), names["y"]
    cell(template)
    assert repr(held[1](y).expect(y, 1)).startswith("Correct")
    cell(template.replace("= N", "= N + 1"))
    assert repr(held[1](y).expect(y, 1)).startswith("An earlier build passed")


def test_a_kernel_whose_header_has_changed_gets_no_tick(names, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "put.h").write_text(PUT)
    cell('#include "put.h"')
    (tmp_path / "put.h").write_text(PUT.replace("= 1", "= 5"))
    shown = repr(names["put"][1](names["y"]).expect(names["y"], 1))
    assert "Correct" not in shown
    assert "put.h has changed" in shown
