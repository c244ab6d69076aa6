// Takes a square of 8192 by 8192 through UB, tile by tile. Without its copies, only the vector pipe's time is left.
#pragma once

#include "../host.h"
#include "../kernels.h"

constexpr uint32_t kElements = 8192 * 8192, kCores = 64;

struct Plan {
  uint32_t share;  // of one core
  uint32_t tile;
  uint32_t buffers;
  bool copies;
  bool bypass_l2;
};

template <typename T>
__aicore__ __ubuf__ T* start_of(const LocalTensor<T>& tensor) {
  return (__ubuf__ T*)tensor.GetPhyAddr();
}

template <typename Work>
__global__ __vector__ void stream(GM_ADDR x, GM_ADDR y, GM_ADDR z, Plan plan) {
  using T = typename Work::Element;
  const WithoutPipe scope;
  GlobalTensor<T> xs = global<T>(x), ys = global<T>(y);
  if (plan.bypass_l2) {
    xs.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    ys.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  }
  FreeBuffers<HardEvent::V_MTE2, 2> inputs;
  FreeBuffers<HardEvent::MTE3_V, 2> outputs;
  const uint32_t begin = GetBlockIdx() * plan.share, end = begin + plan.share, bytes = plan.tile * sizeof(T);
  for (uint32_t at = begin, id = 0; at < end; at += plan.tile, id = (id + 1) % plan.buffers) {
    const uint32_t count = min(plan.tile, end - at);
    const LocalTensor<T> a(TPosition::VECCALC, 3 * id * bytes, plan.tile);
    const LocalTensor<T> b(TPosition::VECCALC, (3 * id + 1) * bytes, plan.tile);
    const LocalTensor<T> result(TPosition::VECCALC, (3 * id + 2) * bytes, plan.tile);
    if (!plan.copies) {
      Work::compute(result, a, b, count);
      continue;
    }
    inputs.take(id);
    DataCopy(a, xs[at], count);
    if (Work::kInputs == 2) DataCopy(b, ys[at], count);
    order<HardEvent::MTE2_V>(id);
    outputs.take(id);
    Work::compute(result, a, b, count);
    inputs.give(id);
    order<HardEvent::V_MTE3>(id);
    DataCopy(global<T>(z)[at], result, count);
    outputs.give(id);
  }
}

struct Streams : Device {
  template <typename Work>
  void launch(const char* row, uint32_t cores, Plan plan) {
    stream<Work><<<cores, nullptr, stream_for(row)>>>(x, y, z, plan);
  }

  uint8_t *x = zeros(4 * kElements), *y = zeros(2 * kElements), *z = zeros(4 * kElements);
};
