// Sums of a two-dimensional tile in the Unified Buffer, by folding it in half. Each destroys its source.
#pragma once

#include "kernel_operator.h"

namespace TileSums {

constexpr uint32_t kBlock = 8;    // 32-bit elements in a data block
constexpr uint32_t kRepeat = 64;  // 32-bit elements in a repeat
constexpr uint32_t kMostRepeats = 255;
constexpr uint32_t kLongestStride = 255;

struct Extent {
  uint32_t rows;
  uint32_t columns;
  uint32_t pitch;  // elements from one row to the next: whole data blocks
};

// Adds columns [from, from + count) of every row onto columns [0, count).
template <typename T>
__aicore__ inline void AddColumns(const AscendC::LocalTensor<T>& tile, Extent extent, uint32_t from, uint32_t count) {
  const uint32_t stride = extent.pitch / kBlock;
  if (stride > kLongestStride || extent.rows * kRepeat <= count) {
    for (uint32_t start = 0; start < extent.rows * extent.pitch; start += extent.pitch) {
      AscendC::Add(tile[start], tile[start], tile[start + from], count);
    }
    return;
  }
  // Many short rows: one repeat for each row takes fewer instructions than one call for each.
  const AscendC::BinaryRepeatParams rowByRow(1, 1, 1, stride, stride, stride);
  for (uint32_t row = 0; row < extent.rows; row += kMostRepeats) {
    for (uint32_t column = 0; column < count; column += kRepeat) {
      const AscendC::LocalTensor<T> left = tile[row * extent.pitch + column];
      AscendC::Add(left, left, left[from], min(kRepeat, count - column), min(kMostRepeats, extent.rows - row),
                   rowByRow);
    }
  }
}

// Narrows the rows to at most `limit` columns with the same sums, and returns how many are left.
template <typename T>
__aicore__ inline uint32_t FoldColumns(const AscendC::LocalTensor<T>& tile, Extent extent, uint32_t limit) {
  uint32_t columns = extent.columns;
  while (columns > limit) {
    const uint32_t kept = AscendC::AlignUp(AscendC::DivCeil(columns, 2), kBlock);
    AddColumns(tile, extent, kept, columns - kept);
    columns = kept;
  }
  return columns;
}

// sums[row] = the sum of that row.
__aicore__ inline void SumEachRow(const AscendC::LocalTensor<float>& sums, const AscendC::LocalTensor<float>& tile,
                                  Extent extent) {
  const int32_t columns = FoldColumns(tile, extent, kRepeat);
  for (uint32_t row = 0; row < extent.rows; row += kMostRepeats) {
    AscendC::WholeReduceSum(sums[row], tile[row * extent.pitch], columns, min(kMostRepeats, extent.rows - row), 1, 1,
                            extent.pitch / kBlock);
  }
}

// Leaves the sum of each column in the first row.
template <typename T>
__aicore__ inline void FoldRows(const AscendC::LocalTensor<T>& tile, Extent extent) {
  for (uint32_t rows = extent.rows; rows > 1;) {
    const uint32_t kept = AscendC::DivCeil(rows, 2);
    AscendC::Add(tile, tile, tile[kept * extent.pitch], (rows - kept) * extent.pitch);
    rows = kept;
  }
}

}  // namespace TileSums
