import pytest
from helpers import cell
from operator_helpers import clamp_project, operator

from hub_kernel_ext import import_torch, last_run

pytest.importorskip("torch")

EXTENSION = """
#include <torch/extension.h>
#include "aclnn_clamp.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

aclTensor* describe(const at::Tensor& tensor) {
  return aclCreateTensor(tensor.sizes().data(), tensor.dim(), ACL_FLOAT, tensor.strides().data(), 0, ACL_FORMAT_ND,
                         tensor.sizes().data(), tensor.dim(), tensor.data_ptr());
}

at::Tensor at_least(const at::Tensor& x, double least) {
  const at::Tensor y = at::empty_like(x);
  aclTensor *input = describe(x), *output = describe(y);
  uint64_t size;
  aclOpExecutor* executor;
  TORCH_CHECK(aclnnClampGetWorkspaceSize(input, least, output, &size, &executor) == 0, aclGetRecentErrMsg());
  const at::Tensor workspace = at::empty({int64_t(size)}, x.options().dtype(at::kByte));
  aclnnClamp(workspace.data_ptr(), size, executor, c10_npu::getCurrentNPUStream().stream());
  aclDestroyTensor(input);
  aclDestroyTensor(output);
  return y;
}

TORCH_LIBRARY(from_project, m) { m.def("at_least(Tensor x, float least) -> Tensor"); }
TORCH_LIBRARY_IMPL(from_project, PrivateUse1, m) { m.impl("at_least", at_least); }
"""


def test_tensors_reach_an_operator_directly_and_through_an_extension(workspace):
    torch, folder = import_torch(), clamp_project()
    x = torch.linspace(-2, 2, 5000)
    out = torch.zeros_like(x).npu()
    operator(folder)(x.npu(), 1, out=out).expect(x.clamp(min=1))
    assert torch.equal(out.cpu(), x.clamp(min=1))
    cell(EXTENSION, f"--op {folder}")
    assert torch.equal(torch.ops.from_project.at_least(x.npu(), 0.5).cpu(), x.clamp(min=0.5))
    assert ([launch.kernel for launch in last_run().launches], last_run().findings) == (["clamp"], [])
