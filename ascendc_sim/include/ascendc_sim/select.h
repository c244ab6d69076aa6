// Compare, which gives one bit an element, and Select, which chooses by those bits.
#pragma once

#include "ascendc_sim/mask.h"

namespace AscendC {
enum class CMPMODE : uint8_t { LT, GT, EQ, LE, GE, NE };
enum class SELMODE : uint8_t { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
}  // namespace AscendC

namespace ascendc_sim {

// The second source of Compare or Select: a tensor, a scalar, or neither if the compare register holds it.
struct Second {
  const Local* tensor;
  const void* scalar;
  bool comes_first = false;  // a scalar of Select, which is then chosen by a set bit
};

// Without `dst`, the bits go to the compare register.
void compare(const char* call, const Local* dst, DType dtype, const Local& src0, Second src1, AscendC::CMPMODE mode,
             const Lanes& lanes, Site site);
// Without `bits`, the compare register holds them or their address.
void select(const Local& dst, const Local* bits, uint32_t element, const Local& src0, Second src1,
            AscendC::SELMODE mode, const Lanes& lanes, Site site);
void get_compare_register(const Local& dst, Site site);
void set_compare_register(const Local& src, Site site);

}  // namespace ascendc_sim

namespace AscendC {

#define ASC_COMPARE(name, Source, second, Params, releases)                                                          \
  template <typename T, typename U>                                                                                  \
  ASC_API void name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, Source src1, CMPMODE cmpMode,             \
                    uint32_t count, ASC_SITE) {                                                                      \
    releases;                                                                                                        \
    ASC_ACCEPTS(name, T);                                                                                            \
    ASC_ACCEPTS_AS(name, dst, U);                                                                                    \
    ascendc_sim::compare(#name, &dst, ascendc_sim::kDType<T>, src0, {ASC_UNPACK second}, cmpMode, {true, count},     \
                         site);                                                                                      \
  }                                                                                                                  \
  template <typename T, typename U, bool isSetMask = true>                                                           \
  ASC_API void name(const LocalTensor<U>& dst, const LocalTensor<T>& src0, Source src1, CMPMODE cmpMode,             \
                    const ascendc_sim::LanesOrConstBits& mask, int32_t repeatTime, const Params& params, ASC_SITE) { \
    ASC_TAKES_MASK(name, T);                                                                                         \
    releases;                                                                                                        \
    ASC_ACCEPTS(name, T);                                                                                            \
    ASC_ACCEPTS_AS(name, dst, U);                                                                                    \
    ascendc_sim::compare(#name, &dst, ascendc_sim::kDType<T>, src0, {ASC_UNPACK second}, cmpMode,                    \
                         ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site);                             \
  }
ASC_COMPARE(Compare, const LocalTensor<T>&, (&src1, nullptr), BinaryRepeatParams, ASC_EVERY_RELEASE)
ASC_COMPARE(Compares, T, (nullptr, &src1), UnaryRepeatParams, ASC_SINCE_9_0(T, Compares, CompareScalar))
ASC_COMPARE(CompareScalar, T, (nullptr, &src1), UnaryRepeatParams, ASC_EVERY_RELEASE)
#undef ASC_COMPARE

template <typename T, bool isSetMask = true>
ASC_API void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE cmpMode,
                     const ascendc_sim::LanesOrConstBits& mask, const BinaryRepeatParams& params, ASC_SITE) {
  ASC_ACCEPTS_FOR(Compare, into_register, T);
  ascendc_sim::compare("Compare", nullptr, ascendc_sim::kDType<T>, src0, {&src1, nullptr}, cmpMode,
                       ascendc_sim::lanes(isSetMask, mask, 1, params), site);
}

template <typename T>
ASC_API void GetCmpMask(const LocalTensor<T>& dst, ASC_SITE) {
  ascendc_sim::get_compare_register(dst, site);
}

template <typename T>
ASC_API void SetCmpMask(const LocalTensor<T>& src, ASC_SITE) {
  ascendc_sim::set_compare_register(src, site);
}

#define ASC_SELECT(Source, ...)                                                                               \
  template <typename T, typename U>                                                                           \
  ASC_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,   \
                      Source src1, SELMODE selMode, uint32_t count, ASC_SITE) {                               \
    ASC_ACCEPTS(Select, T);                                                                                   \
    ASC_ACCEPTS_AS(Select, selMask, U);                                                                       \
    ascendc_sim::select(dst, &selMask, sizeof(T), src0, {__VA_ARGS__}, selMode, {true, count}, site);         \
  }                                                                                                           \
  template <typename T, typename U, bool isSetMask = true>                                                    \
  ASC_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,   \
                      Source src1, SELMODE selMode, const ascendc_sim::LanesOrBits& mask, int32_t repeatTime, \
                      const BinaryRepeatParams& params, ASC_SITE) {                                           \
    ASC_TAKES_MASK(Select, T);                                                                                \
    ASC_ACCEPTS(Select, T);                                                                                   \
    ASC_ACCEPTS_AS(Select, selMask, U);                                                                       \
    ascendc_sim::select(dst, &selMask, sizeof(T), src0, {__VA_ARGS__}, selMode,                               \
                        ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site);                       \
  }
ASC_SELECT(const LocalTensor<T>&, &src1, nullptr)
ASC_SELECT(T, nullptr, &src1)
#undef ASC_SELECT

template <typename T, typename U>
ASC_API void Select(const LocalTensor<T>& dst, const LocalTensor<U>& selMask, const LocalTensor<T>& src0,
                    int32_t repeatTime, const BinaryRepeatParams& params, ASC_SITE) {
  ASC_ACCEPTS(Select, T);
  ASC_ACCEPTS_AS(Select, selMask, U);
  ascendc_sim::select(dst, &selMask, sizeof(T), src0, {}, SELMODE::VSEL_TENSOR_SCALAR_MODE,
                      ascendc_sim::lanes(false, {MASK_PLACEHOLDER}, repeatTime, params), site);
}

template <typename T, SELMODE selMode>
ASC_API void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                    int32_t repeatTime, const BinaryRepeatParams& params, ASC_SITE) {
  ASC_ACCEPTS(Select, T);
  ascendc_sim::select(dst, nullptr, sizeof(T), src0, {&src1, nullptr}, selMode,
                      ascendc_sim::lanes(false, {MASK_PLACEHOLDER}, repeatTime, params), site);
}

}  // namespace AscendC
