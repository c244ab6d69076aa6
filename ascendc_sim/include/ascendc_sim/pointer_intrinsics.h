// The device compiler's own instructions, which take pointers. Each is the call of the API that wraps it on a device.
// A build has this file only if it names one.
#pragma once

#include "ascendc_sim/intrinsics.h"
#include "ascendc_sim/pointers.h"

#define ASC_BURSTS uint8_t /*sid*/, uint16_t count, uint16_t length, uint16_t srcGap, uint16_t dstGap, ASC_SITE
#define ASC_BYTES_AT(pointer) ascendc_sim::global_at<uint8_t>(pointer)

ASC_INTRINSIC void copy_gm_to_ubuf(__ubuf__ void* dst, const __gm__ void* src, ASC_BURSTS) {
  AscendC::DataCopy(ASC_IN_UB(uint8_t, dst), ASC_BYTES_AT(src), {count, length, srcGap, dstGap}, site);
}
ASC_INTRINSIC void copy_ubuf_to_gm(__gm__ void* dst, const __ubuf__ void* src, ASC_BURSTS) {
  AscendC::DataCopy(ASC_BYTES_AT(dst), ASC_IN_UB(uint8_t, src), {count, length, srcGap, dstGap}, site);
}
ASC_INTRINSIC void copy_ubuf_to_ubuf(__ubuf__ void* dst, const __ubuf__ void* src, ASC_BURSTS) {
  AscendC::DataCopy(ASC_IN_UB(uint8_t, dst), ASC_IN_UB(uint8_t, src), {count, length, srcGap, dstGap}, site);
}

#define ASC_PADDED_BURSTS                                                                                         \
  uint8_t /*sid*/, uint16_t count, uint32_t bytes, uint8_t left, uint8_t right, uint32_t srcGap, uint32_t dstGap, \
      ASC_SITE
#define ASC_PADDED_COPIES(load, store, T)                                                                             \
  ASC_INTRINSIC void load(__ubuf__ void* dst, const __gm__ void* src, ASC_PADDED_BURSTS) {                            \
    AscendC::DataCopyPad(ASC_IN_UB(T, dst), ascendc_sim::global_at<T>(src), {count, bytes, srcGap, dstGap, 0},        \
                         {false, left, right, 0}, site);                                                              \
  }                                                                                                                   \
  ASC_INTRINSIC void store(__gm__ void* dst, const __ubuf__ void* src, ASC_PADDED_BURSTS) {                           \
    static_cast<void>(left + right);                                                                                  \
    AscendC::DataCopyPad(ascendc_sim::global_at<T>(dst), ASC_IN_UB(T, src), {count, bytes, srcGap, dstGap, 0}, site); \
  }
ASC_PADDED_COPIES(copy_gm_to_ubuf_align_b8, copy_ubuf_to_gm_align_b8, uint8_t)
ASC_PADDED_COPIES(copy_gm_to_ubuf_align_b16, copy_ubuf_to_gm_align_b16, uint16_t)
ASC_PADDED_COPIES(copy_gm_to_ubuf_align_b32, copy_ubuf_to_gm_align_b32, uint32_t)

// Vector instructions take their lanes from the mask register.
#define ASC_HELD_MASK AscendC::MASK_PLACEHOLDER
#define ASC_UNARY_STRIDES \
  uint8_t repeats, uint16_t dstBlock, uint16_t srcBlock, uint8_t dstRepeat, uint8_t srcRepeat, ASC_SITE
#define ASC_UNARY_LANES ASC_HELD_MASK, repeats, {dstBlock, srcBlock, dstRepeat, srcRepeat}, site

#define ASC_UNARY(name, Call)                                                       \
  template <typename T>                                                             \
  ASC_API void name(__ubuf__ T* dst, const __ubuf__ T* src, ASC_UNARY_STRIDES) {    \
    AscendC::Call<T, false>(ASC_IN_UB(T, dst), ASC_IN_UB(T, src), ASC_UNARY_LANES); \
  }
#define ASC_WITH_SCALAR(name, Call)                                                                        \
  template <typename T, typename Scalar>                                                                   \
  ASC_API void name(__ubuf__ T* dst, const __ubuf__ T* src, Scalar value, ASC_UNARY_STRIDES) {             \
    AscendC::Call<T, false>(ASC_IN_UB(T, dst), ASC_IN_UB(T, src), static_cast<T>(value), ASC_UNARY_LANES); \
  }
#define ASC_BINARY(name, Call)                                                                                     \
  template <typename T>                                                                                            \
  ASC_API void name(__ubuf__ T* dst, const __ubuf__ T* src0, const __ubuf__ T* src1, uint8_t repeats,              \
                    uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block, uint8_t dstRepeat, uint8_t src0Repeat, \
                    uint8_t src1Repeat, ASC_SITE) {                                                                \
    AscendC::Call<T, false>(ASC_IN_UB(T, dst), ASC_IN_UB(T, src0), ASC_IN_UB(T, src1), ASC_HELD_MASK, repeats,     \
                            {dstBlock, src0Block, src1Block, dstRepeat, src0Repeat, src1Repeat}, site);            \
  }
