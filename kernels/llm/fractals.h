// The steps of x @ w.T on an Atlas A2 cube core, for half, bfloat16_t or int8_t. x is [m, k] and w is [n, k].
// Sizes need not be whole fractals. A pitch is the elements from one row to the next. The caller orders the pipes.
#pragma once
#include "kernel_operator.h"
using namespace AscendC;

constexpr int32_t FRACTAL_ROWS = 16;
template <typename T>
constexpr int32_t FRACTAL_WIDTH = 32 / sizeof(T);

__aicore__ inline int32_t Padded(int32_t count, int32_t unit = FRACTAL_ROWS) {
  return CeilDivision(count, unit) * unit;
}

// MTE2: ND to NZ. Column c, a multiple of the fractal's width, then begins at l1[c * Padded(rows)]. pitch <= 65535.
template <typename T>
__aicore__ inline void CopyToL1(const LocalTensor<T>& l1, const GlobalTensor<T>& gm, int32_t rows, int32_t k,
                                int32_t pitch) {
  const int32_t copies = rows == 1 ? 2 : 1;  // a single row is doubled for MultiplyAdd
  DataCopy(l1, gm, Nd2NzParams(copies, rows, k, 0, pitch, Padded(rows), 1, FRACTAL_WIDTH<T>));
}

// MTE1: NZ to ZZ. Each call gathers one row of fractals, which lie a whole column apart in L1.
template <typename T>
__aicore__ inline void LoadLeft(const LocalTensor<T>& l0a, const LocalTensor<T>& l1, int32_t m, int32_t k) {
  const int32_t down = CeilDivision(m, FRACTAL_ROWS), across = CeilDivision(k, FRACTAL_WIDTH<T>);
  for (int32_t row = 0; row < down; ++row) {
    LoadData(l0a[row * across * FRACTAL_ROWS * FRACTAL_WIDTH<T>], l1,
             LoadData2DParams(/* first */ row, /* count */ across, /* stride */ down, 0, 0, false, 0));
  }
}

// MTE1: w as NZ is already w.T as ZN.
template <typename T>
__aicore__ inline void LoadRight(const LocalTensor<T>& l0b, const LocalTensor<T>& l1, int32_t n, int32_t k) {
  const int32_t fractals = CeilDivision(n, FRACTAL_ROWS) * CeilDivision(k, FRACTAL_WIDTH<T>);
  LoadData(l0b, l1, LoadData2DParams(0, fractals, 1, 0, 0, false, 0));
}

// M: never with m = 1, for which the cube would read L0A as a plain vector.
template <typename T, typename S>
__aicore__ inline void MultiplyAdd(const LocalTensor<S>& sums, const LocalTensor<T>& l0a, const LocalTensor<T>& l0b,
                                   int32_t m, int32_t n, int32_t k, bool fromZero) {
  Mmad(sums, l0a, l0b, MmadParams(max(m, 2), n, k, 0, false, fromZero));
  // The cube keeps calls on one result in order by itself only from 10 fractals on.
  if ((m / FRACTAL_ROWS) * (n / FRACTAL_ROWS) < 10) PipeBarrier<PIPE_M>();
}

// FIX: what Fixpipe needs to store m x n sums as rows.
__aicore__ inline FixpipeParamsV220 AsRows(int32_t m, int32_t n, int32_t pitch,
                                           QuantMode_t conversion = QuantMode_t::NoQuant) {
  FixpipeParamsV220 params(n, m, Padded(m), pitch, false);
  params.quantPre = conversion;
  return params;
}
