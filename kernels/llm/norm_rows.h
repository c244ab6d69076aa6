// The buffers and the residual add of a kernel that normalises rows of n bfloat16 values.
#pragma once

#include "queued_copies.h"

struct NormRows {
  static constexpr int32_t MOST = 8192;

  __aicore__ inline NormRows(__gm__ bfloat16_t* weights, int32_t columns) : n(columns) {
    ascendc_assert(n >= 1 && n <= MOST, "a row has 1 to %d columns, not %d", MOST, n);
    // This order puts `wide` over 64 KB from `spare` and `gamma`, which avoids bank conflicts.
    pipe.InitBuffer(wideBuffer, MOST * sizeof(float));
    pipe.InitBuffer(outQueue, 2, MOST * sizeof(bfloat16_t));
    pipe.InitBuffer(otherBuffer, (320 + 2 * MOST) * sizeof(float));
    pipe.InitBuffer(xQueue, n <= 7680 ? 2 : 1, n * sizeof(bfloat16_t));  // two where they fit
    pipe.InitBuffer(residualQueue, n <= 7680 ? 2 : 1, n * sizeof(bfloat16_t));
    wide = wideBuffer.Get<float>();
    found = otherBuffer.Get<float>();
    spare = found[320];
    gamma = spare[MOST];
    CopyIn(xQueue, weights, n);
    Widen(gamma, xQueue);
  }

  __aicore__ inline void Load(__gm__ bfloat16_t* x, __gm__ bfloat16_t* residual, int64_t row) {
    CopyIn(xQueue, x + row * n, n);
    CopyIn(residualQueue, residual + row * n, n);
  }

  // Adds the rows that were loaded. Stores the rounded sum, and leaves it in `wide`.
  __aicore__ inline void AddResidual(__gm__ bfloat16_t* sum, int64_t row) {
    Widen(wide, xQueue);
    Widen(spare, residualQueue);
    Add(wide, wide, spare, n);
    LocalTensor<bfloat16_t> rounded = outQueue.AllocTensor<bfloat16_t>();
    Cast(rounded, wide, RoundMode::CAST_RINT, n);
    Cast(wide, rounded, RoundMode::CAST_NONE, n);
    CopyOut(outQueue, sum + row * n, rounded, n);
  }

  __aicore__ inline float Rms(float sumOfSquares, float eps) { return sqrt(sumOfSquares / n + eps); }

  __aicore__ inline void StoreNumber(__gm__ float* to, float number) {
    LocalTensor<float> out = outQueue.AllocTensor<float>();
    Duplicate(out, number, 1);
    CopyOut(outQueue, to, out, 1);
  }

  __aicore__ inline void Widen(LocalTensor<float> to, TQue<TPosition::VECIN, 1>& queue) {
    LocalTensor<bfloat16_t> in = queue.DeQue<bfloat16_t>();
    Cast(to, in, RoundMode::CAST_NONE, n);
    queue.FreeTensor(in);
  }

  const int32_t n;
  TPipe pipe;
  TQue<TPosition::VECIN, 1> xQueue, residualQueue;
  TQue<TPosition::VECOUT, 1> outQueue;
  TBuf<TPosition::VECCALC> wideBuffer, otherBuffer;
  LocalTensor<float> wide, spare, gamma;  // a row each
  LocalTensor<float> found;               // 320 floats, for reductions
};
