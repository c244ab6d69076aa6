// Rounding helpers that come with the Matmul library, and that kernels have come to use.
#pragma once

#include "ascendc_sim/scalar_helpers.h"

namespace AscendC {

template <typename T, typename U>
inline constexpr bool IsSameTypeV = std::is_same_v<T, U>;

template <typename T>
ASC_API T Ceil(T value, T unit) {
  return (value + unit - 1) / unit;
}

template <typename T>
ASC_API T CeilAlign(T value, T unit) {
  return Ceil<T>(value, unit) * unit;
}

template <typename T>
constexpr T AlignDown(T value, T unit) {
  return unit == 0 ? 0 : value / unit * unit;
}

template <typename T>
constexpr T Align(T value, T unit) {
  return AlignDown<T>(value + unit - 1, unit);
}

// Only 16 bits wide, as in CANN.
ASC_API uint16_t CeilDiv(uint16_t value, uint16_t unit) { return Ceil<int32_t>(value, unit); }
ASC_API uint16_t CeilAlign(uint16_t value, uint16_t unit) { return CeilAlign<int32_t>(value, unit); }

}  // namespace AscendC
