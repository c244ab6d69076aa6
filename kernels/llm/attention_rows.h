// Arithmetic on the rows of a float matrix in the UB. It has up to 64 rows, and its width is a multiple of 64.
#pragma once

#include "kernel_operator.h"

namespace attention {
using namespace AscendC;

using Floats = LocalTensor<float>;
constexpr int32_t LANES = 64, BLOCK = 8;  // the floats in a repeat, and in a data block
constexpr int32_t MOST_ROWS = 64;
constexpr float HIDDEN = -3.0e38f;  // a score whose weight is 0. Unlike infinity, it can be subtracted from itself

enum class Fold { MAX, SUM };
enum class Apply { SUB, MUL, DIV };

// A column holds one number for each row, and has room up to the next multiple of 8.
class Rows {
 public:
  __aicore__ inline explicit Rows(TPipe& pipe) {
    pipe.InitBuffer(lanesBuffer, MOST_ROWS * LANES * sizeof(float));
    pipe.InitBuffer(blocksBuffer, MOST_ROWS * BLOCK * sizeof(float));
  }

  // column = x.max(axis=1), or x.sum(axis=1). A row shrinks to a repeat, then to a block, then to a number.
  template <Fold fold>
  __aicore__ inline void Reduce(Floats column, Floats x, int32_t rows, int32_t width) {
    const Floats lanes = lanesBuffer.Get<float>(), blocks = blocksBuffer.Get<float>();
    const uint8_t stride = width / BLOCK;
    for (int32_t at = LANES; at < width; at += LANES) {
      const bool isFirst = at == LANES;
      const BinaryRepeatParams strides(1, 1, 1, 8, isFirst ? stride : 8, stride);
      if constexpr (fold == Fold::MAX) Max(lanes, isFirst ? x : lanes, x[at], LANES, rows, strides);
      if constexpr (fold == Fold::SUM) Add(lanes, isFirst ? x : lanes, x[at], LANES, rows, strides);
    }
    ReduceBlocks<fold>(blocks, width == LANES ? x : lanes, rows);
    ReduceBlocks<fold>(column, blocks, CeilDivision(rows, BLOCK));
  }

  // y = x - column[:, None], or *, or /.
  template <Apply apply>
  __aicore__ inline void Spread(Floats y, Floats x, Floats column, int32_t rows, int32_t width) {
    const Floats blocks = blocksBuffer.Get<float>();
    Brcb(blocks, column, CeilDivision(rows, BLOCK), {1, 8});
    const BinaryRepeatParams strides(1, 1, 0, width / BLOCK, width / BLOCK, 1);
    for (int32_t at = 0; at < width; at += LANES) {
      if constexpr (apply == Apply::SUB) Sub(y[at], x[at], blocks, LANES, rows, strides);
      if constexpr (apply == Apply::MUL) Mul(y[at], x[at], blocks, LANES, rows, strides);
      if constexpr (apply == Apply::DIV) Div(y[at], x[at], blocks, LANES, rows, strides);
    }
  }

  // A step of the online softmax: turns scores into weights, and raises the running maximum `top`. It gives the
  // weights' `sum`, and the `factor` by which all that came before must shrink.
  __aicore__ inline void Weigh(Floats scores, Floats top, Floats factor, Floats sum, int32_t rows, int32_t width) {
    Adds(factor, top, 0.0f, rows);
    Reduce<Fold::MAX>(top, scores, rows, width);
    Max(top, top, factor, rows);
    Sub(factor, factor, top, rows);
    Exp(factor, factor, rows);
    Spread<Apply::SUB>(scores, scores, top, rows, width);
    Exp(scores, scores, rows * width);
    Reduce<Fold::SUM>(sum, scores, rows, width);
  }

 private:
  template <Fold fold>
  __aicore__ inline void ReduceBlocks(Floats to, Floats from, int32_t repeats) {
    if constexpr (fold == Fold::MAX) BlockReduceMax(to, from, repeats, LANES, 1, 1, 8);
    if constexpr (fold == Fold::SUM) BlockReduceSum(to, from, repeats, LANES, 1, 1, 8);
  }

  TBuf<TPosition::VECCALC> lanesBuffer, blocksBuffer;
};

}  // namespace attention
