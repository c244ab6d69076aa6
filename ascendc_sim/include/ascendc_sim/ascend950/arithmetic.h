// The vector calls that only Ascend 950 has, and its forms of the others with a precision.
#pragma once

#include "ascendc_sim/ascend950/operations.h"
#include "ascendc_sim/ascend950/precision.h"
#include "ascendc_sim/cast.h"

#define ASC_SRC const LocalTensor<T>& src
#define ASC_SRC_0_1 const LocalTensor<T>&src0, const LocalTensor<T>&src1

namespace AscendC {

#define ASC_WITH_PRECISION(name, SOURCES, sources, Params)                                                        \
  template <typename T, const name##Config& config>                                                               \
  ASC_API void name(const LocalTensor<T>& dst, SOURCES, int32_t count, ASC_SITE) {                                \
    ASC_ACCEPTS(name, T);                                                                                         \
    ASC_COMPUTE(name, name, sources, {true, count}, site, {ASC_UNIT::flushes_subnormals(config.algo)});           \
  }                                                                                                               \
  template <typename T, bool isSetMask, const name##Config& config>                                               \
  ASC_API void name(const LocalTensor<T>& dst, SOURCES, const ascendc_sim::LanesOrBits& mask, int32_t repeatTime, \
                    const Params& params, ASC_SITE) {                                                             \
    ASC_ACCEPTS(name, T);                                                                                         \
    ASC_TAKES_MASK(name, T);                                                                                      \
    ASC_COMPUTE(name, name, sources, ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site,               \
                {ASC_UNIT::flushes_subnormals(config.algo)});                                                     \
  }
ASC_WITH_PRECISION(Exp, ASC_SRC, (ASC_SOURCE(T, src)), UnaryRepeatParams)
ASC_WITH_PRECISION(Ln, ASC_SRC, (ASC_SOURCE(T, src)), UnaryRepeatParams)
ASC_WITH_PRECISION(Reciprocal, ASC_SRC, (ASC_SOURCE(T, src)), UnaryRepeatParams)
ASC_WITH_PRECISION(Sqrt, ASC_SRC, (ASC_SOURCE(T, src)), UnaryRepeatParams)
ASC_WITH_PRECISION(Rsqrt, ASC_SRC, (ASC_SOURCE(T, src)), UnaryRepeatParams)
ASC_WITH_PRECISION(Div, ASC_SRC_0_1, (ASC_SOURCE(T, src0), ASC_SOURCE(T, src1)), BinaryRepeatParams)
#undef ASC_WITH_PRECISION

template <typename T>
ASC_API void Neg(const LocalTensor<T>& dst, ASC_SRC, uint32_t count, ASC_SITE) {
  ASC_ACCEPTS(Neg, T);
  ASC_COMPUTE(Neg, Neg, (ASC_SOURCE(T, src)), {true, count}, site);
}

template <typename T>
ASC_API void Abs(const LocalTensor<T>& dst, const LocalTensor<Complex<T>>& src, int32_t count, ASC_SITE) {
  ASC_COMPUTE(Abs, Abs, (ASC_SOURCE(Complex<T>, src)), {true, count}, site);
}

template <typename T, RoundMode roundMode>
ASC_API void Truncate(const LocalTensor<T>& dst, ASC_SRC, uint32_t count, ASC_SITE) {
  ASC_ACCEPTS(Truncate, T);
  static_assert(roundMode >= RoundMode::CAST_RINT && roundMode <= RoundMode::CAST_TRUNC,
                "ascendc:unsupported.truncate-mode");
  constexpr auto kRounding =
      ASC_UNIT::Operation(int(ASC_UNIT::Operation::Rint) + int(roundMode) - int(RoundMode::CAST_RINT));
  ASC_UNIT::compute("Truncate", {{kRounding, dst}}, {ASC_SOURCE(T, src)}, {true, count}, site);
}

#define ASC_OF_TWO(name, operation)                                                                \
  template <typename T>                                                                            \
  ASC_API void name(const LocalTensor<T>& dst, ASC_SRC_0_1, uint32_t count, ASC_SITE) {            \
    ASC_ACCEPTS(operation, T);                                                                     \
    ASC_COMPUTE(name, operation, (ASC_SOURCE(T, src0), ASC_SOURCE(T, src1)), {true, count}, site); \
  }
ASC_OF_TWO(Prelu, Prelu)
ASC_OF_TWO(AbsSub, AbsSub)
ASC_OF_TWO(FusedAbsSub, AbsSub)
#undef ASC_OF_TWO

#define ASC_EXP_SUB(name)                                                                                              \
  template <typename T, typename U>                                                                                    \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1, uint32_t count, \
                    ASC_SITE) {                                                                                        \
    ASC_ACCEPTS_PAIR(ExpSub, T(U));                                                                                    \
    ASC_COMPUTE(name, ExpSub, (ASC_SOURCE(U, src0), ASC_SOURCE(U, src1)), {true, count}, site);                        \
  }
