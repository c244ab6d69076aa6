// The C API's conversions on Atlas A2. A name's ending is its rounding.
#pragma once

#include "ascendc_sim/c_api/lanes.h"

namespace ascendc_sim {

template <typename T, typename U>
ASC_API void convert_at(__ubuf__ T* dst, const __ubuf__ U* src, AscendC::RoundMode mode, const Lanes& lanes,
                        Site site) {
  cast("Cast", ASC_IN_UB(T, dst), kDType<T>, ASC_IN_UB(U, src), kDType<U>, mode, lanes, site);
}

}  // namespace ascendc_sim

#define ASC_C_CAST(name, From, To, mode)                                  \
  ASC_C_FORMS(, name, ONE, (__ubuf__ To * dst, const __ubuf__ From* src), \
              ascendc_sim::convert_at(dst, src, AscendC::RoundMode::mode, lanes, site))
#define ASC_C_EXACT(name, From, To) ASC_C_CAST(name, From, To, CAST_NONE)
#define ASC_C_ROUNDED(name, From, To)          \
  ASC_C_CAST(name##_rn, From, To, CAST_RINT)   \
  ASC_C_CAST(name##_rna, From, To, CAST_ROUND) \
  ASC_C_CAST(name##_rd, From, To, CAST_FLOOR)  \
  ASC_C_CAST(name##_ru, From, To, CAST_CEIL) ASC_C_CAST(name##_rz, From, To, CAST_TRUNC)
#define ASC_C_EITHER(name, From, To) ASC_C_EXACT(name, From, To) ASC_C_ROUNDED(name, From, To)

ASC_C_EXACT(asc_bfloat162float, bfloat16_t, float)
ASC_C_EXACT(asc_half2float, half, float)
ASC_C_EXACT(asc_int42half, AscendC::int4b_t, half)
ASC_C_EXACT(asc_int82half, int8_t, half)
ASC_C_EXACT(asc_uint82half, uint8_t, half)
ASC_C_EXACT(asc_int162float, int16_t, float)
ASC_C_EXACT(asc_int322int16, int32_t, int16_t)
ASC_C_EXACT(asc_int322int64, int32_t, int64_t)
ASC_C_EXACT(asc_int642int32, int64_t, int32_t)
ASC_C_EXACT(asc_deq_int322half, int32_t, half)
ASC_C_ROUNDED(asc_bfloat162int32, bfloat16_t, int32_t)
ASC_C_ROUNDED(asc_float2bfloat16, float, bfloat16_t)
ASC_C_ROUNDED(asc_float2float, float, float)
ASC_C_ROUNDED(asc_float2int16, float, int16_t)
ASC_C_ROUNDED(asc_float2int32, float, int32_t)
ASC_C_ROUNDED(asc_float2int64, float, int64_t)
ASC_C_ROUNDED(asc_half2int16, half, int16_t)
ASC_C_ROUNDED(asc_half2int32, half, int32_t)
ASC_C_ROUNDED(asc_int642float, int64_t, float)
ASC_C_EITHER(asc_float2half, float, half)
ASC_C_EITHER(asc_half2int4, half, AscendC::int4b_t)
ASC_C_EITHER(asc_half2int8, half, int8_t)
ASC_C_EITHER(asc_half2uint8, half, uint8_t)
ASC_C_EITHER(asc_int162half, int16_t, half)
ASC_C_EITHER(asc_int322float, int32_t, float)
ASC_C_CAST(asc_float2half_ro, float, half, CAST_ODD)

#define ASC_C_REQUANTISE(name, per_lane, second_half)                           \
  ASC_C_FORMS(OF_T, name, ONE, (__ubuf__ T * dst, const __ubuf__ int16_t* src), \
              ASC_ACCEPTS_ONLY(name, T, int8_t, uint8_t);                       \
              ascendc_sim::requantise(ASC_IN_UB(T, dst), ASC_IN_UB(int16_t, src), per_lane, second_half, lanes, site))
ASC_C_REQUANTISE(asc_deq_int162b8_l, false, false)
ASC_C_REQUANTISE(asc_deq_int162b8_h, false, true)
ASC_C_REQUANTISE(asc_vdeq_int162b8_l, true, false)
ASC_C_REQUANTISE(asc_vdeq_int162b8_h, true, true)

constexpr uint32_t ASC_VDEQ_SIZE = AscendC::VDEQ_TENSOR_SIZE;

ASC_API void asc_set_deq_scale(half scale, ASC_SITE) { AscendC::SetDeqScale(scale, site); }
ASC_API void asc_set_deq_scale(float scale, int16_t offset, bool isSigned, ASC_SITE) {
  AscendC::SetDeqScale(scale, offset, isSigned, site);
}
ASC_API void asc_set_deq_scale(__ubuf__ uint64_t* table, const float scale[], const int16_t offset[],
                               const bool isSigned[], ASC_SITE) {
  AscendC::SetDeqScale(ASC_IN_UB(uint64_t, table), {scale, offset, isSigned}, site);
}
