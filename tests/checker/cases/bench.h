// What the kernel cases share, so that each shows only its mistake. x and y have 256 floats.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

template <typename T = float>
__aicore__ inline GlobalTensor<T> global(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}

template <HardEvent event>
__aicore__ inline void order() {
  SetFlag<event>(EVENT_ID0);
  WaitFlag<event>(EVENT_ID0);
}

__aicore__ inline void flush(const GlobalTensor<float>& tensor) {
  DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE, DcciDst::CACHELINE_OUT>(tensor);
}

// Two on-chip tensors of 256 floats: `ones` is filled and ready for any pipe, and `fresh` is never written.
// `added` lets the cores hold different values.
struct Bench {
  __aicore__ inline explicit Bench(int64_t added = 0) {
    pipe.InitBuffer(onesBuf, 1024);
    pipe.InitBuffer(freshBuf, 1024);
    ones = onesBuf.Get<float>();
    fresh = freshBuf.Get<float>();
    Duplicate(ones, 1.0f + added, 256);
    PipeBarrier<PIPE_ALL>();
  }

  TPipe pipe;
  TBuf<TPosition::VECCALC> onesBuf, freshBuf;
  LocalTensor<float> ones, fresh;
};

// One input queue with a single buffer of 256 floats.
struct QueueBench : Bench {
  __aicore__ inline QueueBench() { pipe.InitBuffer(in, 1, 1024); }

  TQue<TPosition::VECIN, 1> in;
};
