// Each function is computed in double and rounded once. The device's may differ in the last bits.
#include "ascendc_sim/simt/maths.h"

#include <cmath>
#include <limits>

#include "instructions/narrow_floats.h"
#include "machine/finding.h"
#include "machine/launch.h"

namespace ascendc_sim::simt {
namespace {

constexpr double kPi = 3.14159265358979323846;
constexpr float kNaN = std::numeric_limits<float>::quiet_NaN(), kInfinity = std::numeric_limits<float>::infinity();

float flushed(float x) { return std::abs(x) < std::numeric_limits<float>::min() ? std::copysign(0.0f, x) : x; }

// It holds every 64-bit integer.
using Exact = long double;

Exact whole(Exact value, Rounding rounding) {
  switch (rounding) {
    case Rounding::rd: return std::floor(value);
    case Rounding::ru: return std::ceil(value);
    case Rounding::rna: return std::round(value);
    case Rounding::rz: return std::trunc(value);
    case Rounding::ro: {
      const Exact below = std::trunc(value);
      return below == value || std::fmod(below, 2) != 0 ? below : below + std::copysign(1, value);
    }
    default: return std::nearbyint(value);
  }
}

template <typename T>
uint64_t to_integer(Exact value, Rounding rounding) {
  const Exact least = std::numeric_limits<T>::min(), most = std::numeric_limits<T>::max();
  return bits_of(value != value ? T{0} : static_cast<T>(std::clamp(whole(value, rounding), least, most)));
}

double to_float(Exact value, int digits, int most_exponent, Rounding rounding, bool saturates) {
  const double largest = std::ldexp(2 - std::ldexp(1.0, 1 - digits), most_exponent);
  if (value != value) return saturates ? 0 : kNaN;
  if (value == 0 || (std::isinf(value) && !saturates)) return value;
  const int step = std::max(std::isinf(value) ? 0 : std::ilogb(value), 1 - most_exponent) + 1 - digits;
  const Exact rounded = std::ldexp(whole(std::ldexp(value, -step), rounding), step);
  if (std::abs(rounded) <= largest) return rounded;
  const bool turns_back =
      rounding == Rounding::rz || rounding == Rounding::ro || rounding == (value > 0 ? Rounding::rd : Rounding::ru);
  return std::copysign(saturates || turns_back ? largest : kInfinity, value);
}

Exact value_of(DType dtype, uint64_t bits) {
  if (is_narrow_float(dtype)) return decode(dtype, bits);
  switch (dtype) {
#define ASC_CASE(name, T) \
  case DType::name: return static_cast<std::conditional_t<std::is_class_v<T>, float, T>>(from_bits<T>(bits));
    ASC_DTYPES(ASC_CASE)
#undef ASC_CASE
    default: return 0;
  }
}

double sine_of_half_turns(double x) {
  const double reduced = std::remainder(x, 2);
  if (reduced == std::trunc(reduced)) return std::copysign(0.0, x);
  return std::sin(kPi * (std::abs(reduced) > 0.5 ? std::copysign(1, reduced) - reduced : reduced));
}

double cosine_of_half_turns(double x) { return sine_of_half_turns(0.5 - std::abs(std::remainder(x, 2))); }

double scaled_erfc(double x) {
  if (x < 20) return std::exp(x * x) * std::erfc(x);
  const double small = 1 / (2 * x * x);
  return (1 - small * (1 - 3 * small * (1 - 5 * small))) / (x * std::sqrt(kPi));
}

// Newton's method on the logarithm, which is concave, so it converges from any start.
double inverse_erfc(double y) {
  if (!(y > 0 && y < 2)) return y == 0 ? kInfinity : y == 2 ? -kInfinity : kNaN;
  if (y >= 1) return y == 1 ? 0 : -inverse_erfc(2 - y);
  double x = std::sqrt(-std::log(y));
  for (int step = 0; step < 8; ++step) x += std::log(std::erfc(x) / y) * scaled_erfc(x) * std::sqrt(kPi) / 2;
  return x;
}

double modified_bessel(int order, double x) {
  if (!(std::abs(x) < 200)) return order == 0 ? std::abs(x) * kInfinity : x * kInfinity;
  double term = order == 0 ? 1 : x / 2, sum = term;
  for (int k = 1; std::abs(term) > 1e-12 * std::abs(sum); ++k) sum += term *= x * x / (4.0 * k * (k + order));
  return sum;
}

float length_from(double squares, bool has_infinity, bool inverts) {
  const double length = has_infinity ? kInfinity : std::sqrt(squares);
  return inverts ? 1 / length : length;
}

}  // namespace

uint64_t convert(DType to, DType from, uint64_t bits, Rounding rounding, bool saturates, Site site) {
  if (rounding == Rounding::rh) {
    Finding("not-simulated.hybrid-rounding", site);
    stop_core(Stop::Exception);
  }
  const Exact value = to == from ? whole(value_of(from, bits), rounding) : value_of(from, bits);
  if (is_narrow_float(to)) return encode(to, value, static_cast<AscendC::RoundMode>(rounding), saturates);
  switch (to) {
    case DType::Float: return bits_of<float>(to_float(value, 24, 127, rounding, false));
    case DType::Half: return bits_of<half>(to_float(value, 11, 15, rounding, saturates));
    case DType::BFloat16: return bits_of<bfloat16_t>(to_float(value, 8, 127, rounding, saturates));
    case DType::Int8: return to_integer<int8_t>(value, rounding);
    case DType::UInt8: return to_integer<uint8_t>(value, rounding);
    case DType::Int16: return to_integer<int16_t>(value, rounding);
    case DType::UInt16: return to_integer<uint16_t>(value, rounding);
    case DType::Int32: return to_integer<int32_t>(value, rounding);
    case DType::UInt32: return to_integer<uint32_t>(value, rounding);
    case DType::Int64: return to_integer<int64_t>(value, rounding);
    default: return to_integer<uint64_t>(value, rounding);
  }
}

namespace maths {

float rsqrtf(float x) { return 1 / std::sqrt(double{x}); }
float rcbrtf(float x) { return 1 / std::cbrt(double{x}); }
float sinpif(float x) { return sine_of_half_turns(x); }
float cospif(float x) { return cosine_of_half_turns(x); }
float tanpif(float x) { return sine_of_half_turns(x) / cosine_of_half_turns(x); }
float erfinvf(float x) {
  return std::abs(x) < 1e-4f ? x * std::sqrt(kPi) / 2 : std::copysign(inverse_erfc(1.0 - std::abs(x)), x);
}
float erfcinvf(float x) { return inverse_erfc(x); }
float erfcxf(float x) { return scaled_erfc(x); }
float normcdff(float x) { return std::erfc(-x / std::sqrt(2.0)) / 2; }
float normcdfinvf(float x) { return 0 - std::sqrt(2.0) * inverse_erfc(2.0 * x); }
float cyl_bessel_i0f(float x) { return modified_bessel(0, x); }
float cyl_bessel_i1f(float x) { return modified_bessel(1, x); }

float expf(float x) { return flushed(std::exp(x)); }
float exp2f(float x) { return flushed(std::exp2(x)); }
float exp10f(float x) { return flushed(std::pow(10.0, x)); }
float sqrtf(float x) { return std::sqrt(flushed(x)); }
float powf(float x, float y) { return flushed(std::pow(flushed(x), flushed(y))); }
float fdividef(float x, float y) { return flushed(flushed(x) / flushed(y)); }

int64_t lrintf(float x) { return to_integer<int64_t>(x, Rounding::rn); }
int64_t llrintf(float x) { return lrintf(x); }
int64_t lroundf(float x) { return to_integer<int64_t>(x, Rounding::rna); }
int64_t llroundf(float x) { return lroundf(x); }
int ilogbf(float x) { return x == 0 || x != x ? INT32_MIN : std::ilogb(x); }
float jnf(int n, float x) { return n < 0 ? kNaN : ::jn(n, x); }
float ynf(int n, float x) { return n < 0 ? kNaN : ::yn(n, x); }

void sincosf(float x, float* s, float* c, Site site) {
  stored("sincosf", Way::Plain, s, std::sin(x), site);
  stored("sincosf", Way::Plain, c, std::cos(x), site);
}

void sincospif(float x, float* s, float* c, Site site) {
  stored("sincospif", Way::Plain, s, sinpif(x), site);
  stored("sincospif", Way::Plain, c, cospif(x), site);
}

float modff(float x, float* n, Site site) {
  float whole_part;
  const float fraction = std::modf(x, &whole_part);
  stored("modff", Way::Plain, n, whole_part, site);
  return fraction;
}

float frexpf(float x, int* exp, Site site) {
  int exponent = 0;
  const float fraction = std::frexp(x, &exponent);
  stored("frexpf", Way::Plain, exp, exponent, site);
  return fraction;
}

float remquof(float x, float y, int* quo, Site site) {
  const float rest = std::remainder(x, y);
  stored("remquof", Way::Plain, quo, from_bits<int>(to_integer<int>((Exact{x} - rest) / y, Rounding::rn)), site);
  return rest;
}

float norm(float a, float b, float c, float d, bool inverts) {
  const bool has_infinity = std::isinf(a) || std::isinf(b) || std::isinf(c) || std::isinf(d);
  return length_from(double{a} * a + double{b} * b + double{c} * c + double{d} * d, has_infinity, inverts);
}

float norm(int n, const float* a, bool inverts, Site site) {
  double squares = 0;
  bool has_infinity = false;
  for (int i = 0; i < std::max(n, 1); ++i) {
    const double each = loaded<float>(inverts ? "rnormf" : "normf", Way::Plain, a + i, site);
    squares += each * each;
    has_infinity |= std::isinf(each);
  }
  return length_from(squares, has_infinity, inverts);
}

float extreme(float x, float y, bool is_max, bool keeps_nan) {
  if (x != x || y != y) return (x != x) == keeps_nan ? x : y;
  return (x < y || (x == y && std::signbit(x))) == is_max ? y : x;
}

// The product is exact. An inexact sum is made odd, which the next rounding takes as "a little more or less".
double fused(float x, float y, float z) {
  const double product = double{x} * y, sum = product + z;
  const double part = sum - product, lost = (product - (sum - part)) + (z - part);
  if (!std::isfinite(sum) || lost == 0 || (bits_of(sum) & 1) != 0) return sum;
  return std::nextafter(sum, lost * kInfinity);
}

uint64_t high_product(uint64_t x, uint64_t y, bool is_signed) {
  const uint64_t high = static_cast<__uint128_t>(x) * y >> 64;
  return is_signed ? high - (x >> 63) * y - (y >> 63) * x : high;
}

uint64_t reversed(uint64_t x, int bits) {
  uint64_t result = 0;
  for (int bit = 0; bit < bits; ++bit) result = result << 1 | (x >> bit & 1);
  return result;
}

uint32_t permuted(uint32_t x, uint32_t y, uint32_t selector) {
  const uint64_t both = uint64_t{y} << 32 | x;
  uint32_t result = 0;
  for (int byte = 0; byte < 4; ++byte) result |= (both >> 8 * (selector >> 4 * byte & 7) & 0xFF) << 8 * byte;
  return result;
}

}  // namespace maths
}  // namespace ascendc_sim::simt
