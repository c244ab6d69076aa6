// The API of the calls in functions.def.
#pragma once

#include "ascendc_sim/library/forms.h"

namespace ascendc_sim::library {

// A source of an elementwise call: a tensor, or one value for every element.
struct Source {
  Source() = default;
  template <typename T>
  ASC_API Source(const AscendC::LocalTensor<T>& typed) : tensor(typed) {}
  ASC_API Source(double scalar) : value(scalar) {}

  Tensor tensor;
  double value = 0;
};

void apply(Function function, Tensor dst, Source a, Source b, float parameter, uint32_t count, const Context& context);

}  // namespace ascendc_sim::library

namespace AscendC {

#define ASC_APPLY(name, a, b, parameter, count, scratch, ...)                                    \
  ascendc_sim::library::apply(ascendc_sim::library::Function::name, dst, a, b, parameter, count, \
                              {#name, scratch, site, __VA_ARGS__})

// With a count, and without one for the whole of `sized`.
#define ASC_COUNTED(SCRATCH, scratch, name, OPERANDS, a, b, parameter, sized)   \
  template <typename T, bool isReuseSource = false>                             \
  ASC_API void name(ASC_LIST OPERANDS, SCRATCH() uint32_t calCount, ASC_SITE) { \
    ASC_ACCEPTS(name, T);                                                       \
    ASC_APPLY(name, a, b, parameter, calCount, scratch, isReuseSource);         \
  }
#define ASC_WHOLE(SCRATCH, scratch, name, OPERANDS, a, b, parameter, sized)    \
  template <typename T, bool isReuseSource = false>                            \
  ASC_API void name(ASC_LIST OPERANDS, SCRATCH() ASC_SITE) {                   \
    ASC_ACCEPTS(name, T);                                                      \
    ASC_APPLY(name, a, b, parameter, sized.GetSize(), scratch, isReuseSource); \
  }
#define ASC_LIST(...) __VA_ARGS__
#define ASC_COUNTED_FORMS(...) ASC_BOTH_SCRATCH_FORMS(ASC_COUNTED, __VA_ARGS__)
#define ASC_FOUR_FORMS(...) ASC_COUNTED_FORMS(__VA_ARGS__) ASC_BOTH_SCRATCH_FORMS(ASC_WHOLE, __VA_ARGS__)
#define ASC_BORROWING_FORMS(...) \
  ASC_COUNTED(ASC_BORROWED_SCRATCH, nullptr, __VA_ARGS__) ASC_WHOLE(ASC_BORROWED_SCRATCH, nullptr, __VA_ARGS__)

#define ASC_GELU(SCRATCH, scratch, name)                                                                           \
  template <typename T, bool highPrecision = false, bool highPerformance = false>                                  \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, SCRATCH() uint32_t dataSize, ASC_SITE) { \
    ASC_ACCEPTS(name, T);                                                                                          \
    ASC_APPLY(name, src, {}, 0, dataSize, scratch);                                                                \
  }

#define ASC_CLAMP(SCRATCH, scratch, name)                                                                        \
  template <typename T, bool isReuseSource = false>                                                              \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, SCRATCH() T scalar, uint32_t calCount, \
                    ASC_SITE) {                                                                                  \
    ASC_ACCEPTS(name, T);                                                                                        \
    ASC_APPLY(name, src, {}, scalar, calCount, scratch);                                                         \
  }

#define ASC_FUNCTION_OWN(name)
#define ASC_FUNCTION_GELU(name) ASC_BOTH_SCRATCH_FORMS(ASC_GELU, name)
#define ASC_FUNCTION_CLAMP(name) ASC_BOTH_SCRATCH_FORMS(ASC_CLAMP, name)
#define ASC_ONE_SOURCE (const LocalTensor<T>& dst, const LocalTensor<T>& src), src, {}, 0, src
#define ASC_TWO_SOURCES \
  (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1), src0, src1, 0, src0
#define ASC_FUNCTION_UNARY(name) ASC_FOUR_FORMS(name, ASC_ONE_SOURCE)
#define ASC_FUNCTION_COUNT1(name) ASC_COUNTED_FORMS(name, ASC_ONE_SOURCE)
#define ASC_FUNCTION_NO_TMP(name) ASC_BORROWING_FORMS(name, ASC_ONE_SOURCE)
#define ASC_FUNCTION_BINARY(name) ASC_FOUR_FORMS(name, ASC_TWO_SOURCES)
#define ASC_FUNCTION_COUNT2(name) ASC_COUNTED_FORMS(name, ASC_TWO_SOURCES)
#define ASC_FUNCTION_POWER(name)                                                                                      \
  ASC_FUNCTION_BINARY(name)                                                                                           \
  ASC_FOUR_FORMS(name, (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const T& src1), src0, double(src1), 0, \
                 src0)                                                                                                \
  ASC_FOUR_FORMS(name, (const LocalTensor<T>& dst, const T& src0, const LocalTensor<T>& src1), double(src0), src1, 0, \
                 src1)

#define ASC_FUNCTION(form, name, ...) ASC_FUNCTION_##form(name)
#include "ascendc_sim/library/functions.def"
#undef ASC_FUNCTION

#define ASC_SWIGLU(form, SCRATCH, scratch, Source)                                                                    \
  form(SCRATCH, scratch, SwiGLU, (LocalTensor<T> & dst, Source & src0, Source & src1, const float& beta), src0, src1, \
       beta, src0)
ASC_SWIGLU(ASC_COUNTED, ASC_SHARED_SCRATCH, &sharedTmpBuffer, const LocalTensor<T>)
ASC_SWIGLU(ASC_COUNTED, ASC_BORROWED_SCRATCH, nullptr, const LocalTensor<T>)
ASC_SWIGLU(ASC_WHOLE, ASC_SHARED_SCRATCH, &sharedTmpBuffer, const LocalTensor<T>)
ASC_SWIGLU(ASC_WHOLE, ASC_BORROWED_SCRATCH, nullptr, LocalTensor<T>)

template <typename T, bool isReuseSource = false>
ASC_API void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t dataSize, ASC_SITE) {
  ASC_ACCEPTS(Silu, T);
  ASC_APPLY(Silu, src, {}, 0, dataSize, nullptr);
}

template <typename T, bool isReuseSource = false>
ASC_API void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t dataSize, T beta, ASC_SITE) {
  ASC_ACCEPTS(Swish, T);
  ASC_APPLY(Swish, src, {}, beta, dataSize, nullptr);
}

#define ASC_TAYLOR_EXP(SCRATCH, scratch, name)                                                                     \
  template <typename T, uint8_t taylorExpandLevel, bool isReuseSource = false>                                     \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, SCRATCH() uint32_t calCount, ASC_SITE) { \
    ASC_ACCEPTS_FOR(name, library, T);                                                                             \
    ascendc_sim::library::apply(ascendc_sim::library::Function::name, dst, src, {}, taylorExpandLevel, calCount,   \
                                {#name, scratch, site, isReuseSource && sizeof(T) == 4});                          \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_TAYLOR_EXP, Exp)

template <typename T, typename U, bool isReuseSource = false>
ASC_API void Axpy(const LocalTensor<T>& dst, const LocalTensor<U>& src, U scalarValue,
                  const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount, ASC_SITE) {
  ASC_ACCEPTS(Axpy, T);
  ASC_ACCEPTS_ONLY(Axpy, U, half, T);
  ASC_APPLY(Axpy, src, {}, scalarValue, calCount, &sharedTmpBuffer);
}

}  // namespace AscendC
