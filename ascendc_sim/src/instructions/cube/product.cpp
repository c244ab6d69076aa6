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

#if defined(__AVX__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif
constexpr int kVectors = 16 / kLanes;
using Floats = float __attribute__((vector_size(kLanes * sizeof(float)), aligned(1), may_alias));

}  // namespace

void add_product(float* c, const float* a, int64_t a_pitch, const float* b, int64_t rows, int64_t depth) {
  auto* out = reinterpret_cast<Floats*>(c);
  for (int64_t row = 0; row < rows; row += kProductRows, a += kProductRows * a_pitch, out += kProductRows * kVectors) {
    Floats sums[kProductRows * kVectors];
#pragma GCC unroll 16
    for (int i = 0; i < kProductRows * kVectors; ++i) sums[i] = out[i];
    const auto* right = reinterpret_cast<const Floats*>(b);
#pragma GCC unroll 2
    for (int64_t k = 0; k < depth; ++k, right += kVectors) {
#pragma GCC unroll 16
      for (int i = 0; i < kProductRows * kVectors; ++i) sums[i] += a[i / kVectors * a_pitch + k] * right[i % kVectors];
    }
#pragma GCC unroll 16
    for (int i = 0; i < kProductRows * kVectors; ++i) out[i] = sums[i];
  }
}

}  // namespace ascendc_sim
