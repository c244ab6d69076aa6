// The work of lesson 24's small kernels, which leaves them only their flags. Every row of an operand has K elements.
#pragma once
#include "block_product.h"

constexpr int32_t K = 256;

template <typename T>
__aicore__ inline GlobalTensor<T> AsTensor(__gm__ T* address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(address);
  return tensor;
}

// For a cube core.
class HalfProduct {
 public:
  __aicore__ inline explicit HalfProduct(TPipe& pipe) { product.Init(pipe); }

  // y = x @ w.T, for m up to 128 and n up to 256. The rows of y are `pitch` apart. Loads on MTE2, and stores on FIX.
  __aicore__ inline void Run(__gm__ float* y, __gm__ half* x, __gm__ half* w, int32_t m, int32_t n, int32_t pitch) {
    LocalTensor<float> sums = product.Multiply(AsTensor(x), AsTensor(w), m, n, K);
    Fixpipe(AsTensor(y), sums, AsRows(m, n, pitch));
    product.Free(sums);
  }

 private:
  BlockProduct<half> product;
};

// For a vector core. T is float or int8_t.
template <typename T>
class ToHalf {
 public:
  static constexpr int32_t MOST_ROWS = 32;

  __aicore__ inline explicit ToHalf(TPipe& pipe) {
    pipe.InitBuffer(inQueue, 2, MOST_ROWS * K * sizeof(T));
    pipe.InitBuffer(outQueue, 2, MOST_ROWS * K * sizeof(half));
  }

  // Loads on MTE2, casts on V, and stores on MTE3.
  __aicore__ inline void Run(__gm__ half* to, __gm__ T* from, int32_t rows) {
    ascendc_assert(rows <= MOST_ROWS, "ToHalf takes at most 32 rows at a time");
    LocalTensor<T> in = inQueue.AllocTensor<T>();
    DataCopy(in, AsTensor(from), rows * K);
    inQueue.EnQue(in);

    in = inQueue.DeQue<T>();
    LocalTensor<half> out = outQueue.AllocTensor<half>();
    Cast(out, in, RoundMode::CAST_NONE, rows * K);
    outQueue.EnQue(out);
    inQueue.FreeTensor(in);

    out = outQueue.DeQue<half>();
    DataCopy(AsTensor(to), out, rows * K);
    outQueue.FreeTensor(out);
  }

 private:
  TQue<TPosition::VECIN, 1> inQueue;
  TQue<TPosition::VECOUT, 1> outQueue;
};
