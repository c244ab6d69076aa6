// The C API's copies to, from and within the Unified Buffer. Ascend 950 has its own forms with several rows.
#pragma once

#include "ascendc_sim/c_api/forms.h"

#define ASC_UB_BYTES(pointer) ASC_IN_UB(uint8_t, pointer)
#define ASC_GM_BYTES(pointer) ascendc_sim::global_at<uint8_t>(pointer)
#define ASC_C_COPY(name, dst_space, src_space, to, from)                                 \
  ASC_AND_SYNC(, name, (dst_space void* dst, const src_space void* src, uint32_t bytes), \
               AscendC::DataCopy(to(dst), from(src), bytes, site))
#define ASC_C_BLOCKS(name, dst_space, src_space, to, from)                                                            \
  ASC_API void name(dst_space void* dst, const src_space void* src, uint16_t count, uint16_t length, uint16_t srcGap, \
                    uint16_t dstGap, ASC_SITE) {                                                                      \
    AscendC::DataCopy(to(dst), from(src), AscendC::DataCopyParams{count, length, srcGap, dstGap}, site);              \
  }
ASC_C_COPY(asc_copy_gm2ub, __ubuf__, __gm__, ASC_UB_BYTES, ASC_GM_BYTES)
ASC_C_COPY(asc_copy_ub2gm, __gm__, __ubuf__, ASC_GM_BYTES, ASC_UB_BYTES)
ASC_C_COPY(asc_copy_ub2ub, __ubuf__, __ubuf__, ASC_UB_BYTES, ASC_UB_BYTES)
ASC_C_BLOCKS(asc_copy_ub2ub, __ubuf__, __ubuf__, ASC_UB_BYTES, ASC_UB_BYTES)

ASC_AND_SYNC(OF_T, asc_copy_gm2ub_align, (__ubuf__ T * dst, const __gm__ T* src, uint32_t bytes),
             AscendC::DataCopyPad(ASC_IN_UB(T, dst), ascendc_sim::global_at<T>(src), {1, bytes, 0, 0, 0},
                                  AscendC::DataCopyPadExtParams<T>(), site))
ASC_AND_SYNC(OF_T, asc_copy_ub2gm_align, (__gm__ T * dst, const __ubuf__ T* src, uint32_t bytes),
             AscendC::DataCopyPad(ascendc_sim::global_at<T>(dst), ASC_IN_UB(T, src), {1, bytes, 0, 0, 0}, site))

ASC_TYPED ASC_API void asc_set_copy_pad_val(T value, ASC_SITE) { AscendC::SetPadValue(value, site); }

#if ASC_ARCHITECTURE != 3510
ASC_C_BLOCKS(asc_copy_gm2ub, __ubuf__, __gm__, ASC_UB_BYTES, ASC_GM_BYTES)
ASC_C_BLOCKS(asc_copy_ub2gm, __gm__, __ubuf__, ASC_GM_BYTES, ASC_UB_BYTES)

ASC_TYPED ASC_API void asc_copy_gm2ub_align(__ubuf__ T* dst, const __gm__ T* src, uint16_t count, uint32_t bytes,
                                            uint8_t left, uint8_t right, uint32_t srcStride, uint32_t dstStride,
                                            ASC_SITE) {
  AscendC::DataCopyPad(ASC_IN_UB(T, dst), ascendc_sim::global_at<T>(src), {count, bytes, srcStride, dstStride, 0},
                       {false, left, right, T()}, site);
}

ASC_TYPED ASC_API void asc_copy_ub2gm_align(__gm__ T* dst, const __ubuf__ T* src, uint16_t count, uint32_t bytes,
                                            uint8_t /*left*/, uint8_t /*right*/, uint32_t srcStride, uint32_t dstStride,
                                            ASC_SITE) {
  AscendC::DataCopyPad(ascendc_sim::global_at<T>(dst), ASC_IN_UB(T, src), {count, bytes, srcStride, dstStride, 0},
                       site);
}
#endif
