// The functions of threads on half and half2.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "simt_api/asc_simt.h"

#define ASCRT_INF_FP16 __ushort_as_half(0x7C00)
#define ASCRT_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define ASCRT_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define ASCRT_NAN_FP16 __ushort_as_half(0x7FFF)
#define ASCRT_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define ASCRT_ONE_FP16 __ushort_as_half(0x3C00)
#define ASCRT_ZERO_FP16 __ushort_as_half(0x0000)

ASC_SMALL_FLOAT(half, half2, half, half2)
ASC_INTEGER_CONVERSIONS(half, half, ASC_SATURATING_CONVERSION)
ASC_SATURATING_CONVERSION(ro, __float2half, half, float)
ASC_PAIR_CONVERSION(ro, __float22half2, half2, __float2half)
ASC_SHUFFLES(half)
ASC_SHUFFLES(half2)
ASC_WARP_REDUCTIONS(half)
#endif
