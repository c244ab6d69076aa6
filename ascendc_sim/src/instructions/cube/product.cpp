// Fused multiply-adds are allowed here alone. Products of 16-bit floats and of integers are exact, so only
// products of floats can differ from host to host, in the last bit.
#if defined(__clang__)
#pragma clang fp contract(fast)
#else
#pragma GCC optimize("fp-contract=fast")
#endif

#include "instructions/cube/product.h"

namespace ascendc_sim {
namespace {

// The lanes of a register, and the rows whose sums fit in the registers.
#if defined(__AVX512F__)
constexpr int kLanes = 16, kMostRows = 16;
#elif defined(__AVX__)
constexpr int kLanes = 8, kMostRows = 4;
#else
constexpr int kLanes = 4, kMostRows = 4;
#endif
constexpr int kVectors = 16 / kLanes;
using Floats = float __attribute__((vector_size(kLanes * sizeof(float))));

// The floats need not be aligned.
[[gnu::always_inline]] inline Floats load(const float* first) {
  Floats floats;
  __builtin_memcpy(&floats, first, sizeof floats);
  return floats;
}

template <int rows>
void add_to_rows(float* c, const float* a, const float* b, int64_t depth) {
  Floats sums[rows * kVectors];
#pragma GCC unroll 16
  for (int i = 0; i < rows * kVectors; ++i) sums[i] = load(c + i * kLanes);
  for (; depth > 0; depth -= kPanelDepth, a += kPanelFloats) {
#pragma GCC unroll 1
    for (const float *left = a, *end = a + (depth < kPanelDepth ? depth : kPanelDepth); left != end;
         ++left, b += kVectors * kLanes) {
#pragma GCC unroll 16
      for (int i = 0; i < rows * kVectors; ++i)
        sums[i] += left[i / kVectors * kPanelDepth] * load(b + i % kVectors * kLanes);
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < rows * kVectors; ++i) {
    const Floats sum = sums[i];
    __builtin_memcpy(c + i * kLanes, &sum, sizeof sum);
  }
}

}  // namespace

void add_product(float* c, const float* a, int64_t a_pitch, const float* b, int64_t rows, int64_t depth) {
  const auto left = [&](int64_t row) { return a + row / 16 * a_pitch + row % 16 * kPanelDepth; };
  int64_t row = 0;
  for (; row + kMostRows <= rows; row += kMostRows) add_to_rows<kMostRows>(c + 16 * row, left(row), b, depth);
  for (; row < rows; row += kProductRows) add_to_rows<kProductRows>(c + 16 * row, left(row), b, depth);
}

}  // namespace ascendc_sim
