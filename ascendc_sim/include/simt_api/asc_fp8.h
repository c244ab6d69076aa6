// Conversions of pairs of 8-bit floats. Only a SIMT function of a SIMD kernel has them.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "simt_api/asc_bf16.h"

enum __asc_fp8_interpretation_t { __ASC_E4M3, __ASC_E5M2 };
enum __asc_saturation_t { __ASC_NOSAT, __ASC_SATFINITE };
using __asc_fp8x2_storage_t = unsigned short;

namespace ascendc_sim::simt {

template <typename To, typename From>
ASC_API To converted_pair(const char* call, From pair, Rounding rounding, bool saturates, Site site) {
  require_kind_of_kernel(false, call, site);
  using Element = decltype(To::x);
  return {converted<Element>(pair.x, rounding, saturates, site), converted<Element>(pair.y, rounding, saturates, site)};
}

}  // namespace ascendc_sim::simt

#define ASC_FP8(name, To, From, mode, saturates)                                              \
  ASC_API To name(From x, ASC_SITE) {                                                         \
    return ASC_SIMT::converted_pair<To>(#name, x, ASC_SIMT::Rounding::mode, saturates, site); \
  }
#define ASC_TO_HIF8(name, From, mode)                     \
  ASC_FP8(name##_##mode, hifloat8x2_t, From, mode, false) \
  ASC_FP8(name##_##mode##_sat, hifloat8x2_t, From, mode, true)
ASC_TO_HIF8(__float22hif82, float2, rna)
ASC_TO_HIF8(__float22hif82, float2, rh)
ASC_TO_HIF8(__half22hif82, half2, rna)
ASC_TO_HIF8(__half22hif82, half2, rh)
ASC_FP8(__hif822float2, float2, hifloat8x2_t, rn, false)
ASC_FP8(__hif822half2, half2, hifloat8x2_t, rn, false)
ASC_FP8(__e4m3x22float2, float2, float8_e4m3x2_t, rn, false)
ASC_FP8(__e5m2x22float2, float2, float8_e5m2x2_t, rn, false)
#undef ASC_TO_HIF8
#undef ASC_FP8

ASC_API __asc_fp8x2_storage_t __asc_cvt_float2_to_fp8x2(float2 x, __asc_saturation_t saturate,
                                                        __asc_fp8_interpretation_t fp8_interpretation, ASC_SITE) {
  using namespace ascendc_sim::simt;
  const char* call = "__asc_cvt_float2_to_fp8x2";
  return fp8_interpretation == __ASC_E4M3
             ? bits_of(converted_pair<float8_e4m3x2_t>(call, x, Rounding::rn, saturate == __ASC_SATFINITE, site))
             : bits_of(converted_pair<float8_e5m2x2_t>(call, x, Rounding::rn, saturate == __ASC_SATFINITE, site));
}
#endif
