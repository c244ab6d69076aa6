// Number formats and functions, written so that loops over them use the host's SIMD.
#pragma once

#include <cmath>
#include <cstring>
#include <limits>

#if defined(__F16C__)
#include <immintrin.h>
#endif

#include "machine/core.h"

namespace ascendc_sim {

template <typename To, typename From>
To bit_cast(From value) {
  return __builtin_bit_cast(To, value);
}

template <typename T>
struct Type {
  using type = T;
};

// Calls `visit` with the Type that a DType stands for.
template <typename Visit>
void with_type(DType dtype, Visit visit) {
  switch (dtype) {
#define ASC_CASE(name, type) \
  case DType::name: return visit(Type<type>{});
    ASC_DTYPES(ASC_CASE)
#undef ASC_CASE
    default: return;
  }
}

inline uint32_t size_of(DType dtype) {
#define ASC_SIZE(name, type) sizeof(type),
  static constexpr uint32_t kSizes[] = {ASC_DTYPES(ASC_SIZE) 1, 4, 8, 1, ASC_NARROW_FLOATS(ASC_SIZE)};
#undef ASC_SIZE
  return kSizes[static_cast<int>(dtype)];
}

// The type that arithmetic on T is done in, and the way there and back.
template <typename T>
using Wide = std::conditional_t<kIsOneOf<T, half, bfloat16_t>, float, T>;

template <typename T>
Wide<T> widen(T value) {
  if constexpr (std::is_same_v<T, bfloat16_t>) {
    return widen_bfloat16(value.bits);
  } else {
    return value;
  }
}

inline uint16_t half_bits(float value) {
  const uint32_t magnitude = bit_cast<uint32_t>(value) & 0x7FFFFFFF;
  // Adding 0.5 leaves a subnormal half in the low bits, already rounded.
  const uint32_t subnormal = bit_cast<uint32_t>(bit_cast<float>(magnitude) + 0.5f) - 0x3F000000;
  const uint32_t normal = (magnitude - 0x38000000 + 0xFFF + (magnitude >> 13 & 1)) >> 13;
  const uint32_t special = magnitude > 0x7F800000 ? 0x7E00 : 0x7C00;
  const uint32_t bits = magnitude >= 0x47800000 ? special : magnitude < 0x38800000 ? subnormal : normal;
  return bits | (bit_cast<uint32_t>(value) >> 16 & 0x8000);
}

inline uint16_t bfloat16_bits(float value) {
  const auto bits = bit_cast<uint32_t>(value);
  return value != value ? bits >> 16 | 0x40 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

template <typename T>
T narrow(Wide<T> value) {
  if constexpr (kIsOneOf<T, half, bfloat16_t>) {
    return bit_cast<T>(std::is_same_v<T, half> ? half_bits(value) : bfloat16_bits(value));
  } else {
    return value;
  }
}

template <typename T>
void widen(Wide<T>* out, const T* in, size_t count) {
  size_t i = 0;
#if defined(__F16C__)
  for (; std::is_same_v<T, half> && i + 8 <= count; i += 8) {
    _mm256_storeu_ps(reinterpret_cast<float*>(out + i),
                     _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(in + i))));
  }
#endif
  for (; i < count; ++i) out[i] = widen(in[i]);
}

// In saturation mode a 16-bit result is never infinite or NaN: it is the largest number, or 0.
template <typename T>
void apply_saturation_mode(T* values, size_t count) {
  if constexpr (kIsOneOf<T, half, bfloat16_t>) {
    if (running_core == nullptr || !running_core->registers.saturates_floats) return;
    constexpr uint16_t kInfinity = std::is_same_v<T, half> ? 0x7C00 : 0x7F80;
    for (T* value = values; value != values + count; ++value) {
      const uint16_t magnitude = value->bits & 0x7FFF;
      value->bits = magnitude > kInfinity ? 0 : value->bits - (magnitude == kInfinity);
    }
  }
}

template <typename T>
void narrow(T* out, const Wide<T>* in, size_t count) {
  size_t i = 0;
#if defined(__F16C__)
  for (; std::is_same_v<T, half> && i + 8 <= count; i += 8) {
    const __m256 values = _mm256_loadu_ps(reinterpret_cast<const float*>(in + i));
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out + i), _mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
  }
#endif
  for (; i < count; ++i) out[i] = narrow<T>(in[i]);
  apply_saturation_mode(out, count);
}

// A NaN in either operand is the result.
template <typename T>
T maximum(T a, T b) {
  return a > b || a != a ? a : b;
}

template <typename T>
T minimum(T a, T b) {
  return a < b || a != a ? a : b;
}

// Gives +0 for -0, and NaN for NaN.
template <typename T>
T relu(T value) {
  return value <= 0 ? 0 : value;
}

// To an integer type. NaN gives 0.
template <typename To, typename From>
To saturate(From value) {
  constexpr To kLeast = std::numeric_limits<To>::lowest(), kMost = std::numeric_limits<To>::max();
  if constexpr (std::is_integral_v<From> && sizeof(To) > sizeof(From)) return value;
  return value != value                       ? 0
         : value <= static_cast<From>(kLeast) ? kLeast
         : value >= static_cast<From>(kMost)  ? kMost
                                              : static_cast<To>(value);
}

// e^x within one unit in the last place. The C library's would not vectorise.
inline float exponential(float x) {
  const float bounded = x < -105.0f ? -105.0f : x > 89.0f ? 89.0f : x;
  const float shifted = bounded * 1.44269504f + 0x1.8p23f;
  const float n = shifted - 0x1.8p23f;
  const float r = bounded - n * 0x1.62e4p-1f - n * 0x1.7f7d1cp-20f;  // ln 2 in two parts; the first product is exact
  const float tail = 1 / 2.f + r * (1 / 6.f + r * (1 / 24.f + r * (1 / 120.f + r * (1 / 720.f + r * (1 / 5040.f)))));
  // Two factors, because 2^n alone can overflow or be subnormal.
  const int32_t power = bit_cast<int32_t>(shifted) - 0x4B400000;
  const auto scale = [](int32_t exponent) { return bit_cast<float>(static_cast<uint32_t>(exponent + 127) << 23); };
  return (1 + (r + r * r * tail)) * scale(power >> 1) * scale(power - (power >> 1));
}

// ln x within one unit in the last place, from the series of atanh.
inline float logarithm(float x) {
  const bool tiny = x < std::numeric_limits<float>::min();
  const int32_t bits = bit_cast<int32_t>(tiny ? x * 0x1p24f : x);
  const int32_t power = (bits - 0x3F3504F3) >> 23;  // leaves a factor between sqrt(1/2) and sqrt(2)
  const float f = bit_cast<float>(bits - power * (1 << 23)) - 1;
  const auto n = static_cast<float>(power - (tiny ? 24 : 0));
  const float s = f / (2 + f);
  const float z = s * s;
  const float series = z * (2 / 3.f + z * (2 / 5.f + z * (2 / 7.f + z * (2 / 9.f))));
  const float square = 0.5f * f * f;
  const float result = n * 0x1.62e4p-1f + (f - (square - (s * (square + series) + n * 0x1.7f7d1cp-20f)));
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  return x == 0 ? -kInfinity : x == kInfinity ? x : x > 0 ? result : std::numeric_limits<float>::quiet_NaN();
}

}  // namespace ascendc_sim
