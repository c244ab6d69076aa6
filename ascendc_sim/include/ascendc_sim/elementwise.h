// The API of the instructions in elementwise.def, with Duplicate.
#pragma once

#include "ascendc_sim/mask.h"

namespace ascendc_sim {

enum class Elementwise : uint8_t {
#define ASC_ELEMENTWISE(form, name, ...) name,
#include "ascendc_sim/elementwise.def"
#undef ASC_ELEMENTWISE
};

// Before Ascend 950, And and Or with a count take 32-bit tensors too, but still count 16-bit lanes.
template <Elementwise op, typename T>
using CountedLane = std::conditional_t<ASC_ARCHITECTURE != 3510 && (op == Elementwise::And || op == Elementwise::Or) &&
                                           kIsOneOf<T, int32_t, uint32_t>,
                                       uint16_t, T>;

// `b` is the second source tensor, the scalar or null, by the instruction's form.
void elementwise(Elementwise op, DType dtype, const Local& dst, const Local& a, const void* b, const Lanes& lanes,
                 Site site);
void duplicate(const Local& dst, const void* value, uint32_t element, const Lanes& lanes, Site site);

}  // namespace ascendc_sim

namespace AscendC {

#define ASC_COUNT_FORM(name, types, sources, second, sets_mask)                                        \
  template <ASC_UNPACK types>                                                                          \
  ASC_API void name(const LocalTensor<T>& dst, ASC_UNPACK sources, int32_t count, ASC_SITE) {          \
    using Lane = ascendc_sim::CountedLane<ascendc_sim::Elementwise::name, T>;                          \
    ASC_ACCEPTS(name, Lane);                                                                           \
    ASC_UNIT::elementwise(ascendc_sim::Elementwise::name, ascendc_sim::kDType<Lane>, dst, src, second, \
                          {sets_mask, count}, site);                                                   \
  }
#define ASC_MASK_FORM(name, types, sources, second, Params)                                              \
  template <ASC_UNPACK types>                                                                            \
  ASC_API void name(const LocalTensor<T>& dst, ASC_UNPACK sources, const ascendc_sim::LanesOrBits& mask, \
                    int32_t repeatTime, const Params& params, ASC_SITE) {                                \
    ASC_ACCEPTS(name, T);                                                                                \
    ASC_TAKES_MASK(name, T);                                                                             \
    ASC_UNIT::elementwise(ascendc_sim::Elementwise::name, ascendc_sim::kDType<T>, dst, src, second,      \
                          ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site);                \
  }

// Only the calls with a scalar have isSetMask in their count form.
#define ASC_TENSOR_FORMS(name, sources, second, Params)     \
  ASC_COUNT_FORM(name, (typename T), sources, second, true) \
  ASC_MASK_FORM(name, (typename T, bool isSetMask = true), sources, second, Params)
#define ASC_SCALAR_FORMS(name, types)                                                           \
  ASC_COUNT_FORM(name, types, (const LocalTensor<T>& src, const T& scalar), &scalar, isSetMask) \
  ASC_MASK_FORM(name, types, (const LocalTensor<T>& src, const T& scalar), &scalar, UnaryRepeatParams)

#define ASC_FORM_UNARY(name) ASC_TENSOR_FORMS(name, (const LocalTensor<T>& src), nullptr, UnaryRepeatParams)
#define ASC_FORM_BINARY(name) \
  ASC_TENSOR_FORMS(name, (const LocalTensor<T>& src, const LocalTensor<T>& src1), &src1, BinaryRepeatParams)
#define ASC_FORM_SCALAR(name)                                 \
  ASC_SCALAR_FORMS(name, (typename T, bool isSetMask = true)) \
  ASC_SCALAR_FORMS(name, (typename T, typename U, bool isSetMask = true, ascendc_sim::IfScalarOf<T, U> = true))

#define ASC_ELEMENTWISE(form, name, result) ASC_FORM_##form(name)
#include "ascendc_sim/elementwise.def"
#undef ASC_ELEMENTWISE

template <typename T>
ASC_API void Duplicate(const LocalTensor<T>& dst, const T& value, int32_t count, ASC_SITE) {
  ASC_ACCEPTS(Duplicate, T);
  ascendc_sim::duplicate(dst, &value, sizeof(T), {true, count / int32_t{ascendc_sim::kPerUnit<T>}}, site);
}

template <typename T, bool isSetMask = true>
ASC_API void Duplicate(const LocalTensor<T>& dst, const T& value, const ascendc_sim::LanesOrBits& mask,
                       int32_t repeatTime, uint16_t blockStride, uint8_t repeatStride, ASC_SITE) {
  ASC_ACCEPTS(Duplicate, T);
  ASC_TAKES_MASK(Duplicate, T);
  ascendc_sim::duplicate(dst, &value, sizeof(T), {isSetMask, repeatTime, &mask, {{blockStride, repeatStride}}}, site);
}

}  // namespace AscendC
