// The functions of threads on bfloat16_t and bfloat16x2_t.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "simt_api/asc_fp16.h"

#define ASCRT_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define ASCRT_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7F7F)
#define ASCRT_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define ASCRT_NAN_BF16 __ushort_as_bfloat16(0x7FFF)
#define ASCRT_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define ASCRT_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#define ASCRT_ZERO_BF16 __ushort_as_bfloat16(0x0000)

ASC_SMALL_FLOAT(bfloat16_t, bfloat16x2_t, bfloat16, bfloat162)
ASC_INTEGER_CONVERSIONS(bfloat16, bfloat16_t, ASC_THREAD_CONVERSION)
ASC_ROUNDINGS(ASC_THREAD_CONVERSION, __half2bfloat16, bfloat16_t, half)
ASC_ROUNDINGS(ASC_SATURATING_CONVERSION, __bfloat162half, half, bfloat16_t)
ASC_API bfloat16x2_t __float2bfloat162_rn(float x) { return __floats2bfloat162_rn(x, x); }
ASC_API bfloat16x2_t __bfloat162bfloat162(bfloat16_t x) { return {x, x}; }
ASC_SHUFFLES(bfloat16_t)
ASC_SHUFFLES(bfloat16x2_t)
#endif
