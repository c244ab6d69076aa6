// Transposes 16 x 16 elements.
#pragma once

#include <cstring>

namespace ascendc_sim {

// Interleaving the two halves four times over does it, and the vectoriser can do that.
template <typename T>
void transpose_square(void* dst, const void* src) {
  constexpr int kElements = 256;
  T first[kElements], second[kElements];
  const auto interleave = [](T* __restrict out, const T* __restrict in) {
    for (int i = 0; i < kElements / 2; ++i) out[2 * i] = in[i], out[2 * i + 1] = in[i + kElements / 2];
  };
  std::memcpy(first, src, sizeof first);
  interleave(second, first);
  interleave(first, second);
  interleave(second, first);
  interleave(first, second);
  std::memcpy(dst, first, sizeof first);
}

}  // namespace ascendc_sim
