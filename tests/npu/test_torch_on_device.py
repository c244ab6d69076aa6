"""PyTorch cells where there is a device and a torch_npu. A process can have only one `npu`, hence the subprocess."""

import os
import subprocess
import sys

import pytest
import stand_in
from helpers import ROOT

SCRIPT = '''
import helpers, hub_kernel_ext as hub
torch = hub.import_torch()
helpers.cell("""
#include <torch/library.h>
#include "kernel_operator.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"
__global__ __vector__ void bump(__gm__ int32_t* x, int32_t stride) { x[AscendC::GetBlockIdx() * stride] += 1; }
void bump_(at::Tensor x, int64_t stride) {
  bump<<<2, nullptr, c10_npu::getCurrentNPUStream().stream()>>>(x.data_ptr<int32_t>(), stride);
}
TORCH_LIBRARY(routed, m) { m.def("bump_(Tensor(a!) x, int stride) -> ()"); }
TORCH_LIBRARY_IMPL(routed, PrivateUse1, m) { m.impl("bump_", bump_); }
""")
x = torch.zeros(32, dtype=torch.int32).npu()
torch.ops.routed.bump_(x, 16)
run = hub.last_run()
print(run.backend, run.timed_launches, run.launches[0].kernel, int(x.cpu().sum()))
held = helpers.launch(torch.ops.routed.bump_, x, 0)
print(held.check.state, *helpers.kinds(held), int(x.cpu().sum()))
'''


def test_a_call_is_checked_first_and_timed_without_changing_its_result(toolkit, tmp_path):
    pytest.importorskip("torch")
    folders = (stand_in.install_torch_npu(tmp_path), ROOT, ROOT / "tests")
    settings = {"PYTHONPATH": os.pathsep.join(map(str, folders)), "ASCENDC_HUB_BACKEND": "auto"}
    result = subprocess.run([sys.executable, "-c", SCRIPT], env=os.environ | settings, capture_output=True, text=True)
    assert result.stdout.splitlines()[-2:] == ["npu 5 bump 2", "held-back core-race 2"], result.stderr
    assert stand_in.take_events(toolkit) == (["bump"] * 6, [])