ASC_EXP_SUB(ExpSub)
ASC_EXP_SUB(FusedExpSub)
#undef ASC_EXP_SUB

#define ASC_SHIFT_BY_TENSOR(name)                                                                                     \
  template <typename T, typename U>                                                                                   \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1, int32_t count, \
                    ASC_SITE) {                                                                                       \
    ASC_ACCEPTS(name, T);                                                                                             \
    static_assert(std::is_integral_v<U> && std::is_signed_v<U> && sizeof(U) == sizeof(T),                             \
                  "ascendc:unsupported.shift-amounts");                                                               \
    ASC_COMPUTE(name, name, (ASC_SOURCE(T, src0), ASC_SOURCE(U, src1)), {true, count}, site);                         \
  }
ASC_SHIFT_BY_TENSOR(ShiftLeft)
ASC_SHIFT_BY_TENSOR(ShiftRight)
#undef ASC_SHIFT_BY_TENSOR

template <typename T>
ASC_API void Mull(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, ASC_SRC_0_1, uint32_t count, ASC_SITE) {
  ASC_ACCEPTS(Mull, T);
  ASC_UNIT::compute("Mull", {{ASC_UNIT::Operation::Mul, dst0}, {ASC_UNIT::Operation::MulHigh, dst1}},
                    {ASC_SOURCE(T, src0), ASC_SOURCE(T, src1)}, {true, count}, site);
}

template <typename T>
ASC_API void Duplicate(const LocalTensor<T>& dst, ASC_SRC, int32_t count, ASC_SITE) {
  ASC_ACCEPTS(Duplicate, T);
  ASC_COMPUTE(Duplicate, Copy, (ASC_UNIT::source<T, true>("src", src)),
              {true, count / int32_t{ascendc_sim::kPerUnit<T>}}, site);
}

template <typename T, bool isSetMask = true>
ASC_API void Copy(const LocalTensor<T>& dst, ASC_SRC, uint32_t count, ASC_SITE) {
  ASC_ACCEPTS(Copy, T);
  ASC_COMPUTE(Copy, Copy, (ASC_SOURCE(T, src)), {true, count / ascendc_sim::kPerUnit<T>}, site);
}

template <typename T>
ASC_API void Interleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, ASC_SRC_0_1, int32_t count, ASC_SITE) {
  ASC_ACCEPTS(Interleave, T);
  ASC_UNIT::interleave(dst0, dst1, src0, src1, count, site);
}

template <typename T>
ASC_API void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, ASC_SRC_0_1, int32_t count,
                          ASC_SITE) {
  ASC_ACCEPTS(DeInterleave, T);
  ASC_UNIT::deinterleave(dst0, dst1, src0, &src1, count, site);
}

template <typename T>
ASC_API void DeInterleave(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, ASC_SRC, int32_t srcCount, ASC_SITE) {
  ASC_ACCEPTS(DeInterleave, T);
  ASC_UNIT::deinterleave(dst0, dst1, src, nullptr, srcCount, site);
}

}  // namespace AscendC
