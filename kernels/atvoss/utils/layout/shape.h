// The shape of a tile.
#pragma once

#include <cstdint>

namespace Atvoss {

// A tile: so many elements, or so many rows and columns.
template <int... lengths>
struct Shape {
  static_assert(sizeof...(lengths) == 1 || sizeof...(lengths) == 2, "ATVOSS: a tile has one or two dimensions");
  static_assert(((lengths > 0) && ...), "ATVOSS: a tile's lengths must be positive");
  static constexpr uint32_t kRank = sizeof...(lengths);
  static constexpr uint64_t kLengths[kRank] = {static_cast<uint64_t>(lengths)...};
  static constexpr uint64_t kRows = kRank == 2 ? kLengths[0] : 1;
  static constexpr uint64_t kColumns = kLengths[kRank - 1];
};

}  // namespace Atvoss
