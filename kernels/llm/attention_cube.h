// The cube core's half of flash attention: two products, in blocks of up to 128 x 128 x 128.
#pragma once

#include "attention_steps.h"
#include "fractals.h"

namespace attention {

class CubeSide {
 public:
  __aicore__ inline CubeSide(TPipe& pipe, __gm__ bfloat16_t* q, __gm__ bfloat16_t* k, __gm__ bfloat16_t* v, Sizes sizes)
      : dim(sizes.dim), queryPitch(sizes.heads * sizes.dim), keyPitch(sizes.kvHeads * sizes.dim) {
    qGm.SetGlobalBuffer(q);
    kGm.SetGlobalBuffer(k);
    vGm.SetGlobalBuffer(v);
    pipe.InitBuffer(l1, 4, TILE * TILE * sizeof(bfloat16_t));
    pipe.InitBuffer(l0a, 2, TILE * TILE * sizeof(bfloat16_t));
    pipe.InitBuffer(l0b, 2, TILE * TILE * sizeof(bfloat16_t));
    pipe.InitBuffer(l0c, 2, TILE * TILE * sizeof(float));
  }

  // scores = q @ k.T
  __aicore__ inline void Score(const Step& step) {
    Operand left = Load(l0a, qGm[step.QueryAt(0)], step.Queries(), dim, queryPitch, Role::LEFT);
    for (int32_t at = 0; at < step.Keys(); at += TILE) {
      const int32_t keys = min(TILE, step.Keys() - at);
      Operand right = Load(l0b, kGm[step.KeyAt(at)], keys, dim, keyPitch, Role::RIGHT_TRANSPOSED);
      const Floats sums = l0c.AllocTensor<float>();
      MultiplyAdd(sums, left, right, step.Queries(), keys, dim, true);
      l0b.FreeTensor(right);
      Store(step.Shared().scores[at], sums, step, keys, step.Width());
    }
    l0a.FreeTensor(left);
  }

  // part = weights @ v
  __aicore__ inline void Blend(const Step& step) {
    const Floats sums = l0c.AllocTensor<float>();
    for (int32_t at = 0; at < step.Keys(); at += TILE) {
      const int32_t keys = min(TILE, step.Keys() - at);
      Operand left = Load(l0a, step.Shared().weights[at], step.Queries(), keys, step.Width(), Role::LEFT);
      Operand right = Load(l0b, vGm[step.KeyAt(at)], keys, dim, keyPitch, Role::RIGHT);
      MultiplyAdd(sums, left, right, step.Queries(), dim, keys, at == 0);
      l0a.FreeTensor(left);
      l0b.FreeTensor(right);
    }
    Store(step.Shared().part, sums, step, dim, dim);
  }

 private:
  using Operand = LocalTensor<bfloat16_t>;
  enum class Role { LEFT, RIGHT, RIGHT_TRANSPOSED };  // a and b in a @ b, and b in a @ b.T

  template <typename Queue>
  __aicore__ inline Operand Load(Queue& l0, GlobalTensor<bfloat16_t> from, int32_t rows, int32_t columns, int32_t pitch,
                                 Role role) {
    Operand staged = l1.AllocTensor<bfloat16_t>();
    CopyToL1(staged, from, rows, columns, pitch);
    l1.EnQue(staged);
    staged = l1.DeQue<bfloat16_t>();
    const Operand loaded = l0.template AllocTensor<bfloat16_t>();
    if (role == Role::LEFT) LoadLeft(loaded, staged, rows, columns);
    if (role == Role::RIGHT) LoadByColumns(loaded, staged, rows, columns);
    if (role == Role::RIGHT_TRANSPOSED) LoadRight(loaded, staged, rows, columns);
    l1.FreeTensor(staged);
    l0.EnQue(loaded);
    return l0.template DeQue<bfloat16_t>();
  }

  // NZ to ZN: the fractals go in the order that LoadLeft gives them, and each is transposed.
  __aicore__ inline void LoadByColumns(Operand to, Operand from, int32_t rows, int32_t columns) {
    const int32_t down = CeilDivision(rows, FRACTAL_ROWS), across = columns / FRACTAL_WIDTH<bfloat16_t>;
    for (int32_t row = 0; row < down; ++row) {
      LoadData(to[row * FRACTAL_ROWS * columns], from, LoadData2DParams(row, across, down, 0, 0, true, 0));
    }
  }

  __aicore__ inline void Store(GlobalTensor<float> to, Floats sums, const Step& step, int32_t columns, int32_t pitch) {
    l0c.EnQue(sums);
    sums = l0c.DeQue<float>();
    Fixpipe(to, sums, AsRows(step.Queries(), columns, pitch));
    l0c.FreeTensor(sums);
  }

  GlobalTensor<bfloat16_t> qGm, kGm, vGm;
  TQue<TPosition::A1, 1> l1;
  TQue<TPosition::A2, 1> l0a;
  TQue<TPosition::B2, 1> l0b;
  TQue<TPosition::CO1, 1> l0c;
  int32_t dim, queryPitch, keyPitch;
};

}  // namespace attention
