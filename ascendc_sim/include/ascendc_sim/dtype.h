// Element types, as the headers name them to the runtime.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascendc_sim/accepted_dtypes.h"
#include "ascendc_sim/float16.h"
#include "ascendc_sim/narrow_floats.h"
#include "ascendc_sim/releases.h"

// X(enumerator, C++ type)
// clang-format off
#define ASC_DTYPES(X) \
  X(Bool, bool) X(Int8, int8_t) X(UInt8, uint8_t) X(Int16, int16_t) X(UInt16, uint16_t) X(Int32, int32_t) \
  X(UInt32, uint32_t) X(Int64, int64_t) X(UInt64, uint64_t) X(Half, half) X(BFloat16, bfloat16_t) \
  X(Float, float) X(Double, double)
// clang-format on

namespace AscendC {

// A signed 4-bit integer. Tensors pack two into a byte, the first in the low bits.
struct int4b_t {
  uint8_t storage;
};

}  // namespace AscendC

#if ASC_HAS_CANN(900)
using AscendC::int4b_t;
#endif

namespace ascendc_sim {

using AscendC::int4b_t;

enum class DType : uint8_t {
#define ASC_ENUMERATOR(name, type) name,
  // clang-format off
  ASC_DTYPES(ASC_ENUMERATOR)
  Other,
  // No arithmetic is done on these in place, so they are not among ASC_DTYPES.
  Complex32, Complex64, Int4,
  ASC_NARROW_FLOATS(ASC_ENUMERATOR)
// clang-format on
#undef ASC_ENUMERATOR
};

template <typename T>
inline constexpr DType kDType = DType::Other;
#define ASC_SPECIALISATION(name, type) \
  template <>                          \
  inline constexpr DType kDType<type> = DType::name;
ASC_DTYPES(ASC_SPECIALISATION)
ASC_SPECIALISATION(Int4, int4b_t)
ASC_NARROW_FLOATS(ASC_SPECIALISATION)
#undef ASC_SPECIALISATION

template <typename T, typename... Accepted>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Accepted> || ...);

// The bytes that `count` elements take are count * sizeof(T) / kPerUnit<T>.
template <typename T>
inline constexpr uint32_t kPerUnit = kIsOneOf<T, int4b_t, fp4x2_e2m1_t, fp4x2_e1m2_t> ? 2 : 1;

constexpr bool is_narrow_float(DType dtype) { return dtype > DType::Int4; }
constexpr bool has_four_bits(DType dtype) { return dtype == DType::Int4 || dtype >= DType::Float4E2M1; }

}  // namespace ascendc_sim
