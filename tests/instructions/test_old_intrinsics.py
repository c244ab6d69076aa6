"""What production kernels use below the documented interface."""

import numpy as np
from helpers import build, kinds, launch

POINTERS = """#include "kernel_operator.h"
__global__ __aicore__ void kernel(__gm__ float* x, __gm__ float* y, bool waits) {
  auto a = (__ubuf__ float*)get_imm(0), b = (__ubuf__ float*)get_imm(1024);
  set_mask_norm();
  set_vector_mask(-1, -1);
  copy_gm_to_ubuf(a, x, 0, 1, 16, 0, 0);
  if (waits) {
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  }
  vmuls(b, a, 3.0f, 2, 1, 1, 8, 8);
  pipe_barrier(PIPE_V);
  vadd(b, b, a, 2, 1, 1, 1, 8, 8, 8);
  pipe_barrier(PIPE_ALL);
  copy_ubuf_to_gm(y, b, 0, 1, 16, 0, 0);
  pipe_barrier(PIPE_ALL);
}"""
PLACED = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void kernel(__gm__ float* x) {
  GlobalTensor<float> global;
  global.SetGlobalBuffer(x);
  LocalTensor<float> tile;
  tile.InitBuffer(4096, 256);
  tile.address_.logicPos = static_cast<uint8_t>(TPosition::VECIN);
  DataCopy(tile, global, 64);
  PipeBarrier<PIPE_ALL>();
  AscendCUtils::SetMask<float>(10);
  Adds<float, false>(tile, tile, 1.0f, MASK_PLACEHOLDER, 1, {1, 1, 8, 8});
  PipeBarrier<PIPE_ALL>();
  DataCopy(global, tile, 64);
  PipeBarrier<PIPE_ALL>();
}"""
BY_CORE = """#include "kernel_operator.h"
__global__ __mix__(1, 2) void kernel(__gm__ int* seen) {
#ifdef __DAV_C220_CUBE__
  seen[0] = 1;
#elif defined(__DAV_C220_VEC__)
  seen[16 + 16 * get_subblockid()] = 2;
#endif
}"""


def test_intrinsics_on_pointers_compute_and_are_checked():
    x, y = np.arange(128, dtype=np.float32), np.zeros(128, np.float32)
    kernel = build(POINTERS).kernel[1]
    assert not kernel(x, y, True).expect(y, 4 * x).failed
    assert "missing-sync" in kinds(launch(kernel, x, y, False))


def test_a_tensor_placed_by_hand_under_a_mask_set_by_hand():
    x = np.zeros(64, np.float32)
    build(PLACED).kernel[1](x).expect(x, (np.arange(64) < 10).astype(np.float32))


def test_each_kind_of_core_has_its_own_macros():
    seen = np.zeros(48, np.int32)
    build(BY_CORE).kernel[1](seen)
    assert seen[::16].tolist() == [1, 2, 2]
