"""pybind11 modules and EXEC_NPU_CMD, in a cell and in a project's test harness."""

import pytest
from cli.test_op_test import tested
from helpers import cell, shell
from operator_helpers import clamp_project, write_project

from hub_kernel_ext import CompileError, HubError, last_run

# Reading pybind11's headers takes a minute.
pytestmark = pytest.mark.exhaustive

BINDING = """#include <torch/extension.h>
#include "pytorch_npu_helper.hpp"
at::Tensor clamp(const at::Tensor& x, double low) {
  at::Tensor y = at::empty_like(x);
  EXEC_NPU_CMD(aclnnClamp, x, low, y);
  return y;
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) {
  m.def("clamp", &clamp, "Raises x to low.", py::arg("x"), py::arg("low") = 0);
}
"""
# As in the helper header that projects copy, functions are looked up in CANN's libraries.
BY_NAME = """#include <dlfcn.h>
#include <torch/extension.h>
#include "torch_npu/csrc/framework/OpCommand.h"
#include "torch_npu/csrc/framework/utils/OpPreparation.h"
template <typename Result, typename... Arguments>
Result call(const string& name, Arguments... arguments) {
  return ((Result(*)(Arguments...))dlsym(dlopen("libcust_opapi.so", RTLD_LAZY), name.c_str()))(arguments...);
}
at::Tensor clamp(const at::Tensor& x) {
  const auto describe = [](const at::Tensor& t) {
    return call<void*>("aclCreateTensor", t.sizes().data(), t.dim(), ACL_FLOAT, t.strides().data(), 0L, ACL_FORMAT_NCL,
                       t.sizes().data(), t.dim(), t.data_ptr());
  };
  at::Tensor y = at::empty_like(x);
  uint64_t bytes;
  void* executor;
  call<int>("aclnnClampGetWorkspaceSize", describe(x), 0.0, describe(y), &bytes, &executor);
  void* workspace = at::empty({bytes}, x.options().dtype(at::kByte)).data_ptr();
  aclrtStream stream = c10_npu::getCurrentNPUStream().stream(false);
  at_npu::native::OpCommand command;
  command.Name("aclnnClamp");
  command.SetCustomHandler([=] { return call<int>("aclnnClamp", workspace, bytes, executor, stream); });
  command.Run();
  return y;
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("clamp", &clamp); }
"""
SCRIPT = """import sys, torch, torch_npu, own_name
LOWS = {"case1": 0, "case2": 1}
x = torch.randn(2, 3, 50)
same = torch.equal(own_name.clamp(x.npu()).cpu(), x.clamp(min=LOWS["case" + sys.argv[1]]))
print("verify result pass!" if same else "[ERROR] result error")
"""


def test_a_cells_module_is_imported_and_follows_its_cell(torch, workspace):
    line, x = f"--op {clamp_project()}", torch.linspace(-1, 1, 50)
    cell(BINDING, line)
    import custom_ops_lib

    assert shell().user_ns["custom_ops_lib"] is custom_ops_lib
    saved = custom_ops_lib.clamp
    assert "Raises x to low." in saved.__doc__
    y = saved(x.npu(), low=0.25)
    assert last_run().expect(y, x.clamp(min=0.25)).launches
    with pytest.raises(TypeError, match="incompatible function arguments"):
        saved("x")
    with pytest.raises(RuntimeError, match="aclnn takes npu tensors"):
        saved(x)
    with pytest.raises(CompileError):
        cell(BINDING + "broken", line)
    with pytest.raises(HubError, match=r"custom_ops_lib\.clamp is gone"):
        saved(x.npu())
    cell(BINDING, line)
    assert torch.equal(saved(x.npu()).cpu(), x.clamp(min=0))


def test_a_module_does_not_replace_one_of_pythons(torch):
    with pytest.raises(HubError, match="already has a module numpy"):
        cell(BINDING.replace("TORCH_EXTENSION_NAME", "numpy").replace("EXEC_NPU_CMD", "// "))


def test_a_harness_runs_each_of_its_cases(torch, workspace):
    setup = 'NpuExtension(name="own_name", sources=["./extension/binding.cpp"])\n'
    harness = write_project("harness", {"setup.py": setup, "extension/binding.cpp": BY_NAME, "test_op.py": SCRIPT})
    status, rows, output = tested(clamp_project(), harness)
    assert (status, rows) == (1, {"harness/test_op.py 1": ("passed", "-"), "harness/test_op.py 2": ("failed", "-")}), (
        output
    )
