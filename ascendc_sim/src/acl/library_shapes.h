// How the host's helpers for the vector library read a shape.
#pragma once

#include "ascendc_sim/library/scratch.h"
#include "graph/tensor.h"

namespace ascendc_sim::library {

inline Matrix matrix_of(const ge::Shape& shape, int64_t element) {
  const int64_t columns = shape.GetDim(shape.GetDimNum() - 1);
  return {columns == 0 ? 0 : shape.GetShapeSize() / columns, columns, element};
}

// The shape of a norm is {B, S, H}, with the unpadded H as a fourth number where it differs, or {A, R}.
inline Matrix norm_matrix_of(const ge::Shape& shape, int64_t element) {
  if (shape.GetDimNum() != 4) return matrix_of(shape, element);
  return {shape.GetDim(0) * shape.GetDim(1), shape.GetDim(2), element};
}

inline bool fits_basic_block(Matrix matrix) {
  return matrix.rows % 8 == 0 && matrix.columns % 64 == 0 && matrix.columns < 2048;
}

}  // namespace ascendc_sim::library