#define ASC_CONVERSION(name, To, From, mode)                                                                     \
  ASC_INTRINSIC void name(__ubuf__ To* dst, const __ubuf__ From* src, ASC_UNARY_STRIDES) {                       \
    ascendc_sim::cast("Cast", ASC_IN_UB(To, dst), ascendc_sim::kDType<To>, ASC_IN_UB(From, src),                 \
                      ascendc_sim::kDType<From>, AscendC::RoundMode::mode,                                       \
                      {false, repeats, &ascendc_sim::kHeldMask, {{dstBlock, dstRepeat}, {srcBlock, srcRepeat}}}, \
                      site);                                                                                     \
  }

namespace ascendc_sim {
inline constexpr Mask kHeldMask = {};
}

// clang-format off
ASC_UNARY(vabs, Abs) ASC_UNARY(vexp, Exp) ASC_UNARY(vln, Ln) ASC_UNARY(vnot, Not) ASC_UNARY(vrec, Reciprocal)
ASC_UNARY(vrelu, Relu) ASC_UNARY(vrsqrt, Rsqrt) ASC_UNARY(vsqrt, Sqrt)
ASC_WITH_SCALAR(vadds, Adds) ASC_WITH_SCALAR(vmuls, Muls) ASC_WITH_SCALAR(vmaxs, Maxs) ASC_WITH_SCALAR(vmins, Mins)
ASC_WITH_SCALAR(vlrelu, LeakyRelu)
ASC_BINARY(vadd, Add) ASC_BINARY(vsub, Sub) ASC_BINARY(vmul, Mul) ASC_BINARY(vdiv, Div) ASC_BINARY(vmax, Max)
ASC_BINARY(vmin, Min) ASC_BINARY(vand, And) ASC_BINARY(vor, Or)
ASC_CONVERSION(vconv_f162f32, float, half, CAST_NONE) ASC_CONVERSION(vconv_bf162f32, float, bfloat16_t, CAST_NONE)
ASC_CONVERSION(vconv_f322f16, half, float, CAST_NONE) ASC_CONVERSION(vconv_f322f16r, half, float, CAST_RINT)
ASC_CONVERSION(vconv_f322bf16r, bfloat16_t, float, CAST_RINT) ASC_CONVERSION(vconv_s322f32, float, int32_t, CAST_NONE)
ASC_CONVERSION(vconv_f322s32r, int32_t, float, CAST_RINT) ASC_CONVERSION(vconv_f322s32f, int32_t, float, CAST_FLOOR)
ASC_CONVERSION(vconv_f322s32z, int32_t, float, CAST_TRUNC) ASC_CONVERSION(vconv_s82f16, half, int8_t, CAST_NONE)
ASC_CONVERSION(vconv_f162s8, int8_t, half, CAST_NONE)

template <typename T, typename Scalar>
ASC_API void vector_dup(__ubuf__ T* dst, Scalar value, uint8_t repeats, uint16_t dstBlock, uint16_t, uint8_t dstRepeat,
                        uint8_t, ASC_SITE) {
  AscendC::Duplicate<T, false>(ASC_IN_UB(T, dst), static_cast<T>(value), ASC_HELD_MASK, repeats, dstBlock, dstRepeat,
                               site);
}
// clang-format on

template <typename T>
ASC_API void vbrcb(__ubuf__ T* dst, const __ubuf__ T* src, uint16_t dstBlock, uint16_t dstRepeat, uint8_t repeats,
                   ASC_SITE) {
  AscendC::Brcb(ASC_IN_UB(T, dst), ASC_IN_UB(T, src), repeats, {dstBlock, dstRepeat}, site);
}

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

#define ASC_REDUCED \
  __ubuf__ T *dst, const __ubuf__ T *src, uint8_t repeats, uint16_t dstRepeat, uint16_t srcBlock, uint16_t srcRepeat
#define ASC_OF_REPEATS(name, Call)                                                                            \
  template <typename T>                                                                                       \
  ASC_API void name(ASC_REDUCED, Order_t order, ASC_SITE) {                                                   \
    AscendC::Call<T, false>(ASC_IN_UB(T, dst), ASC_IN_UB(T, src), 0, repeats, dstRepeat, srcBlock, srcRepeat, \
                            static_cast<AscendC::ReduceOrder>(order), site);                                  \
  }
#define ASC_OF_BLOCKS(name, Call)                                                                                    \
  template <typename T>                                                                                              \
  ASC_API void name(ASC_REDUCED, ASC_SITE) {                                                                         \
    AscendC::Call<T, false>(ASC_IN_UB(T, dst), ASC_IN_UB(T, src), repeats, 0, dstRepeat, srcBlock, srcRepeat, site); \
  }
