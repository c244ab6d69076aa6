// Bit counting, and the part of the standard library that kernels have as AscendC::Std.
#pragma once

#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

namespace AscendC {

template <int countValue>
constexpr int64_t GetBitCount(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "ascendc:unsupported.bit-value");
  return __builtin_popcountll(countValue == 1 ? valueIn : ~valueIn);
}

template <int countValue>
constexpr int64_t GetSFFValue(uint64_t valueIn) {
  static_assert(countValue == 0 || countValue == 1, "ascendc:unsupported.bit-value");
  return __builtin_ffsll(countValue == 1 ? valueIn : ~valueIn) - 1;
}

constexpr int64_t CountLeadingZero(uint64_t valueIn) { return valueIn == 0 ? 64 : __builtin_clzll(valueIn); }

constexpr int64_t CountBitsCntSameAsSignBit(int64_t valueIn) {
  return valueIn == 0 || valueIn == -1 ? -1 : CountLeadingZero(valueIn < 0 ? ~valueIn : valueIn) - 1;
}

constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }

// The names before CANN 9.

template <int countValue>
constexpr int64_t ScalarGetCountOfValue(uint64_t valueIn) {
  return GetBitCount<countValue>(valueIn);
}

template <int countValue>
constexpr int64_t ScalarGetSFFValue(uint64_t valueIn) {
  return GetSFFValue<countValue>(valueIn);
}

constexpr int64_t ScalarCountLeadingZero(uint64_t valueIn) { return CountLeadingZero(valueIn); }

template <typename T, typename U>
using IsSameType = std::is_same<T, U>;

template <bool condition, typename T, typename U>
using Conditional = std::conditional<condition, T, U>;

template <typename T, typename... Accepted>
constexpr bool SupportType() {
  return (std::is_same_v<T, Accepted> || ...);
}

namespace Std {

#define ASC_TYPE_TRAIT(name) using std::name, std::name##_t;
#define ASC_VALUE_TRAIT(name) using std::name, std::name##_v;
// clang-format off
ASC_TYPE_TRAIT(add_const) ASC_TYPE_TRAIT(add_cv) ASC_TYPE_TRAIT(add_lvalue_reference) ASC_TYPE_TRAIT(add_pointer)
ASC_TYPE_TRAIT(add_rvalue_reference) ASC_TYPE_TRAIT(add_volatile) ASC_TYPE_TRAIT(conditional) ASC_TYPE_TRAIT(decay)
ASC_TYPE_TRAIT(enable_if) ASC_TYPE_TRAIT(remove_const) ASC_TYPE_TRAIT(remove_cv) ASC_TYPE_TRAIT(remove_pointer)
ASC_TYPE_TRAIT(remove_reference) ASC_TYPE_TRAIT(remove_volatile) ASC_TYPE_TRAIT(tuple_element)
ASC_VALUE_TRAIT(is_array) ASC_VALUE_TRAIT(is_base_of) ASC_VALUE_TRAIT(is_const) ASC_VALUE_TRAIT(is_convertible)
ASC_VALUE_TRAIT(is_floating_point) ASC_VALUE_TRAIT(is_integral) ASC_VALUE_TRAIT(is_pointer)
ASC_VALUE_TRAIT(is_reference) ASC_VALUE_TRAIT(is_same) ASC_VALUE_TRAIT(is_void) ASC_VALUE_TRAIT(tuple_size)
#undef ASC_VALUE_TRAIT
#undef ASC_TYPE_TRAIT

using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
// clang-format on
using std::declval, std::forward, std::move;
using std::forward_as_tuple, std::get, std::make_tuple, std::tie, std::tuple;
using std::index_sequence, std::integer_sequence, std::make_index_sequence, std::make_integer_sequence;

template <size_t value>
using Int = integral_constant<size_t, value>;

template <typename>
inline constexpr bool always_false_v = false;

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

}  // namespace Std
}  // namespace AscendC
