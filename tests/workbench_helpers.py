"""Kernels for the profiler and the stepper, at the sizes of a language model."""

from functools import cache

import numpy as np
from helpers import ROOT, build

SOURCE = """#include "kernel_operator.h"
using namespace AscendC;

// Each core widens and doubles its rows, `height` at a time. Of each row it takes `width` of `columns`.
__global__ __vector__ void rows(__gm__ half* x, __gm__ float* y, uint32_t count, uint32_t columns, uint32_t height,
                                uint32_t width, int32_t forgetful_row) {
  GlobalTensor<half> gx;
  GlobalTensor<float> gy;
  gx.SetGlobalBuffer(x);
  gy.SetGlobalBuffer(y);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> narrow;
  TQue<TPosition::VECOUT, 1> wide;
  const uint32_t pitch = (width + 15) / 16 * 16, gap = columns - width, spare = (pitch - width) / 8;
  pipe.InitBuffer(narrow, 2, height * pitch * sizeof(half));
  pipe.InitBuffer(wide, 2, height * pitch * sizeof(float));
  for (uint32_t row = GetBlockIdx() * height; row < count; row += GetBlockNum() * height) {
    LocalTensor<half> in = narrow.AllocTensor<half>();
    DataCopyPad(in, gx[row * columns], DataCopyExtParams(height, width * 2, gap * 2, 0, 0), {});  // load
    if (row != forgetful_row) narrow.EnQue(in);
    in = narrow.DeQue<half>();  // take
    LocalTensor<float> out = wide.AllocTensor<float>();
    Cast(out, in, RoundMode::CAST_NONE, height * pitch);  // widen
    Muls(out, out, 2.0f, height * pitch);  // double
    wide.EnQue(out);
    narrow.FreeTensor(in);
    out = wide.DeQue<float>();
    DataCopyPad(gy[row * columns], out, DataCopyExtParams(height, width * 4, spare, gap * 4, 0));  // store
    wide.FreeTensor(out);
  }
}

__global__ __vector__ void banks(uint32_t second) {
  LocalTensor<float> a(TPosition::VECCALC, 0, 4096), b(TPosition::VECCALC, second, 4096);
  LocalTensor<float> sum(TPosition::VECCALC, 0x20000, 4096);
  Duplicate(a, 1.0f, 4096);
  Duplicate(b, 2.0f, 4096);
  for (int i = 0; i < 100; ++i) Add(sum, a, b, 4096);  // add
  PipeBarrier<PIPE_ALL>();
}

__global__ __vector__ void flagged(__gm__ float* x) {
  LocalTensor<float> tile(TPosition::VECCALC, 0, 8192);
  GlobalTensor<float> gx;
  gx.SetGlobalBuffer(x);
  DataCopy(tile, gx, 8192);  // fetch
  SetFlag<HardEvent::MTE2_V>(3);
  WaitFlag<HardEvent::MTE2_V>(3);  // await
  Exp(tile, tile, 8192);  // exponent
  const float first = tile.GetValue(0);  // peek
  Muls(tile, tile, first, 8192);  // scale
  PipeBarrier<PIPE_ALL>();  // drain
  DataCopy(gx, tile, 8192);  // put
  PipeBarrier<PIPE_ALL>();  // end
}

__global__ __mix__(0, 1) void uneven(uint32_t rounds) {
  LocalTensor<float> tile(TPosition::VECCALC, 0, 8192);
  for (uint32_t i = 0; i <= rounds * GetBlockIdx(); ++i) Duplicate(tile, 1.0f, 8192);  // toil
  CrossCoreSetFlag<0, PIPE_V>(5);
  CrossCoreWaitFlag(5);  // meet
  Duplicate(tile, 2.0f, 8);
  PipeBarrier<PIPE_ALL>();
}

__global__ __vector__ void increment(__gm__ int32_t* x, int32_t first, int32_t count) {
  for (int32_t i = first; i < count; ++i) x[i] += 1;  // bump
}
"""


def line_of(mark, source=SOURCE):
    return next(number for number, text in enumerate(source.split("\n"), 2) if text.endswith(f"// {mark}"))


@cache
def kernels():
    return build(SOURCE)


def matrix(rows, columns):
    return np.random.default_rng(0).integers(-999, 999, (rows, columns)).astype(np.float16)


def run_rows(x, cores=48, height=1, width=None, forgetful_row=-1):
    y = np.zeros(x.shape, np.float32)
    return kernels().rows[cores](x, y, *x.shape, height, width or x.shape[1], forgetful_row), y


@cache
def mixed_kernel():
    return build((ROOT / "kernels/matmul_leaky_relu.asc").read_text()).matmul_leaky_relu


def run_mixed(m=256, n=256, k=256, blocks=2):
    """With its three inputs."""
    rng = np.random.default_rng(0)
    a, b = (rng.integers(-4, 5, shape).astype(np.float16) for shape in ((m, k), (k, n)))
    bias, c = rng.integers(-9, 9, n).astype(np.float32), np.zeros((m, n), np.float32)
    sums = a.astype(np.float32) @ b.astype(np.float32) + bias
    run = mixed_kernel()[blocks](a, b, bias, c, np.zeros(16 << 20, np.uint8), m, n, k)
    return run.expect(c, np.where(sums > 0, sums, sums / 8)), a, b, bias
