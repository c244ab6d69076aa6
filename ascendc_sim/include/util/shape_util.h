// Shapes that graph mode leaves open. An aclnn call has none.
#pragma once

#include "exe_graph/runtime/tensor.h"

namespace Ops {
namespace Base {

inline bool IsUnknownRank(const gert::Shape& shape) {
  return shape.GetDimNum() == 1 && shape[0] == ge::UNKNOWN_DIM_NUM;
}
inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

inline bool IsUnknownShape(const gert::Shape& shape) {
  for (size_t i = 0; i < shape.GetDimNum(); ++i) {
    if (shape[i] == ge::UNKNOWN_DIM) return true;
  }
  return false;
}

inline void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetScalar();
  while (rank-- > 0) shape.AppendDim(ge::UNKNOWN_DIM);
}

}  // namespace Base
}  // namespace Ops
