// Bit counting, and the part of the standard library that kernels have as AscendC::Std.
#pragma once

#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ascendc_sim/releases.h"
#include "ascendc_sim/site.h"

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

namespace AscendC {

template <int countValue>
ASC_API int64_t ScalarGetCountOfValue(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "ascendc:unsupported.bit-value");
  return __builtin_popcountll(countValue == 1 ? valueIn : ~valueIn);
}

template <int countValue>
ASC_API int64_t ScalarGetSFFValue(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "ascendc:unsupported.bit-value");
  return __builtin_ffsll(countValue == 1 ? valueIn : ~valueIn) - 1;
}

ASC_API int64_t ScalarCountLeadingZero(uint64_t valueIn) { return valueIn == 0 ? 64 : __builtin_clzll(valueIn); }

ASC_API int64_t CountBitsCntSameAsSignBit(int64_t valueIn) {
  return valueIn == 0 || valueIn == -1 ? -1 : ScalarCountLeadingZero(valueIn < 0 ? ~valueIn : valueIn) - 1;
}

template <int countValue>
ASC_API int64_t GetBitCount(uint64_t valueIn) {
  ASC_SINCE_9_0(ascendc_sim::Constant<countValue>, GetBitCount, ScalarGetCountOfValue);
  return ScalarGetCountOfValue<countValue>(valueIn);
}

template <int countValue>
ASC_API int64_t GetSFFValue(uint64_t valueIn) {
  ASC_SINCE_9_0(ascendc_sim::Constant<countValue>, GetSFFValue, ScalarGetSFFValue);
  return ScalarGetSFFValue<countValue>(valueIn);
}

template <typename Used = void>
ASC_API int64_t CountLeadingZero(uint64_t valueIn) {
  ASC_SINCE_9_0(Used, CountLeadingZero, ScalarCountLeadingZero);
  return ScalarCountLeadingZero(valueIn);
}

ASC_API uint32_t Ceil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }

using TrueType = std::true_type;
using FalseType = std::false_type;

template <typename T, typename U>
using IsSameType = std::is_same<T, U>;

template <bool condition, typename T, typename U>
using Conditional = std::conditional<condition, T, U>;

template <typename T, typename First, typename... Others>
constexpr bool SupportType() {
  return (std::is_same_v<T, First> || ... || std::is_same_v<T, Others>);
}

namespace Std {

#define ASC_TYPE_TRAIT(name) using std::name, std::name##_t;
#define ASC_VALUE_TRAIT(name) using std::name, std::name##_v;
// clang-format off
ASC_TYPE_TRAIT(add_const) ASC_TYPE_TRAIT(add_cv) ASC_TYPE_TRAIT(add_lvalue_reference) ASC_TYPE_TRAIT(add_pointer)
ASC_TYPE_TRAIT(add_rvalue_reference) ASC_TYPE_TRAIT(add_volatile) ASC_TYPE_TRAIT(conditional) ASC_TYPE_TRAIT(decay)
ASC_TYPE_TRAIT(enable_if) ASC_TYPE_TRAIT(remove_const) ASC_TYPE_TRAIT(remove_cv) ASC_TYPE_TRAIT(remove_pointer)
ASC_TYPE_TRAIT(remove_reference) ASC_TYPE_TRAIT(remove_volatile) 
ASC_VALUE_TRAIT(is_array) ASC_VALUE_TRAIT(is_base_of) ASC_VALUE_TRAIT(is_const) ASC_VALUE_TRAIT(is_convertible)
ASC_VALUE_TRAIT(is_floating_point) ASC_VALUE_TRAIT(is_integral) ASC_VALUE_TRAIT(is_pointer)
ASC_VALUE_TRAIT(is_reference) ASC_VALUE_TRAIT(is_same) ASC_VALUE_TRAIT(is_void) ASC_VALUE_TRAIT(tuple_size)
#undef ASC_VALUE_TRAIT
#undef ASC_TYPE_TRAIT

using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
// clang-format on
using std::declval, std::forward, std::move;
using std::forward_as_tuple, std::get, std::make_tuple, std::ignore, std::tie, std::tuple, std::tuple_element;
using std::index_sequence, std::make_index_sequence;

template <size_t value>
using Int = integral_constant<size_t, value>;

template <typename T>
using remove_cvref_t = remove_cv_t<remove_reference_t<T>>;

template <typename>
inline constexpr bool is_tuple_v = false;
template <typename... Members>
inline constexpr bool is_tuple_v<tuple<Members...>> = true;

template <typename T, typename U>
constexpr T min(const T& a, const U& b) {
  static_assert(is_same_v<T, U>, "ascendc:unsupported.mixed-min-max");
  return b < a ? b : a;
}

template <typename T, typename U>
constexpr T max(const T& a, const U& b) {
  static_assert(is_same_v<T, U>, "ascendc:unsupported.mixed-min-max");
  return a < b ? b : a;
}

template <typename T>
ASC_API T abs(T value) {
  ASC_NEW_IN_9_1(T, Std::abs);
  return value < 0 ? -value : value + 0;  // the sum turns -0.0 into 0.0
}

template <typename T, typename U>
constexpr auto ceil_division(const T& a, const U& b) {
  ASC_SINCE_9_1(T, Std::ceil_division, DivCeil);
  return (a + b - 1) / b;
}

template <typename T, typename U>
constexpr auto ceil_align(const T& a, const U& b) {
  ASC_SINCE_9_1(T, Std::ceil_align, AlignUp);
  return (a + b - 1) / b * b;
}

}  // namespace Std
}  // namespace AscendC
