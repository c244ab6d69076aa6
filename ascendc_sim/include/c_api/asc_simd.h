// The C API's elementwise instructions, copies and waits. A call whose name ends in _sync then waits for all pipes.
#pragma once

#include "ascendc_sim/intrinsics.h"
#include "ascendc_sim/pointers.h"

ASC_API void asc_init(ASC_SITE) { AscendC::InitSocState(site); }
ASC_API int64_t asc_get_block_idx() { return block_idx; }
ASC_API int64_t asc_get_block_num() { return block_num; }
ASC_API int64_t asc_get_sub_block_id(ASC_SITE) { return AscendC::GetSubBlockIdx(site); }
ASC_API int64_t asc_get_sub_block_num(ASC_SITE) { return AscendC::GetSubBlockNum(site); }

ASC_API void asc_sync(ASC_SITE) { ascendc_sim::pipe_barrier(PIPE_ALL, site); }
ASC_API void asc_sync_pipe(pipe_t pipe, ASC_SITE) { ascendc_sim::pipe_barrier(pipe, site); }
ASC_API void asc_sync_notify(pipe_t from, pipe_t to, int32_t id, ASC_SITE) { set_flag(from, to, id, site); }
ASC_API void asc_sync_wait(pipe_t from, pipe_t to, int32_t id, ASC_SITE) { wait_flag(from, to, id, site); }

ASC_API void asc_set_mask_norm(ASC_SITE) { AscendC::SetMaskNorm(site); }
ASC_API void asc_set_mask_count(ASC_SITE) { AscendC::SetMaskCount(site); }
ASC_API void asc_set_vector_mask(uint64_t high, uint64_t low, ASC_SITE) { ascendc_sim::set_mask_bits(high, low, site); }

#define ASC_AND_SYNC(head, name, parameters, ...)                          \
  head ASC_API void name(ASC_UNPACK parameters, ASC_SITE) { __VA_ARGS__; } \
  head ASC_API void name##_sync(ASC_UNPACK parameters, ASC_SITE) {         \
    __VA_ARGS__;                                                           \
    asc_sync(site);                                                        \
  }

#define ASC_C_COPY(name, dst_space, src_space, to, from)                                                              \
  ASC_AND_SYNC(, name, (dst_space void* dst, const src_space void* src, uint32_t bytes),                              \
               AscendC::DataCopy(to, from, bytes, site))                                                              \
  ASC_API void name(dst_space void* dst, const src_space void* src, uint16_t count, uint16_t length, uint16_t srcGap, \
                    uint16_t dstGap, ASC_SITE) {                                                                      \
    AscendC::DataCopy(to, from, {count, length, srcGap, dstGap}, site);                                               \
  }
ASC_C_COPY(asc_copy_gm2ub, __ubuf__, __gm__, ASC_IN_UB(uint8_t, dst), ascendc_sim::global_at<uint8_t>(src))
ASC_C_COPY(asc_copy_ub2gm, __gm__, __ubuf__, ascendc_sim::global_at<uint8_t>(dst), ASC_IN_UB(uint8_t, src))
ASC_C_COPY(asc_copy_ub2ub, __ubuf__, __ubuf__, ASC_IN_UB(uint8_t, dst), ASC_IN_UB(uint8_t, src))

#define ASC_TYPED template <typename T>
#define ASC_AS_T typename std::common_type<T>::type

ASC_AND_SYNC(ASC_TYPED, asc_copy_gm2ub_align, (__ubuf__ T * dst, const __gm__ T* src, uint32_t bytes),
             AscendC::DataCopyPad(ASC_IN_UB(T, dst), ascendc_sim::global_at<T>(src), {1, bytes, 0, 0, 0},
                                  AscendC::DataCopyPadExtParams<T>(), site))
ASC_AND_SYNC(ASC_TYPED, asc_copy_ub2gm_align, (__gm__ T * dst, const __ubuf__ T* src, uint32_t bytes),
             AscendC::DataCopyPad(ascendc_sim::global_at<T>(dst), ASC_IN_UB(T, src), {1, bytes, 0, 0, 0}, site))
ASC_AND_SYNC(ASC_TYPED, asc_duplicate, (__ubuf__ T * dst, ASC_AS_T value, uint32_t count),
             AscendC::Duplicate(ASC_IN_UB(T, dst), value, count, site))

// With a count, or with repeats and strides under the mask register.
#define ASC_C_FORMS(name, Call, parameters, operands, strides, ...)                                                    \
  ASC_AND_SYNC(ASC_TYPED, name, (__ubuf__ T * dst, ASC_UNPACK parameters, uint32_t count),                             \
               AscendC::Call(ASC_IN_UB(T, dst), ASC_UNPACK operands, count, site))                                     \
  ASC_TYPED ASC_API void name(__ubuf__ T* dst, ASC_UNPACK parameters, uint8_t repeats, ASC_UNPACK strides, ASC_SITE) { \
    AscendC::Call<T, false>(ASC_IN_UB(T, dst), ASC_UNPACK operands, AscendC::MASK_PLACEHOLDER, repeats, {__VA_ARGS__}, \
                            site);                                                                                     \
  }
#define ASC_C_ONE_SOURCE(name, Call, parameters, operands)                                                      \
  ASC_C_FORMS(name, Call, parameters, operands,                                                                 \
              (uint16_t dstBlock, uint16_t srcBlock, uint8_t dstRepeat, uint8_t srcRepeat), dstBlock, srcBlock, \
              dstRepeat, srcRepeat)
#define ASC_C_UNARY(name, Call) ASC_C_ONE_SOURCE(name, Call, (const __ubuf__ T* src), (ASC_IN_UB(T, src)))
#define ASC_C_WITH_SCALAR(name, Call) \
  ASC_C_ONE_SOURCE(name, Call, (const __ubuf__ T* src, ASC_AS_T value), (ASC_IN_UB(T, src), value))
#define ASC_C_BINARY(name, Call)                                                                                      \
  ASC_C_FORMS(name, Call, (const __ubuf__ T* src0, const __ubuf__ T* src1), (ASC_IN_UB(T, src0), ASC_IN_UB(T, src1)), \
              (uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block, uint8_t dstRepeat, uint8_t src0Repeat,         \
               uint8_t src1Repeat),                                                                                   \
              dstBlock, src0Block, src1Block, dstRepeat, src0Repeat, src1Repeat)

// clang-format off
ASC_C_UNARY(asc_abs, Abs) ASC_C_UNARY(asc_exp, Exp) ASC_C_UNARY(asc_log, Ln) ASC_C_UNARY(asc_not, Not)
ASC_C_UNARY(asc_relu, Relu) ASC_C_UNARY(asc_rsqrt, Rsqrt) ASC_C_UNARY(asc_sqrt, Sqrt)
ASC_C_WITH_SCALAR(asc_add_scalar, Adds) ASC_C_WITH_SCALAR(asc_mul_scalar, Muls) ASC_C_WITH_SCALAR(asc_max_scalar, Maxs)
ASC_C_WITH_SCALAR(asc_min_scalar, Mins) ASC_C_WITH_SCALAR(asc_leakyrelu, LeakyRelu)
ASC_C_BINARY(asc_add, Add) ASC_C_BINARY(asc_sub, Sub) ASC_C_BINARY(asc_mul, Mul) ASC_C_BINARY(asc_div, Div)
ASC_C_BINARY(asc_max, Max) ASC_C_BINARY(asc_min, Min) ASC_C_BINARY(asc_and, And) ASC_C_BINARY(asc_or, Or)
    // clang-format on
