// One part of x @ w.T, summed over all of K, on an Atlas A2 cube core. The sums are float, or int32_t for int8_t.
#pragma once
#include <type_traits>

#include "fractals.h"

struct Blocking {
  int32_t rows = 128, columns = 256;          // the largest part, in multiples of 16
  int32_t slabBytes = 512, sliceBytes = 128;  // of each row: one copy into L1, and one Mmad. Multiples of 32
  int32_t l1Buffers = 2, l0Buffers = 2;
};

// The inner loop: slices of K go from L1 through L0A and L0B, and add up in L0C.
template <typename T>
class SliceLoop {
 public:
  using Result = std::conditional_t<std::is_same_v<T, int8_t>, int32_t, float>;

  __aicore__ inline void Init(TPipe& pipe, const Blocking& most) {
    slice = most.sliceBytes / sizeof(T);
    pipe.InitBuffer(xSlices, most.l0Buffers, most.rows * most.sliceBytes);
    pipe.InitBuffer(wSlices, most.l0Buffers, most.columns * most.sliceBytes);
    const int32_t sumBytes = most.rows * most.columns * sizeof(Result);
    pipe.InitBuffer(results, sumBytes <= 64 * 1024 ? 2 : 1, sumBytes);
  }

  __aicore__ inline void AddSlab(const LocalTensor<T>& x1, const LocalTensor<T>& w1, int32_t m, int32_t n,
                                 int32_t depth, bool isFirst) {
    if (isFirst) sums = results.AllocTensor<Result>();
    for (int32_t at = 0; at < depth; at += slice) {
      const int32_t k = min(slice, depth - at);
      LocalTensor<T> x0 = xSlices.AllocTensor<T>(), w0 = wSlices.AllocTensor<T>();
      LoadLeft(x0, x1[at * Padded(m)], m, k);
      LoadRight(w0, w1[at * Padded(n)], n, k);
      xSlices.EnQue(x0);
      wSlices.EnQue(w0);

      x0 = xSlices.DeQue<T>();
      w0 = wSlices.DeQue<T>();
      MultiplyAdd(sums, x0, w0, m, n, k, isFirst && at == 0);
      xSlices.FreeTensor(x0);
      wSlices.FreeTensor(w0);
    }
  }

  __aicore__ inline LocalTensor<Result> Finish() {
    results.EnQue(sums);
    return results.DeQue<Result>();
  }

  __aicore__ inline void Free(LocalTensor<Result>& finished) { results.FreeTensor(finished); }

 private:
  int32_t slice;
  LocalTensor<Result> sums;
  TQue<TPosition::A2, 1> xSlices;
  TQue<TPosition::B2, 1> wSlices;
  TQue<TPosition::CO1, 1> results;
};

// The outer loop: slabs of K go from global memory through L1.
template <typename T>
class BlockProduct {
 public:
  using Result = typename SliceLoop<T>::Result;

  __aicore__ inline void Init(TPipe& pipe, const Blocking& blocking = {}) {
    most = blocking;
    pipe.InitBuffer(xSlabs, most.l1Buffers, most.rows * most.slabBytes);
    pipe.InitBuffer(wSlabs, most.l1Buffers, most.columns * most.slabBytes);
    slices.Init(pipe, most);
  }

  // x is [m, k] and w is [n, k]. The sums are ready for Fixpipe, and go back with Free.
  __aicore__ inline LocalTensor<Result> Multiply(const GlobalTensor<T>& x, const GlobalTensor<T>& w, int32_t m,
                                                 int32_t n, int32_t k) {
    ascendc_assert(m <= most.rows && n <= most.columns, "The part is larger than the blocking allows");
    ascendc_assert(k >= 1 && k <= 65535, "k must be from 1 to 65535");
    const int32_t slab = most.slabBytes / sizeof(T);
    for (int32_t at = 0; at < k; at += slab) {
      const int32_t depth = min(slab, k - at);
      LocalTensor<T> x1 = xSlabs.AllocTensor<T>(), w1 = wSlabs.AllocTensor<T>();
      CopyToL1(x1, x[at], m, depth, k);
      CopyToL1(w1, w[at], n, depth, k);
      xSlabs.EnQue(x1);
      wSlabs.EnQue(w1);

      x1 = xSlabs.DeQue<T>();
      w1 = wSlabs.DeQue<T>();
      slices.AddSlab(x1, w1, m, n, depth, at == 0);
      xSlabs.FreeTensor(x1);
      wSlabs.FreeTensor(w1);
    }
    return slices.Finish();
  }

  __aicore__ inline void Free(LocalTensor<Result>& sums) { slices.Free(sums); }

 private:
  Blocking most;
  SliceLoop<T> slices;
  TQue<TPosition::A1, 1> xSlabs;
  TQue<TPosition::B1, 1> wSlabs;
};

// The width of a part, narrowed until the parts of an m x n result keep every core busy in each round.
__aicore__ inline int32_t EvenWidth(int32_t m, int32_t n, const Blocking& most = {}) {
  const int32_t cores = GetBlockNum(), down = CeilDivision(m, most.rows);
  const int32_t rounds = CeilDivision(down * CeilDivision(n, most.columns), cores);
  return Padded(CeilDivision(n, rounds * cores / down));
}
