// The axes of a reduction or a broadcast, merged so that they alternate. The even ones, A, are in both the full
// tensor and the small one. The odd ones are in the full tensor only. Zeros follow the last.
#pragma once

#include <cstddef>

#include "common/const_def.h"

namespace ATVC::Detail {

// Drops axes of length 1 and joins like neighbours. The arrays start as zeros. Returns the small tensor's size.
inline uint64_t MergeAxes(const int64_t* shape, size_t rank, const bool* onlyInFull, uint64_t* lengths,
                          uint64_t* fullStrides, uint64_t* smallStrides) {
  int32_t last = 0;
  lengths[0] = 1;
  for (size_t i = 0; i < rank; ++i) {
    if (shape[i] == 1) continue;
    if (onlyInFull[i] != (last % 2 == 1)) lengths[++last] = 1;
    lengths[last] *= shape[i];
  }
  if (last == 0) {
    // A plain copy. As one row of a matrix, it needs no kernel of its own.
    lengths[last = 2] = lengths[0];
    lengths[0] = lengths[1] = 1;
  }
  uint64_t full = 1, small = 1;
  for (int32_t axis = last; axis >= 0; --axis) {
    fullStrides[axis] = full;
    full *= lengths[axis];
    if (axis % 2 == 1) continue;
    smallStrides[axis] = small;
    small *= lengths[axis];
  }
  return small;
}

ATVC_ON_BOTH_SIDES constexpr int32_t RankOf(const uint64_t* lengths) {
  int32_t rank = 0;
  while (rank < MAX_DIM && lengths[rank] != 0) ++rank;
  return rank;
}

// Where a tile lies along the even axes, or along the odd ones.
struct Piece {
  uint64_t input;
  uint64_t output;
  uint32_t length;
};

// Piece number `index`, when `axis` is cut every `step` elements and the like axes before it are counted through.
template <typename Tiling>
ATVC_ON_BOTH_SIDES constexpr Piece Locate(const Tiling& tiling, const uint64_t* lengths, uint64_t index, int32_t axis,
                                          uint64_t step) {
  const uint64_t pieces = (lengths[axis] + step - 1) / step;
  const uint64_t start = index % pieces * step, left = lengths[axis] - start;
  Piece piece{start * tiling.stride[axis], start * tiling.dstStride[axis],
              static_cast<uint32_t>(left < step ? left : step)};
  for (index /= pieces, axis -= 2; axis >= 0; index /= lengths[axis], axis -= 2) {
    piece.input += index % lengths[axis] * tiling.stride[axis];
    piece.output += index % lengths[axis] * tiling.dstStride[axis];
  }
  return piece;
}

}  // namespace ATVC::Detail
