// Shifts by a scalar number of bits.
#pragma once

#include "ascendc_sim/mask.h"

namespace ascendc_sim {

enum class Shift : uint8_t { Left, Right, RightRounded };

void shift(Shift direction, DType dtype, const Local& dst, const Local& src, int64_t bits, const Lanes& lanes,
           Site site);

}  // namespace ascendc_sim

namespace AscendC {

#define ASC_SHIFT(name, direction, ...) \
  ASC_ACCEPTS(name, T);                 \
  ASC_UNIT::shift(direction, ascendc_sim::kDType<T>, dst, src, scalarValue, __VA_ARGS__, site)

#define ASC_SHIFTS(...)                                                                                              \
  template <__VA_ARGS__>                                                                                             \
  ASC_API void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, int32_t count,  \
                         ASC_SITE) {                                                                                 \
    ASC_SHIFT(ShiftLeft, ascendc_sim::Shift::Left, {isSetMask, count});                                              \
  }                                                                                                                  \
  template <__VA_ARGS__>                                                                                             \
  ASC_API void ShiftLeft(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue,                 \
                         const ascendc_sim::LanesOrBits& mask, int32_t repeatTime, const UnaryRepeatParams& params,  \
                         ASC_SITE) {                                                                                 \
    ASC_TAKES_MASK(ShiftLeft, T);                                                                                    \
    ASC_SHIFT(ShiftLeft, ascendc_sim::Shift::Left, ascendc_sim::lanes(isSetMask, mask, repeatTime, params));         \
  }                                                                                                                  \
  template <__VA_ARGS__>                                                                                             \
  ASC_API void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue, int32_t count, \
                          ASC_SITE) {                                                                                \
    ASC_SHIFT(ShiftRight, ascendc_sim::Shift::Right, {isSetMask, count});                                            \
  }
#define ASC_ROUNDING_SHIFT(rounds, ...)                                                                              \
  template <__VA_ARGS__>                                                                                             \
  ASC_API void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, const T& scalarValue,                \
                          const ascendc_sim::LanesOrBits& mask, int32_t repeatTime, const UnaryRepeatParams& params, \
                          rounds, ASC_SITE) {                                                                        \
    ASC_TAKES_MASK(ShiftRight, T);                                                                                   \
    ASC_SHIFT(ShiftRight, roundEn ? ascendc_sim::Shift::RightRounded : ascendc_sim::Shift::Right,                    \
              ascendc_sim::lanes(isSetMask, mask, repeatTime, params));                                              \
  }
ASC_SHIFTS(typename T, bool isSetMask = true)
ASC_SHIFTS(typename T, typename U, bool isSetMask = true, ascendc_sim::IfScalarOf<T, U> = true)
ASC_ROUNDING_SHIFT(bool roundEn = false, typename T, bool isSetMask = true)
ASC_ROUNDING_SHIFT(bool roundEn, typename T, typename U, bool isSetMask = true, ascendc_sim::IfScalarOf<T, U> = true)
#undef ASC_ROUNDING_SHIFT
#undef ASC_SHIFTS
#undef ASC_SHIFT

}  // namespace AscendC
