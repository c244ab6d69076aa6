// The API of the instructions in fused.def.
#pragma once

#include "ascendc_sim/mask.h"

namespace ascendc_sim {

enum class Fused : uint8_t {
#define ASC_FUSED(form, name, ...) name,
#include "ascendc_sim/fused.def"
#undef ASC_FUSED
};

template <Fused op>
using FusedMask = MaskParameter<uint64_t, op == Fused::MulAddDst>;

// `b` is the second source tensor or the scalar, by the instruction's form.
void fused(Fused op, const Local& dst, DType to, const Local& a, const void* b, DType from, const Lanes& lanes,
           Site site);

}  // namespace ascendc_sim

namespace AscendC {

#define ASC_ACCEPTS_FUSED(name, U)                                            \
  if constexpr (ascendc_sim::Fused::name == ascendc_sim::Fused::MulAddRelu) { \
    ASC_SINCE_9_0(T, MulAddRelu, FusedMulAddRelu);                            \
  }                                                                           \
  ASC_ACCEPTS_PAIR(name, T(U))
#define ASC_FUSED_FORMS(name, types, U, Second, Params)                                                         \
  template <ASC_UNPACK types>                                                                                   \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const Second& src1, int32_t count,   \
                    ASC_SITE) {                                                                                 \
    ASC_ACCEPTS_FUSED(name, U);                                                                                 \
    ASC_UNIT::fused(ascendc_sim::Fused::name, dst, ascendc_sim::kDType<T>, src0, &src1, ascendc_sim::kDType<U>, \
                    {true, count}, site);                                                                       \
  }                                                                                                             \
  template <ASC_UNPACK types, bool isSetMask = true>                                                            \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const Second& src1,                  \
                    const ascendc_sim::FusedMask<ascendc_sim::Fused::name>& mask, int32_t repeatTime,           \
                    const Params& params, ASC_SITE) {                                                           \
    ASC_TAKES_MASK(name, U);                                                                                    \
    ASC_ACCEPTS_FUSED(name, U);                                                                                 \
    ASC_UNIT::fused(ascendc_sim::Fused::name, dst, ascendc_sim::kDType<T>, src0, &src1, ascendc_sim::kDType<U>, \
                    ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site);                             \
  }
#define ASC_FUSED_SAME(name) ASC_FUSED_FORMS(name, (typename T), T, LocalTensor<T>, BinaryRepeatParams)
#define ASC_FUSED_MIXED(name) ASC_FUSED_FORMS(name, (typename T, typename U), U, LocalTensor<U>, BinaryRepeatParams)
#define ASC_FUSED_MIXED_SCALAR(name) ASC_FUSED_FORMS(name, (typename T, typename U), U, U, UnaryRepeatParams)

#define ASC_FUSED(form, name, reads_dst, result) ASC_FUSED_##form(name)
#include "ascendc_sim/fused.def"
#undef ASC_FUSED

}  // namespace AscendC
