"""TORCH_LIBRARY cells. Each source that reaches the compiler is a build of seconds."""

from functools import partial
from importlib.util import find_spec

import pytest
from helpers import cell
from pytorch.test_calls import SOURCE as WORKSHOP

from hub_kernel_ext import import_torch

HEAD = "#include <torch/library.h>\nat::Tensor same(const at::Tensor& x) { return x; }\n"
REGISTRATIONS = {
    "compile-error.torch-npu-key": "TORCH_LIBRARY(refused, m) {}\nTORCH_LIBRARY_IMPL(refused, NPU, m) {}",
    "compile-error.torch-registration": 'TORCH_LIBRARY(refused, m) { m.def("same(Tensor x -> Tensor"); }',
    "not-simulated.torch-key": """TORCH_LIBRARY(refused, m) { m.def("same(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(refused, Autograd, m) { m.impl("same", same); }""",
    "not-simulated.torch-namespace": 'TORCH_LIBRARY_FRAGMENT(aten, m) { m.def("same(Tensor x) -> Tensor", same); }',
}


def torch_or_skip():
    if find_spec("torch") is None:
        pytest.skip("PyTorch is not installed")
    return import_torch()


def registered(source):
    torch_or_skip()
    return cell(HEAD + source)


def overtaking_the_queue():
    torch = torch_or_skip()
    cell(WORKSHOP, "--timeout 20")
    return torch.ops.workshop.after_torch(torch.ones(8).npu(), "undrained")


TRIGGERS = {
    **{code: partial(registered, source) for code, source in REGISTRATIONS.items()},
    "stream-order.torch-queue": overtaking_the_queue,
}
