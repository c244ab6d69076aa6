// A vector core's half of flash attention: the online softmax for 64 of a job's 128 queries.
#pragma once

#include "attention_steps.h"

namespace attention {

class VectorSide {
 public:
  __aicore__ inline VectorSide(TPipe& pipe, __gm__ bfloat16_t* out, Sizes sizes, float scale)
      : math(pipe), firstRow(GetSubBlockIdx() * MOST_ROWS), heads(sizes.heads), dim(sizes.dim), scale(scale) {
    outGm.SetGlobalBuffer(out);
    pipe.InitBuffer(inQueue, 2, STRIP * sizeof(float));
    pipe.InitBuffer(outQueue, 2, STRIP * sizeof(bfloat16_t));
    pipe.InitBuffer(state, (STRIP + (2 + 2 * SLOTS) * MOST_ROWS) * sizeof(float));
    pipe.InitBuffer(bits, MOST_ROWS * sizeof(uint64_t));
    blend = state.Get<float>();
    top = blend[STRIP];
    total = top[MOST_ROWS];
    factors = total[MOST_ROWS];
    sums = factors[SLOTS * MOST_ROWS];
    triangle = bits.Get<uint64_t>();
    for (int32_t row = 0; row < MOST_ROWS; ++row) triangle.SetValue(row, ~uint64_t{0} >> (LANES - 1 - row));
  }

  // weights = exp(scale * scores - top), a strip of rows at a time.
  __aicore__ inline void Weigh(const Step& step) {
    const int32_t width = step.Width(), strip = STRIP / width / BLOCK * BLOCK;
    if (step.firstKey == 0) Duplicate(top, HIDDEN, MOST_ROWS);
    for (int32_t row = 0; row < OwnRows(step); row += strip) {
      const int32_t rows = min(strip, OwnRows(step) - row), kept = step.slot * MOST_ROWS + row;
      Floats scores = Load(step.Shared().scores[(firstRow + row) * width], rows * width);
      Muls(scores, scores, scale, rows * width);
      HideTheFuture(scores, step, row, rows);
      math.Weigh(scores, top[row], factors[kept], sums[kept], rows, width);
      Store(step.Shared().weights[(firstRow + row) * width], scores, 1, rows * width, 0);
      inQueue.FreeTensor(scores);
    }
  }

  // Shrinks what the job has so far, and adds this step's part.
  __aicore__ inline void Update(const Step& step) {
    const int32_t rows = OwnRows(step), kept = step.slot * MOST_ROWS;
    if (rows <= 0) return;
    Floats part = Load(step.Shared().part[firstRow * dim], rows * dim);
    if (step.firstKey == 0) {
      Adds(total, sums[kept], 0.0f, rows);
      Adds(blend, part, 0.0f, rows * dim);
    } else {
      Mul(total, total, factors[kept], rows);
      Add(total, total, sums[kept], rows);
      math.Spread<Apply::MUL>(blend, blend, factors[kept], rows, dim);
      Add(blend, blend, part, rows * dim);
    }
    inQueue.FreeTensor(part);
    if (!step.EndsJob()) return;
    math.Spread<Apply::DIV>(blend, blend, total, rows, dim);
    Store(outGm[step.QueryAt(firstRow)], blend, rows, dim, (heads - 1) * dim);
  }

 private:
  static constexpr int32_t STRIP = MOST_ROWS * MOST_DIM;  // the floats that are loaded at a time

  __aicore__ inline int32_t OwnRows(const Step& step) const { return min(MOST_ROWS, step.Queries() - firstRow); }

  // Each square of 64 queries by 64 keys is wholly seen, cut by the diagonal, or wholly hidden.
  __aicore__ inline void HideTheFuture(Floats scores, const Step& step, int32_t row, int32_t rows) {
    const int32_t diagonal = step.firstQuery + firstRow - step.firstKey;
    const uint8_t stride = step.Width() / BLOCK;
    for (int32_t at = max(diagonal, 0); at < step.Width(); at += LANES) {
      if (at == diagonal) {
        Select(scores[at], triangle[row], scores[at], HIDDEN, SELMODE::VSEL_TENSOR_SCALAR_MODE, LANES, rows,
               {1, 1, 1, stride, stride, stride});
      } else {
        Duplicate(scores[at], HIDDEN, LANES, rows, 1, stride);
      }
    }
  }

  __aicore__ inline Floats Load(GlobalTensor<float> from, int32_t count) {
    const Floats in = inQueue.AllocTensor<float>();
    DataCopy(in, from, count);
    inQueue.EnQue(in);
    return inQueue.DeQue<float>();
  }

  // Rounds to bfloat16, and leaves `gap` elements after each row.
  __aicore__ inline void Store(GlobalTensor<bfloat16_t> to, Floats x, int32_t rows, int32_t width, int32_t gap) {
    LocalTensor<bfloat16_t> out = outQueue.AllocTensor<bfloat16_t>();
    Cast(out, x, RoundMode::CAST_RINT, rows * width);
    outQueue.EnQue(out);
    out = outQueue.DeQue<bfloat16_t>();
    DataCopy(to, out, DataCopyParams(rows, width / 16, 0, gap / 16));
    outQueue.FreeTensor(out);
  }

  Rows math;
  GlobalTensor<bfloat16_t> outGm;
  TQue<TPosition::VECIN, 1> inQueue;
  TQue<TPosition::VECOUT, 1> outQueue;
  TBuf<TPosition::VECCALC> state, bits;
  Floats top, total, blend;        // of the job so far
  Floats factors, sums;            // of each step that is under way
  LocalTensor<uint64_t> triangle;  // row r has its lowest r + 1 bits set
  int32_t firstRow, heads, dim;
  float scale;
};

}  // namespace attention
