#include "instructions/narrow_floats.h"

namespace ascendc_sim {
namespace {

using AscendC::RoundMode;

constexpr float kInfinity = std::numeric_limits<float>::infinity(), kNaN = std::numeric_limits<float>::quiet_NaN();

constexpr float power_of_two(int exponent) {
  float result = 1;
  for (int i = 0; i < exponent; ++i) result *= 2;
  for (int i = 0; i > exponent; --i) result /= 2;
  return result;
}

constexpr float ordinary(int code, int fraction_bits, int bias) {
  const int exponent = code >> fraction_bits, fraction = code & ((1 << fraction_bits) - 1);
  return (exponent == 0 ? fraction : (1 << fraction_bits) + fraction) *
         power_of_two(std::max(exponent, 1) - bias - fraction_bits);
}

// A prefix says how many bits the exponent has. Those are its sign, and its magnitude without the leading 1.
constexpr float tapered(int code) {
  if (code < 8) return code == 0 ? 0 : power_of_two(code - 23);
  const int exponent_bits = code >= 0x60 ? 4 : code >= 0x40 ? 3 : code >= 0x20 ? 2 : code >= 0x10 ? 1 : 0;
  const int fraction_bits = std::min(3, 5 - exponent_bits);
  const int field = code >> fraction_bits & ((1 << exponent_bits) - 1), leading = 1 << exponent_bits >> 1;
  const int exponent = (field & leading) != 0 ? -field : field | leading;
  return ((1 << fraction_bits) + (code & ((1 << fraction_bits) - 1))) * power_of_two(exponent - fraction_bits);
}

struct Format {
  int sign;      // its bit; 0 if it has none
  int overflow;  // the code that follows the largest number; -1 if there is none
  int nan;
  std::array<float, 256> values = {};
  // The magnitudes in ascending order. The overflow comes last, as the number that it would be.
  std::array<float, 256> magnitudes = {};
  std::array<uint8_t, 256> codes = {};
  int count = 0;
};

constexpr float magnitude_of(DType dtype, int code) {
  switch (dtype) {
    case DType::HiFloat8: return tapered(code);
    case DType::Float8E4M3: return ordinary(code, 3, 7);
    case DType::Float8E5M2: return ordinary(code, 2, 15);
    case DType::Float8E8M0: return code == 255 ? kInfinity : power_of_two(code - 127);
    case DType::Float4E2M1: return ordinary(code, 1, 1);
    default: return ordinary(code, 2, 1);
  }
}

constexpr Format describe(DType dtype, int sign, int overflow, int nan) {
  Format format{sign, overflow, nan};
  for (int code = 0; code < (sign != 0 ? sign : 256); ++code) {
    const bool is_past_overflow = dtype == DType::Float8E5M2 && code > overflow;
    const float magnitude = magnitude_of(dtype, code);
    const float value = code == nan || is_past_overflow ? kNaN : code == overflow ? kInfinity : magnitude;
    format.values[code | sign] = -value;
    format.values[code] = value;
    if (is_past_overflow) continue;
    int at = format.count++;
    for (; at > 0 && format.magnitudes[at - 1] > magnitude; --at) {
      format.magnitudes[at] = format.magnitudes[at - 1];
      format.codes[at] = format.codes[at - 1];
    }
    format.magnitudes[at] = magnitude;
    format.codes[at] = code;
  }
  if (nan == sign && nan != 0) format.values[nan] = kNaN;
  return format;
}

constexpr Format kFormats[] = {
    describe(DType::HiFloat8, 0x80, 0x6F, 0x80),   describe(DType::Float8E4M3, 0x80, 0x7F, 0x7F),
    describe(DType::Float8E5M2, 0x80, 0x7C, 0x7E), describe(DType::Float8E8M0, 0, 0xFF, 0xFF),
    describe(DType::Float4E2M1, 8, -1, -1),        describe(DType::Float4E1M2, 8, -1, -1),
};

const Format& format_of(DType narrow) { return kFormats[static_cast<int>(narrow) - static_cast<int>(DType::HiFloat8)]; }

bool rounds_away(RoundMode mode, float below, float magnitude, float above, bool is_negative, bool is_odd) {
  const double excess = 2.0 * magnitude - below - above;
  switch (mode) {
    case RoundMode::CAST_FLOOR: return is_negative;
    case RoundMode::CAST_CEIL: return !is_negative;
    case RoundMode::CAST_TRUNC: return false;
    case RoundMode::CAST_ODD: return !is_odd;
    case RoundMode::CAST_NONE:
    case RoundMode::CAST_RINT: return excess > 0 || (excess == 0 && is_odd);
    default: return excess >= 0;
  }
}

}  // namespace

const std::array<float, 256>& values_of(DType narrow) { return format_of(narrow).values; }

uint8_t encode(DType narrow, float value, RoundMode mode, bool saturates) {
  const Format& format = format_of(narrow);
  if (value != value) return saturates || format.nan < 0 ? 0 : format.nan;
  const float magnitude = std::abs(value), *const first = format.magnitudes.data();
  int at = std::max<int>(0, std::upper_bound(first, first + format.count, magnitude) - first - 1);
  if (magnitude > first[at] && at + 1 < format.count)
    at += rounds_away(mode, first[at], magnitude, first[at + 1], value < 0, (format.codes[at] & 1) != 0);
  const uint8_t code = format.codes[at - (saturates && format.codes[at] == format.overflow)];
  // Where NaN has the code of -0, there is no -0.
  return std::signbit(value) && (code | format.sign) != (format.nan == format.sign ? format.nan : -1)
             ? code | format.sign
             : code;
}

uint8_t encode_hybrid(float value, bool is_from_half, bool saturates) {
  const int exponent = std::isnormal(value) ? std::ilogb(value) : 0;
  if (std::abs(exponent) <= 3 || exponent < -23)
    return encode(DType::HiFloat8, value, RoundMode::CAST_ROUND, saturates);
  const auto bits = __builtin_bit_cast(uint32_t, value);
  // Below the smallest number, the leading 1 is dropped too.
  const int kept = std::abs(exponent) <= 7 ? 2 : std::abs(exponent) <= 15 ? 1 : exponent > -23 ? 0 : -1;
  const uint32_t dropped = (bits | 1 << 23) << (9 + kept);
  const uint32_t last_of_half = bits >> std::min(13 + std::max(-14 - exponent, 0), 23) & 1;
  const bool goes_up = is_from_half ? dropped >> 30 >= 2 * last_of_half + 1 : dropped >> 18 >= (bits & 0x3FFF);
  const float step = std::ldexp(1.0f, exponent - kept);
  const float rounded = (std::floor(std::abs(value) / step) + goes_up) * step;
  return encode(DType::HiFloat8, std::copysign(rounded, value), RoundMode::CAST_ROUND, saturates);
}

}  // namespace ascendc_sim