ASC_OF_REPEATS(vcmax, WholeReduceMax)
ASC_OF_REPEATS(vcmin, WholeReduceMin)
ASC_OF_BLOCKS(vcgadd, BlockReduceSum)
ASC_OF_BLOCKS(vcgmax, BlockReduceMax)
ASC_OF_BLOCKS(vcgmin, BlockReduceMin)
ASC_OF_BLOCKS(vcpadd, PairReduceSum)

template <typename T>
ASC_API void vcadd(ASC_REDUCED, bool into_register, ASC_SITE) {
  if (into_register) ascendc_sim::refuse_form("vcadd", site);
  AscendC::WholeReduceSum<T, false>(ASC_IN_UB(T, dst), ASC_IN_UB(T, src), 0, repeats, dstRepeat, srcBlock, srcRepeat,
                                    site);
}

// The cube.
enum addr_cal_mode_t { inc, dec };

ASC_INTRINSIC void copy_gm_to_cbuf(__cbuf__ void* dst, const __gm__ void* src, ASC_BURSTS) {
  AscendC::DataCopy(ASC_IN(A1, uint8_t, dst), ASC_BYTES_AT(src), {count, length, srcGap, dstGap}, site);
}

#define ASC_TO_NZ(name)                                                                                            \
  template <typename T>                                                                                            \
  ASC_API void name(__cbuf__ T* dst, const __gm__ T* src, uint8_t /*sid*/, uint16_t matrices, uint16_t rows,       \
                    uint16_t columns, uint16_t srcMatrix, uint16_t srcPitch, uint16_t dstColumn, uint16_t dstRow,  \
                    uint16_t dstMatrix, ASC_SITE) {                                                                \
    const AscendC::Nd2NzParams params{matrices, rows, columns, srcMatrix, srcPitch, dstColumn, dstRow, dstMatrix}; \
    AscendC::DataCopy(ASC_IN(A1, T, dst), ascendc_sim::global_at<T>(src), params, site);                           \
  }
ASC_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b8)
ASC_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b16)
ASC_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b32s)

#define ASC_FRACTALS const __cbuf__ T *src, uint16_t first, uint8_t repeats, uint16_t srcStride, uint16_t dstGap
#define ASC_LOADS(name, transposing, space, position)                                                              \
  template <typename T>                                                                                            \
  ASC_API void name(space T* dst, ASC_FRACTALS, uint8_t sid, bool transposes, addr_cal_mode_t mode, ASC_SITE) {    \
    const AscendC::LoadData2DParams params{first, repeats, srcStride, sid, dstGap, transposes, mode == ::dec};     \
    AscendC::LoadData(ASC_IN(position, T, dst), ASC_IN(A1, T, src), params, site);                                 \
  }                                                                                                                \
  template <typename T>                                                                                            \
  ASC_API void transposing(space T* dst, ASC_FRACTALS, addr_cal_mode_t mode, uint16_t fractalGap, ASC_SITE) {      \
    const AscendC::LoadData2dTransposeParams params{first, repeats, srcStride, dstGap, fractalGap, mode == ::dec}; \
    AscendC::LoadDataWithTranspose(ASC_IN(position, T, dst), ASC_IN(A1, T, src), params, site);                    \
  }
ASC_LOADS(load_cbuf_to_ca, load_cbuf_to_ca_transpose, __ca__, A2)
ASC_LOADS(load_cbuf_to_cb, load_cbuf_to_cb_transpose, __cb__, B2)

template <typename C, typename T>
ASC_API void mad(__cc__ C* c, const __ca__ T* a, const __cb__ T* b, uint16_t m, uint16_t k, uint16_t n,
                 uint8_t unitFlag, bool kDirectionAlign, bool fromBias, bool fromZero, ASC_SITE) {
  AscendC::MmadParams params{m, n, k, unitFlag, fromBias, fromZero};
  params.kDirectionAlign = kDirectionAlign;
  AscendC::Mmad(ASC_IN(CO1, C, c), ASC_IN(A2, T, a), ASC_IN(B2, T, b), params, site);
}

template <typename T, typename C>
ASC_API void copy_matrix_cc_to_gm(__gm__ T* dst, const __cc__ C* src, uint8_t /*sid*/, uint16_t columns, uint16_t rows,
                                  uint32_t dstPitch, uint16_t srcRows, uint8_t unitFlag, QuantMode_t quant,
                                  uint8_t relu, bool split, bool toNd, ASC_SITE) {
  AscendC::DataCopyCO12DstParams params{columns, rows, dstPitch, srcRows, quant, relu, split, toNd};
  params.unitFlag = unitFlag;
  AscendC::DataCopy(ascendc_sim::global_at<T>(dst), ASC_IN(CO1, C, src), params, site);
}
