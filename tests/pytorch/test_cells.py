"""Editing and rerunning TORCH_LIBRARY cells. Each distinct source is a build of seconds, so the tests share a few."""

import pytest
from helpers import cell, marked_line

from hub_kernel_ext import CompileError, HubError

FIRST = """#include <torch/extension.h>
at::Tensor step(const at::Tensor& x) { return x + 1; }
TORCH_LIBRARY(edits, m) { m.def("step(Tensor x) -> Tensor"); m.def("shift(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(edits, PrivateUse1, m) { m.impl("step", step); m.impl("shift", step); }
"""
EDITED = """#include <torch/extension.h>
at::Tensor step(const at::Tensor& x) { return x + 2; }
at::Tensor shift(const at::Tensor& x, int64_t by) { return x + by; }
TORCH_LIBRARY(edits, m) { m.def("step(Tensor x) -> Tensor"); m.def("shift.by(Tensor x, int by) -> Tensor"); }
TORCH_LIBRARY_IMPL(edits, PrivateUse1, m) { m.impl("step", step); m.impl("shift.by", shift); }
"""
# Its schema is read as it is registered, so that one build serves every case.
NEIGHBOUR = """#include <torch/library.h>
#include <fstream>
at::Tensor same(const at::Tensor& x, int64_t) { return x; }
TORCH_LIBRARY(edits, m) {  // <-
  std::string schema;
  std::getline(std::ifstream(SCHEMA_FILE), schema);
  m.def(("same" + schema).c_str(), same);
}
"""


@pytest.fixture
def x(torch):
    cell(FIRST)
    return torch.zeros(1).npu()


@pytest.fixture(scope="module")
def neighbour(tmp_path_factory):
    path = tmp_path_factory.mktemp("schema") / "schema.txt"

    def run(schema):
        path.write_text(schema)
        cell(NEIGHBOUR.replace("SCHEMA_FILE", f'"{path}"'))

    return run


def test_an_edit_reaches_saved_handles_and_drops_what_it_lacks(torch, x, capsys):
    step, shift = torch.ops.edits.step, torch.ops.edits.shift.default
    assert step(x).item() == 1
    cell(EDITED)
    assert capsys.readouterr().out.endswith("Built torch.ops.edits.shift.by, torch.ops.edits.step (sim).\n")
    assert (step(x).item(), torch.ops.edits.shift.by(x, 5).item()) == (2, 5)
    with pytest.raises(HubError, match="shift is gone"):
        shift(x)
    cell(FIRST)
    assert (step(x).item(), shift(x).item()) == (1, 1)


def test_python_registrations_count_when_late_and_outlive_an_edit(torch, x):
    def gradient():
        torch.compiler.reset()
        weights = x.clone().requires_grad_()
        torch.compile(lambda x: torch.ops.edits.step(x), backend="aot_eager", fullgraph=True)(weights).backward()
        return weights.grad.item()

    with pytest.raises(RuntimeError):
        gradient()
    torch.library.register_fake("edits::step", torch.empty_like)
    torch.library.register_autograd("edits::step", lambda ctx, grad: 3 * grad)
    cell(EDITED)
    assert gradient() == 3


def test_cells_share_a_namespace_and_a_schema_may_change(torch, x, neighbour):
    neighbour("(Tensor x, int old) -> Tensor")
    assert torch.ops.edits.same(torch.ops.edits.step(x), old=0).item() == 1
    neighbour("(Tensor x, int new=0) -> Tensor")
    assert torch.ops.edits.same(torch.ops.edits.step(x)).item() == 1


@pytest.mark.parametrize(
    ("schema", "words"),
    [("(Tensor x, int n -> Tensor", "expected"), ("(Tensor x, float n) -> Tensor", "float vs int")],
)
def test_a_bad_schema_is_an_exception(torch, x, neighbour, schema, words):
    with pytest.raises(CompileError, match=words) as caught:
        neighbour(schema)
    assert caught.value.findings[0].line == marked_line(NEIGHBOUR)
    assert torch.ops.edits.step(x).item() == 1


def test_after_a_failed_build_the_old_operator_is_gone(torch, x):
    with pytest.raises(CompileError) as caught:
        cell(FIRST.replace("PrivateUse1", "NPU"))
    assert (caught.value.findings[0].line, "PrivateUse1" in caught.value.findings[0].fix) == (5, True)
    with pytest.raises(HubError, match="failed to build"):
        torch.ops.edits.step(x)
