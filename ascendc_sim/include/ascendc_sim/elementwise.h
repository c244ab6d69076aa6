// The API of the instructions in elementwise.def, with Duplicate.
#pragma once

#include "ascendc_sim/mask.h"

namespace ascendc_sim {

enum class Elementwise : uint8_t {
#define ASC_ELEMENTWISE(form, name, ...) name,
#include "ascendc_sim/elementwise.def"
#undef ASC_ELEMENTWISE
};

// `b` is the second source tensor, the scalar or null, by the instruction's form.
void elementwise(Elementwise op, DType dtype, const Local& dst, const Local& a, const void* b, const Lanes& lanes,
                 Site site);
void duplicate(const Local& dst, const void* value, uint32_t element, const Lanes& lanes, Site site);

}  // namespace ascendc_sim

namespace AscendC {

#define ASC_COUNT_AND_MASK_FORMS(name, sources, second, Params)                                                       \
  template <typename T, bool isSetMask = true>                                                                        \
  ASC_API void name(const LocalTensor<T>& dst, ASC_UNPACK sources, int32_t count, ASC_SITE) {                         \
    ASC_ACCEPTS(name, T);                                                                                             \
    ascendc_sim::elementwise(ascendc_sim::Elementwise::name, ascendc_sim::kDType<T>, dst, src, second,                \
                             {isSetMask, count}, site);                                                               \
  }                                                                                                                   \
  template <typename T, bool isSetMask = true>                                                                        \
  ASC_API void name(const LocalTensor<T>& dst, ASC_UNPACK sources, const ascendc_sim::Mask& mask, int32_t repeatTime, \
                    const Params& params, ASC_SITE) {                                                                 \
    ASC_ACCEPTS(name, T);                                                                                             \
    ascendc_sim::elementwise(ascendc_sim::Elementwise::name, ascendc_sim::kDType<T>, dst, src, second,                \
                             ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site);                          \
  }

#define ASC_FORM_UNARY(name) ASC_COUNT_AND_MASK_FORMS(name, (const LocalTensor<T>& src), nullptr, UnaryRepeatParams)
#define ASC_FORM_SCALAR(name) \
  ASC_COUNT_AND_MASK_FORMS(name, (const LocalTensor<T>& src, const T& scalar), &scalar, UnaryRepeatParams)
#define ASC_FORM_BINARY(name) \
  ASC_COUNT_AND_MASK_FORMS(name, (const LocalTensor<T>& src, const LocalTensor<T>& src1), &src1, BinaryRepeatParams)

#define ASC_ELEMENTWISE(form, name, result) ASC_FORM_##form(name)
#include "ascendc_sim/elementwise.def"
#undef ASC_ELEMENTWISE

// With a count, And and Or take 32-bit tensors too, but still count 16-bit lanes.
#define ASC_ON_HALVES(name, T)                                                                                        \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int32_t count, \
                    ASC_SITE) {                                                                                       \
    ascendc_sim::elementwise(ascendc_sim::Elementwise::name, ascendc_sim::DType::UInt16, dst, src0, &src1,            \
                             {true, count}, site);                                                                    \
  }
ASC_ON_HALVES(And, int32_t)
ASC_ON_HALVES(And, uint32_t)
ASC_ON_HALVES(Or, int32_t)
ASC_ON_HALVES(Or, uint32_t)
#undef ASC_ON_HALVES

template <typename T, bool isSetMask = true>
ASC_API void Duplicate(const LocalTensor<T>& dst, const T& value, int32_t count, ASC_SITE) {
  ASC_ACCEPTS(Duplicate, T);
  ascendc_sim::duplicate(dst, &value, sizeof(T), {isSetMask, count}, site);
}

template <typename T, bool isSetMask = true>
ASC_API void Duplicate(const LocalTensor<T>& dst, const T& value, const ascendc_sim::Mask& mask, int32_t repeatTime,
                       uint16_t blockStride, uint8_t repeatStride, ASC_SITE) {
  ASC_ACCEPTS(Duplicate, T);
  ascendc_sim::duplicate(dst, &value, sizeof(T), {isSetMask, repeatTime, &mask, {{blockStride, repeatStride}}}, site);
}

}  // namespace AscendC
