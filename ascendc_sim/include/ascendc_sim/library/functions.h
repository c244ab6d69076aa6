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

#define ASC_APPLY(name, a, b, parameter, count, scratch) \
  ascendc_sim::library::apply(ascendc_sim::library::Function::name, dst, a, b, parameter, count, {#name, scratch, site})

// With a count, and without one for the whole of `sized`.
#define ASC_COUNTED_OR_WHOLE(SCRATCH, scratch, name, SOURCES, a, b, parameter, sized)                     \
  template <typename T, bool isReuseSource = false>                                                       \
  ASC_API void name(const LocalTensor<T>& dst, ASC_LIST SOURCES, SCRATCH() uint32_t calCount, ASC_SITE) { \
    ASC_ACCEPTS(name, T);                                                                                 \
    ASC_APPLY(name, a, b, parameter, calCount, scratch);                                                  \
  }                                                                                                       \
  template <typename T, bool isReuseSource = false>                                                       \
  ASC_API void name(const LocalTensor<T>& dst, ASC_LIST SOURCES, SCRATCH() ASC_SITE) {                    \
    ASC_ACCEPTS(name, T);                                                                                 \
    ASC_APPLY(name, a, b, parameter, sized.GetSize(), scratch);                                           \
  }
#define ASC_LIST(...) __VA_ARGS__
#define ASC_FOUR_FORMS(...) ASC_BOTH_SCRATCH_FORMS(ASC_COUNTED_OR_WHOLE, __VA_ARGS__)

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
#define ASC_FUNCTION_UNARY(name) ASC_FOUR_FORMS(name, (const LocalTensor<T>& src), src, {}, 0, src)
#define ASC_FUNCTION_BINARY(name) \
  ASC_FOUR_FORMS(name, (const LocalTensor<T>& src0, const LocalTensor<T>& src1), src0, src1, 0, src0)
#define ASC_FUNCTION_POWER(name)                                                                 \
  ASC_FUNCTION_BINARY(name)                                                                      \
  ASC_FOUR_FORMS(name, (const LocalTensor<T>& src0, const T& src1), src0, double(src1), 0, src0) \
  ASC_FOUR_FORMS(name, (const T& src0, const LocalTensor<T>& src1), double(src0), src1, 0, src1)

#define ASC_FUNCTION(form, name, helpers, in_place, steps, cycles, scratch, widens, result) ASC_FUNCTION_##form(name)
#include "ascendc_sim/library/functions.def"
#undef ASC_FUNCTION

ASC_FOUR_FORMS(SwiGLU, (const LocalTensor<T>& src0, const LocalTensor<T>& src1, const float& beta), src0, src1, beta,
               src0)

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

// A bool in second place belongs to the basic Exp.
#define ASC_TAYLOR_EXP(SCRATCH, scratch, name)                                                                     \
  template <typename T, auto taylorExpandLevel, bool isReuseSource = false,                                        \
            std::enable_if_t<!std::is_same_v<decltype(taylorExpandLevel), bool>, int> = 0>                         \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, SCRATCH() uint32_t calCount, ASC_SITE) { \
    ASC_ACCEPTS_FOR(name, library, T);                                                                             \
    ascendc_sim::library::apply(ascendc_sim::library::Function::name, dst, src, {}, uint8_t{taylorExpandLevel},    \
                                calCount, {#name, scratch, site, isReuseSource && sizeof(T) == 4});                \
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
