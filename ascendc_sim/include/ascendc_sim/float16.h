// half and bfloat16_t, as scalars. Whole tensors are converted by the runtime.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascendc_sim/chip.h"
#include "ascendc_sim/site.h"

namespace ascendc_sim {

// The bits of the nearest 16-bit float with this many fraction bits; ties go to even.
template <int kFraction>
constexpr uint16_t round_to_16_bits(double value) {
  constexpr int kBias = (1 << (14 - kFraction)) - 1;
  constexpr uint64_t kInfinity = uint64_t{2 * kBias + 1} << kFraction;
  const uint64_t bits = __builtin_bit_cast(uint64_t, value);
  const uint64_t sign = bits >> 48 & 0x8000;
  if (value != value) return static_cast<uint16_t>(sign | kInfinity | 1 << (kFraction - 1));
  const int exponent = static_cast<int>(bits >> 52 & 0x7FF) - 1023 + kBias;
  const int dropped = 52 - kFraction + (exponent < 1 ? 1 - exponent : 0);
  if (dropped > 53) return static_cast<uint16_t>(sign);
  const uint64_t significand = (bits << 12 >> 12) | uint64_t{1} << 52;
  const uint64_t bias = (uint64_t{1} << (dropped - 1)) - 1 + (significand >> dropped & 1);
  const uint64_t scale = exponent < 1 ? 0 : static_cast<uint64_t>(exponent - 1) << kFraction;
  const uint64_t magnitude = scale + ((significand + bias) >> dropped);
  return static_cast<uint16_t>(sign | (magnitude < kInfinity ? magnitude : kInfinity));
}

constexpr float widen_half(uint16_t bits) {
  const uint32_t shifted = (bits & 0x7FFFu) << 13;
  const float finite = __builtin_bit_cast(float, shifted) * 0x1p112f;
  const uint32_t magnitude = shifted >= 0x0F800000u ? shifted | 0x7F800000u : __builtin_bit_cast(uint32_t, finite);
  return __builtin_bit_cast(float, magnitude | (bits & 0x8000u) << 16);
}

constexpr float widen_bfloat16(uint16_t bits) { return __builtin_bit_cast(float, uint32_t{bits} << 16); }

template <typename T>
using IfNumber = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, int>;

// An access that one of our functions makes for the line that called it.
void touch_for_caller(const void* pointer, uint32_t bytes, bool writes, const void* caller);

}  // namespace ascendc_sim

// Threads compute with halves where they lie, and each access belongs to the learner's line.
#if ASC_ARCHITECTURE == 3510
#define ASC_FOR_CALLER ASC_API constexpr
#define ASC_TOUCH(object, writes)         \
  if (!__builtin_is_constant_evaluated()) \
  ::ascendc_sim::touch_for_caller(&(object), sizeof(object), writes, __builtin_return_address(0))
#else
#define ASC_FOR_CALLER constexpr
#define ASC_TOUCH(object, writes)
#endif

#ifdef ASC_FRONT_END
// As in the device compiler. A struct could not be read from global memory or written there.
using half = _Float16;
using bfloat16_t = __bf16;
#else
struct half {
  uint16_t bits;

  half() = default;
  template <typename T, ascendc_sim::IfNumber<T> = 0>
  constexpr half(T value) : bits(ascendc_sim::round_to_16_bits<10>(static_cast<double>(value))) {}
  explicit constexpr half(struct bfloat16_t value);
  ASC_FOR_CALLER operator float() const {
    ASC_TOUCH(bits, false);
    return ascendc_sim::widen_half(bits);
  }
  ASC_FOR_CALLER half operator-() const {
    ASC_TOUCH(bits, false);
    return -ascendc_sim::widen_half(bits);
  }
};

struct bfloat16_t {
  uint16_t bits;

  bfloat16_t() = default;
  template <typename T, ascendc_sim::IfNumber<T> = 0>
  constexpr bfloat16_t(T value) : bits(ascendc_sim::round_to_16_bits<7>(static_cast<double>(value))) {}
  explicit constexpr bfloat16_t(half value) : bfloat16_t(static_cast<float>(value)) {}
  ASC_FOR_CALLER operator float() const {
    ASC_TOUCH(bits, false);
    return ascendc_sim::widen_bfloat16(bits);
  }
};

constexpr half::half(bfloat16_t value) : half(static_cast<float>(value)) {}

namespace ascendc_sim {

template <typename T>
constexpr bool kStaysHalf = std::is_same_v<T, half> || std::is_integral_v<T>;

template <typename A, typename B>
using IfHalfArithmetic =
    std::enable_if_t<kStaysHalf<A> && kStaysHalf<B> && (std::is_same_v<A, half> || std::is_same_v<B, half>), half>;

}  // namespace ascendc_sim

#define ASC_HALF_OPERATOR(op)                                            \
  template <typename A, typename B>                                      \
  constexpr ascendc_sim::IfHalfArithmetic<A, B> operator op(A a, B b) {  \
    return static_cast<float>(a) op static_cast<float>(b);               \
  }                                                                      \
  template <typename B>                                                  \
  ASC_FOR_CALLER half& operator op## = (half & a, B b) {                 \
    ASC_TOUCH(a, false);                                                 \
    ASC_TOUCH(a, true);                                                  \
    return a = ascendc_sim::widen_half(a.bits) op static_cast<float>(b); \
  }
ASC_HALF_OPERATOR(+)
ASC_HALF_OPERATOR(-)
ASC_HALF_OPERATOR(*)
ASC_HALF_OPERATOR(/)
#undef ASC_HALF_OPERATOR
#endif

namespace ascendc_sim {

constexpr float widen(bfloat16_t value) { return widen_bfloat16(__builtin_bit_cast(uint16_t, value)); }

}  // namespace ascendc_sim
