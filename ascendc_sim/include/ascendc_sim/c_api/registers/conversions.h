// The C API's conversions of registers: asc_FROM2TO, a rounding mode, _sat, and _v2 to _v4 for the narrower type's
// place.
#pragma once

#include "ascendc_sim/c_api/registers/types.h"

namespace ascendc_sim::simd {

// Unlike Reg::Cast, it gives 32 bits a place in each lane of 64.
template <typename T, typename U>
ASC_API void convert(const char* name, ASC_TO(T) dst, ASC_FROM(U) src, ASC_MASK mask, AscendC::RoundMode mode, int part,
                     bool saturates, Site site) {
  const int64_t words[] = {ASC_WORDS(&dst, &src, &mask)};
  run(Call(name, "dam", Op::Convert, ASC_OF(T)).from(ASC_OF(U)).in(mode, part, saturates), words, site);
}

}  // namespace ascendc_sim::simd

// A template, so that only those which a kernel calls are compiled.
#define ASC_C_CAST(name, T, U, mode, part, saturates)                                                    \
  template <int place = part>                                                                            \
  ASC_API void name(ASC_TO(T) dst, ASC_FROM(U) src, ASC_MASK mask, ASC_SITE) {                           \
    ascendc_sim::simd::convert(#name, dst, src, mask, AscendC::RoundMode::mode, place, saturates, site); \
  }
#define ASC_C_PLACES_1(name, T, U, mode, saturates) ASC_C_CAST(name, T, U, mode, 0, saturates)
#define ASC_C_PLACES_2(name, T, U, mode, saturates) \
  ASC_C_PLACES_1(name, T, U, mode, saturates) ASC_C_CAST(name##_v2, T, U, mode, 1, saturates)
#define ASC_C_PLACES_4(name, T, U, mode, saturates) \
  ASC_C_PLACES_2(name, T, U, mode, saturates)       \
  ASC_C_CAST(name##_v3, T, U, mode, 2, saturates) ASC_C_CAST(name##_v4, T, U, mode, 3, saturates)
#define ASC_C_PLAIN(name, T, U, places, mode) ASC_C_PLACES_##places(name, T, U, mode, false)
#define ASC_C_SATURATING(name, T, U, places, mode) \
  ASC_C_PLAIN(name, T, U, places, mode) ASC_C_PLACES_##places(name##_sat, T, U, mode, true)
#define ASC_C_EXACT(name, T, U, places) ASC_C_PLAIN(name, T, U, places, CAST_NONE)
#define ASC_C_NARROWING(name, T, U, places) ASC_C_SATURATING(name, T, U, places, CAST_NONE)
#define ASC_C_FIVE(name, T, U, places, kind)                                                             \
  ASC_C_##kind(name##_rn, T, U, places, CAST_RINT) ASC_C_##kind(name##_rna, T, U, places, CAST_ROUND)    \
      ASC_C_##kind(name##_rd, T, U, places, CAST_FLOOR) ASC_C_##kind(name##_ru, T, U, places, CAST_CEIL) \
          ASC_C_##kind(name##_rz, T, U, places, CAST_TRUNC)

// clang-format off
ASC_C_EXACT(asc_int4x22int16, int16_t, int4x2_t, 4)
ASC_C_EXACT(asc_int4x22half, half, int4x2_t, 4)
ASC_C_EXACT(asc_int4x22bfloat16, bfloat16_t, int4x2_t, 4)
ASC_C_EXACT(asc_e2m1x22bfloat16, bfloat16_t, fp4x2_e2m1_t, 4)
ASC_C_EXACT(asc_e1m2x22bfloat16, bfloat16_t, fp4x2_e1m2_t, 4)
ASC_C_EXACT(asc_e4m32float, float, fp8_e4m3fn_t, 4)
ASC_C_EXACT(asc_e5m22float, float, fp8_e5m2_t, 4)
ASC_C_EXACT(asc_hif82half, half, hifloat8_t, 2)
ASC_C_EXACT(asc_hif82float, float, hifloat8_t, 4)
ASC_C_EXACT(asc_int82int16, int16_t, int8_t, 2)
ASC_C_EXACT(asc_int82half, half, int8_t, 2)
ASC_C_EXACT(asc_int82int32, int32_t, int8_t, 4)
ASC_C_EXACT(asc_uint82uint16, uint16_t, uint8_t, 2)
ASC_C_EXACT(asc_uint82half, half, uint8_t, 2)
ASC_C_EXACT(asc_uint82uint32, uint32_t, uint8_t, 4)
ASC_C_EXACT(asc_int162int32, int32_t, int16_t, 2)
ASC_C_EXACT(asc_int162uint32, uint32_t, int16_t, 2)
ASC_C_EXACT(asc_int162float, float, int16_t, 2)
ASC_C_EXACT(asc_uint162uint32, uint32_t, uint16_t, 2)
ASC_C_EXACT(asc_half2float, float, half, 2)
ASC_C_EXACT(asc_bfloat162float, float, bfloat16_t, 2)
ASC_C_EXACT(asc_int322int64, int64_t, int32_t, 2)

ASC_C_NARROWING(asc_int162uint8, uint8_t, int16_t, 2)
ASC_C_NARROWING(asc_uint162uint8, uint8_t, uint16_t, 2)
ASC_C_NARROWING(asc_int322uint8, uint8_t, int32_t, 4)
ASC_C_NARROWING(asc_int322int16, int16_t, int32_t, 2)
ASC_C_NARROWING(asc_int322uint16, uint16_t, int32_t, 2)
ASC_C_NARROWING(asc_uint322uint8, uint8_t, uint32_t, 4)
ASC_C_NARROWING(asc_uint322int16, int16_t, uint32_t, 2)
ASC_C_NARROWING(asc_uint322uint16, uint16_t, uint32_t, 2)
ASC_C_NARROWING(asc_int642int32, int32_t, int64_t, 2)

ASC_C_FIVE(asc_int162half, half, int16_t, 1, PLAIN)
ASC_C_FIVE(asc_int322float, float, int32_t, 1, PLAIN)
ASC_C_FIVE(asc_int642float, float, int64_t, 2, PLAIN)
ASC_C_FIVE(asc_half2int4x2, int4x2_t, half, 4, SATURATING)
ASC_C_FIVE(asc_half2int8, int8_t, half, 2, SATURATING)
ASC_C_FIVE(asc_half2uint8, uint8_t, half, 2, SATURATING)
ASC_C_FIVE(asc_half2int16, int16_t, half, 1, SATURATING)
ASC_C_FIVE(asc_half2bfloat16, bfloat16_t, half, 1, PLAIN)
ASC_C_FIVE(asc_half2int32, int32_t, half, 2, PLAIN)
ASC_C_FIVE(asc_bfloat162e2m1x2, fp4x2_e2m1_t, bfloat16_t, 4, PLAIN)
ASC_C_FIVE(asc_bfloat162e1m2x2, fp4x2_e1m2_t, bfloat16_t, 4, PLAIN)
ASC_C_FIVE(asc_bfloat162half, half, bfloat16_t, 1, SATURATING)
ASC_C_FIVE(asc_bfloat162int32, int32_t, bfloat16_t, 2, SATURATING)
ASC_C_FIVE(asc_float2int16, int16_t, float, 2, SATURATING)
ASC_C_FIVE(asc_float2half, half, float, 2, SATURATING)
ASC_C_FIVE(asc_float2bfloat16, bfloat16_t, float, 2, SATURATING)
ASC_C_FIVE(asc_float2int32, int32_t, float, 1, SATURATING)
ASC_C_FIVE(asc_float2int64, int64_t, float, 2, SATURATING)

ASC_C_SATURATING(asc_float2half_ro, half, float, 2, CAST_ODD)
ASC_C_SATURATING(asc_float2e4m3_rn, fp8_e4m3fn_t, float, 4, CAST_RINT)
ASC_C_SATURATING(asc_float2e5m2_rn, fp8_e5m2_t, float, 4, CAST_RINT)
ASC_C_SATURATING(asc_half2hif8_rna, hifloat8_t, half, 2, CAST_ROUND)
ASC_C_SATURATING(asc_half2hif8_rh, hifloat8_t, half, 2, CAST_HYBRID)
ASC_C_SATURATING(asc_float2hif8_rna, hifloat8_t, float, 4, CAST_ROUND)
ASC_C_SATURATING(asc_float2hif8_rh, hifloat8_t, float, 4, CAST_HYBRID)
// clang-format on
