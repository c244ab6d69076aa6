// What a sample of one instruction runs in: its operands are on the chip, and every pipe is idle.
#pragma once

#include "kernel_operator.h"
using namespace AscendC;

constexpr uint32_t N = 256;

__aicore__ inline void Wait() { PipeBarrier<PIPE_ALL>(); }

template <typename Result, typename Source>
struct Bench {
  static constexpr uint32_t BYTES = 4 * N, SCRATCH_BYTES = 32768;

  __aicore__ inline Bench(TPipe& pipe, GM_ADDR x, GM_ADDR y) {
    pipe.InitBuffer(aBuffer, BYTES);
    pipe.InitBuffer(bBuffer, BYTES);
    pipe.InitBuffer(dBuffer, BYTES);
    pipe.InitBuffer(spares[0], BYTES);
    pipe.InitBuffer(spares[1], BYTES);
    pipe.InitBuffer(scratch, SCRATCH_BYTES);
    a = aBuffer.Get<Source>(N);
    b = bBuffer.Get<Source>(N);
    d = dBuffer.Get<Result>(N);
    tmp = scratch.Get<uint8_t>();
    aGm.SetGlobalBuffer(reinterpret_cast<__gm__ Source*>(x));
    bGm.SetGlobalBuffer(reinterpret_cast<__gm__ Source*>(y));
    DataCopy(a, aGm, N);
    DataCopy(b, bGm, N);
    Duplicate(dBuffer.Get<int32_t>(), 0, N);
    Wait();
  }

  template <typename T>
  __aicore__ inline LocalTensor<T> Spare(uint32_t index) {
    return spares[index].template Get<T>();
  }

  __aicore__ inline void Store(GM_ADDR z) {
    GlobalTensor<Result> dGm;
    dGm.SetGlobalBuffer(reinterpret_cast<__gm__ Result*>(z));
    Wait();
    DataCopy(dGm, d, N);
    Wait();
  }

  TBuf<TPosition::VECCALC> aBuffer, bBuffer, dBuffer, spares[2], scratch;
  GlobalTensor<Source> aGm, bGm;
  LocalTensor<Source> a, b;
  LocalTensor<Result> d;
  LocalTensor<uint8_t> tmp;
};
