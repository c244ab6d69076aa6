// What the kernels of a mixture-of-experts layer share.
#pragma once
#include "kernel_operator.h"
using namespace AscendC;

constexpr int32_t MOST_EXPERTS = 512, MOST_CHOICES = 8, MOST_HIDDEN = 8192;

struct Share {
  int64_t first, end;
};

// This block's part of `count` things. The parts are in order, and differ by at most one.
__aicore__ inline Share OwnShare(int64_t count) {
  const int64_t block = GetBlockIdx(), blocks = GetBlockNum();
  return {count * block / blocks, count * (block + 1) / blocks};
}

template <typename T>
__aicore__ inline GlobalTensor<T> Global(__gm__ T* start) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(start);
  return tensor;
}

// Takes whole multiples of 256 bytes, so that the next buffer is aligned for Sort32 too.
template <typename T>
__aicore__ inline LocalTensor<T> Alloc(TPipe& pipe, int32_t count) {
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, AlignUp(count * sizeof(T), 256));
  return buffer.Get<T>();
}

template <typename T>
__aicore__ inline void CopyOut(__gm__ T* to, const LocalTensor<T>& from, int32_t count) {
  DataCopyPad(Global(to), from, DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
}

// Rows of `count` elements, each of which starts on a 32-byte boundary in UB. The caller frees the tensor.
template <typename Queue, typename T>
__aicore__ inline LocalTensor<T> Load(Queue& queue, __gm__ T* from, int32_t count, int32_t rows = 1) {
  LocalTensor<T> tensor = queue.template AllocTensor<T>();
  DataCopyPad(tensor, Global(from), DataCopyExtParams(rows, count * sizeof(T), 0, 0, 0), DataCopyPadExtParams<T>{});
  queue.EnQue(tensor);
  return queue.template DeQue<T>();
}

// Takes a tensor from the queue's AllocTensor, and frees it.
template <typename Queue, typename T>
__aicore__ inline void Store(Queue& queue, __gm__ T* to, LocalTensor<T> tensor, int32_t count) {
  queue.EnQue(tensor);
  tensor = queue.template DeQue<T>();
  CopyOut(to, tensor, count);
  queue.FreeTensor(tensor);
}
