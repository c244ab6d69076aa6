"""Mistakes that break no rule get no finding. It is `expect` that must catch them, and pass their twins."""

import ml_dtypes
import numpy as np
import pytest
from helpers import ROOT, build, kinds, run_program

from hub_kernel_ext import Mismatch

SOURCE = """
#include "kernel_operator.h"
using namespace AscendC;

template <typename T>
__aicore__ inline void store(GM_ADDR address, const LocalTensor<T>& tile) {
  GlobalTensor<T> out;
  out.SetGlobalBuffer((__gm__ T*)address);
  PipeBarrier<PIPE_ALL>();
  DataCopy(out, tile, 16);
  PipeBarrier<PIPE_ALL>();
}

__global__ __vector__ void count(GM_ADDR z, int steps, bool in_half) {
  InitSocState();
  const LocalTensor<half> narrow(TPosition::VECCALC, 0, 16);
  const LocalTensor<float> wide(TPosition::VECCALC, 32, 16);
  Duplicate(narrow, half(0), 16);
  Duplicate(wide, 0.0f, 16);
  for (int i = 0; i < steps; ++i) in_half ? Adds(narrow, narrow, half(1), 16) : Adds(wide, wide, 1.0f, 16);
  if (!in_half) Cast(narrow, wide, RoundMode::CAST_RINT, 16);
  store(z, narrow);
}

__global__ __vector__ void narrow(GM_ADDR z, float value, bool truncates) {
  InitSocState();
  const LocalTensor<bfloat16_t> result(TPosition::VECCALC, 0, 16);
  const LocalTensor<float> wide(TPosition::VECCALC, 32, 16);
  Duplicate(wide, value, 16);
  Cast(result, wide, truncates ? RoundMode::CAST_TRUNC : RoundMode::CAST_RINT, 16);
  store(z, result);
}
"""


@pytest.fixture(scope="module")
def kernels():
    return build(SOURCE)


def test_a_long_sum_kept_in_half_loses_its_terms(kernels):
    z, expected = np.zeros(16, np.float16), np.full(16, 10_000.0)
    assert kernels.count[1](z, 10_000, False).expect(z, expected).findings == []
    with pytest.raises(Mismatch) as caught:
        kernels.count[1](z, 10_000, True).expect(z, expected)
    # Above 2048, halves are 2 apart.
    assert (z[0], caught.value.findings) == (2048, [])


def test_a_cast_that_truncates_differs_from_numpys(kernels):
    z, expected = np.zeros(16, ml_dtypes.bfloat16), np.full(16, 1.007, ml_dtypes.bfloat16)
    kernels.narrow[1](z, 1.007, False).expect(z, expected, rtol=0, atol=0)
    with pytest.raises(Mismatch):
        kernels.narrow[1](z, 1.007, True).expect(z, expected, rtol=0, atol=0)


@pytest.mark.parametrize(("setting", "read"), [(None, 0), ("255", -1)])
def test_a_program_that_counts_on_fresh_memory_gets_zero_and_a_warning(setting, read, monkeypatch):
    if setting:
        monkeypatch.setenv("ASCENDC_SIM_FRESH_BYTE", setting)
    source = """
        #include <cstdio>
        #include "host.h"
        int main() {
          Device device;
          int32_t value = 7;
          aclrtMemcpy(&value, 4, device.memory, 4, ACL_MEMCPY_DEVICE_TO_HOST);
          std::printf("%d", value);
        }"""
    run = run_program(source, f'-I "{ROOT / "tests/checker/cases"}"')
    assert (run.stdout, kinds(run)) == (str(read), ["unwritten-output"])
