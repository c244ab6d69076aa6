// Copies of n elements, through a queue.
#pragma once

#include "kernel_operator.h"
using namespace AscendC;

// Starts the copy. DeQue gives the tensor.
template <typename T>
__aicore__ inline void CopyIn(TQue<TPosition::VECIN, 1>& queue, __gm__ T* from, int32_t n) {
  GlobalTensor<T> source;
  source.SetGlobalBuffer(from);
  LocalTensor<T> in = queue.AllocTensor<T>();
  DataCopyPad(in, source, DataCopyExtParams{1, uint32_t(n * sizeof(T)), 0, 0, 0}, DataCopyPadExtParams<T>{});
  queue.EnQue(in);
}

// Takes a tensor from AllocTensor, and frees it.
template <typename T>
__aicore__ inline void CopyOut(TQue<TPosition::VECOUT, 1>& queue, __gm__ T* to, LocalTensor<T> out, int32_t n) {
  GlobalTensor<T> target;
  target.SetGlobalBuffer(to);
  queue.EnQue(out);
  out = queue.DeQue<T>();
  DataCopyPad(target, out, DataCopyExtParams{1, uint32_t(n * sizeof(T)), 0, 0, 0});
  queue.FreeTensor(out);
}
