// Reductions of n floats to found[0]. They fold the row in half until one repeat is left, which spoils it.
#pragma once

#include "kernel_operator.h"
using namespace AscendC;

__aicore__ inline void FoldSum(LocalTensor<float> found, LocalTensor<float> row, int32_t n) {
  while (n > 64) {
    const int32_t kept = AlignUp(n, 128) / 2;  // at least half, in whole repeats
    Add(row, row, row[kept], n - kept);
    n = kept;
  }
  WholeReduceSum(found, row, n, 1, 1, 1, 8);
}

__aicore__ inline void FoldMax(LocalTensor<float> found, LocalTensor<float> row, int32_t n) {
  while (n > 64) {
    const int32_t kept = AlignUp(n, 128) / 2;
    Max(row, row, row[kept], n - kept);
    n = kept;
  }
  WholeReduceMax(found, row, n, 1, 1, 1, 8, ReduceOrder::ORDER_ONLY_VALUE);
}
