"""A checked Add of 4M floats in the registers of Ascend 950, as a whole Python call, against NumPy."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.harness import Ratio, medians, run_cell, shell

LENGTH = 4 << 20
SOURCE = """#include "kernel_operator.h"
using namespace AscendC;

constexpr uint32_t kTile = 4096;

__simd_vf__ inline void SumVF(__ubuf__ float* z, __ubuf__ float* x, __ubuf__ float* y, uint32_t left, uint16_t turns) {
  Reg::RegTensor<float> a, b, c;
  for (uint16_t i = 0; i < turns; ++i) {
    Reg::MaskReg mask = Reg::UpdateMask<float>(left);
    Reg::LoadAlign(a, x + i * 64);
    Reg::LoadAlign(b, y + i * 64);
    Reg::Add(c, a, b, mask);
    Reg::StoreAlign(z + i * 64, c, mask);
  }
}

__aicore__ inline __ubuf__ float* Start(const LocalTensor<float>& tile) { return (__ubuf__ float*)tile.GetPhyAddr(); }

__global__ __vector__ void in_registers(__gm__ float* x, __gm__ float* y, __gm__ float* z, uint32_t length) {
  GlobalTensor<float> xs, ys, zs;
  xs.SetGlobalBuffer(x);
  ys.SetGlobalBuffer(y);
  zs.SetGlobalBuffer(z);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> first, second;
  TQue<TPosition::VECOUT, 1> sums;
  pipe.InitBuffer(first, 2, kTile * sizeof(float));
  pipe.InitBuffer(second, 2, kTile * sizeof(float));
  pipe.InitBuffer(sums, 2, kTile * sizeof(float));
  const uint32_t share = length / GetBlockNum(), begin = share * GetBlockIdx();
  for (uint32_t at = begin; at < begin + share; at += kTile) {
    LocalTensor<float> a = first.AllocTensor<float>(), b = second.AllocTensor<float>();
    DataCopy(a, xs[at], kTile);
    DataCopy(b, ys[at], kTile);
    first.EnQue(a);
    second.EnQue(b);
    a = first.DeQue<float>();
    b = second.DeQue<float>();
    LocalTensor<float> sum = sums.AllocTensor<float>();
    asc_vf_call<SumVF>(Start(sum), Start(a), Start(b), kTile, kTile / 64);
    sums.EnQue(sum);
    first.FreeTensor(a);
    second.FreeTensor(b);
    sum = sums.DeQue<float>();
    DataCopy(zs[at], sum, kTile);
    sums.FreeTensor(sum);
  }
}
"""


def ratios() -> Iterator[Ratio]:
    run_cell("ascendc", "--soc Ascend950", SOURCE)
    x, y, z = (np.random.default_rng(seed).random(LENGTH, np.float32) for seed in range(3))
    launch = partial(shell().user_ns["in_registers"][8], x, y, z, LENGTH)
    launch()
    assert np.array_equal(z, x + y)
    whole, numpy = medians(launch, lambda: np.add(x, y, out=z), rounds=15)
    yield Ratio("Add in the registers of Ascend 950", whole, "`np.add`", numpy, 20)
