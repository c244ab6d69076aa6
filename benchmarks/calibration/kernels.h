// What the calibration kernels share.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

template <typename T>
__aicore__ GlobalTensor<T> global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}

// The second pipe of the event waits for all that the first has been given.
template <HardEvent kEvent>
__aicore__ void order(uint32_t id = 0) {
  SetFlag<kEvent>(id);
  WaitFlag<kEvent>(id);
}

// Buffers that start and end as free, from the consumer to the producer.
template <HardEvent kEvent, uint32_t kCount>
struct FreeBuffers {
  __aicore__ FreeBuffers() {
    for (uint32_t id = 0; id < kCount; ++id) give(id);
  }
  __aicore__ ~FreeBuffers() {
    for (uint32_t id = 0; id < kCount; ++id) take(id);
  }

  __aicore__ void take(uint32_t id) { WaitFlag<kEvent>(id); }
  __aicore__ void give(uint32_t id) { SetFlag<kEvent>(id); }
};

// How a kernel without a TPipe begins and ends.
struct WithoutPipe {
  __aicore__ WithoutPipe() { InitSocState(); }
  __aicore__ ~WithoutPipe() { PipeBarrier<PIPE_ALL>(); }
};
