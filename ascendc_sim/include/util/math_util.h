// Rounding helpers for tiling functions.
#pragma once

namespace Ops {
namespace Base {

template <typename T>
constexpr T FloorDiv(T value, T divisor) {
  return divisor == 0 ? value : value / divisor;
}

template <typename T>
constexpr T CeilDiv(T value, T divisor) {
  return divisor == 0 ? value : (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T FloorAlign(T value, T step) {
  return FloorDiv(value, step) * step;
}

template <typename T>
constexpr T CeilAlign(T value, T step) {
  return CeilDiv(value, step) * step;
}

}  // namespace Base
}  // namespace Ops
