// Functions that kernels have without any #include, under names that the C library uses too.
#pragma once

#include <type_traits>

// A build brings in only those that its kernels call. They are templates, so that they give way to the host's.
namespace ascendc_sim::built_ins {

template <typename T, std::enable_if_t<std::is_same_v<T, float>, int> = 0>
inline float sqrt(T value) {
  return __builtin_sqrtf(value);
}

template <typename T, std::enable_if_t<std::is_signed_v<T>, int> = 0>
constexpr T abs(T value) {
  return value < 0 ? -value : value == 0 ? T{} : value;
}

}  // namespace ascendc_sim::built_ins

#ifdef ASC_FRONT_END
using ascendc_sim::built_ins::abs;
using ascendc_sim::built_ins::sqrt;

// What a bare `printf` or `assert` is read as, until it is known which side calls it.
namespace ascendc_sim {

template <typename... Values>
int either_printf(Values...);

template <typename Condition, typename... Values>
constexpr void either_assert(const Condition&, Values...) {}

}  // namespace ascendc_sim
#endif
