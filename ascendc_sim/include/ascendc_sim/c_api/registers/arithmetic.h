// The C API's calls between registers and masks.
#pragma once

#include "ascendc_sim/c_api/registers/types.h"

#define ASC_C_UNARY(name, list, op, ...)                                           \
  template <typename T>                                                            \
  ASC_API void name(ASC_TO(T) dst, ASC_FROM(T) src, ASC_MASK mask, ASC_SITE) {     \
    ASC_TAKES(name, list, T);                                                      \
    ASC_RUN(ASC_NAMED(name, "dam", op, ASC_OF(T)) __VA_ARGS__, &dst, &src, &mask); \
  }
#define ASC_C_BINARY(name, list, op)                                                              \
  template <typename T>                                                                           \
  ASC_API void name(ASC_TO(T) dst, ASC_FROM(T) src0, ASC_FROM(T) src1, ASC_MASK mask, ASC_SITE) { \
    ASC_TAKES(name, list, T);                                                                     \
    ASC_RUN(ASC_NAMED(name, "dabm", op, ASC_OF(T)), &dst, &src0, &src1, &mask);                   \
  }
#define ASC_C_SCALAR(name, list, op)                                                              \
  template <typename T>                                                                           \
  ASC_API void name(ASC_TO(T) dst, ASC_FROM(T) src, ASC_SAME(T) value, ASC_MASK mask, ASC_SITE) { \
    ASC_TAKES(name, list, T);                                                                     \
    ASC_RUN(ASC_NAMED(name, "dasm", op, ASC_OF(T)), &dst, &src, &value, &mask);                   \
  }
#define ASC_C_OF_MASKS(name, op)                                                               \
  ASC_API void name(vector_bool& dst, ASC_MASK src0, ASC_MASK src1, ASC_MASK mask, ASC_SITE) { \
    ASC_RUN(ASC_NAMED(name, "pfgm", op), &dst, &src0, &src1, &mask);                           \
  }
#define ASC_C_OF_MASK(name, op)                                                \
  ASC_API void name(vector_bool& dst, ASC_MASK src, ASC_MASK mask, ASC_SITE) { \
    ASC_RUN(ASC_NAMED(name, "pfm", op), &dst, &src, &mask);                    \
  }
#define ASC_C_BITWISE(name, op)                                                                   \
  ASC_C_OF_MASKS(name, Mask##op)                                                                  \
  template <typename T>                                                                           \
  ASC_API void name(ASC_TO(T) dst, ASC_FROM(T) src0, ASC_FROM(T) src1, ASC_MASK mask, ASC_SITE) { \
    ASC_RUN(ASC_NAMED(name, "dabm", op, ASC_OF(T)), &dst, &src0, &src1, &mask);                   \
  }
#define ASC_C_SHIFT(name, op)                                                                          \
  template <typename T, typename U>                                                                    \
  ASC_API void name(ASC_TO(T) dst, ASC_FROM(T) src0, ASC_FROM(U) src1, ASC_MASK mask, ASC_SITE) {      \
    ASC_TAKES_PAIR(name, op, T, U);                                                                    \
    ASC_RUN(ASC_NAMED(name, "dabm", op, ASC_OF(T)).with(ASC_OF(U)), &dst, &src0, &src1, &mask);        \
  }                                                                                                    \
  template <typename T>                                                                                \
  ASC_API void name##_scalar(ASC_TO(T) dst, ASC_FROM(T) src, int16_t value, ASC_MASK mask, ASC_SITE) { \
    ASC_TAKES(name##_scalar, op##s, T);                                                                \
    ASC_RUN(ASC_NAMED(name##_scalar, "danm", op, ASC_OF(T)), &dst, &src, value, &mask);                \
  }
#define ASC_C_CARRY(name, op)                                                                                         \
  template <typename T>                                                                                               \
  ASC_API void name(vector_bool& carry, ASC_TO(T) dst, ASC_FROM(T) src0, ASC_FROM(T) src1, ASC_MASK mask, ASC_SITE) { \
    ASC_TAKES(name, AddC, T);                                                                                         \
    ASC_RUN(ASC_NAMED(name, "pdabm", op, ASC_OF(T)), &carry, &dst, &src0, &src1, &mask);                              \
  }                                                                                                                   \
  template <typename T>                                                                                               \
  ASC_API void name##c(vector_bool& carry, ASC_TO(T) dst, ASC_FROM(T) src0, ASC_FROM(T) src1, ASC_MASK carry_src,     \
                       ASC_MASK mask, ASC_SITE) {                                                                     \
    ASC_TAKES(name##c, AddC, T);                                                                                      \
    ASC_RUN(ASC_NAMED(name##c, "pdabfm", op, ASC_OF(T)), &carry, &dst, &src0, &src1, &carry_src, &mask);              \
  }
#define ASC_C_COMPARE(name, mode)                                                                                \
  template <typename T>                                                                                          \
  ASC_API void name(vector_bool& dst, ASC_FROM(T) src0, ASC_FROM(T) src1, ASC_MASK mask, ASC_SITE) {             \
    ASC_TAKES(name, Compare, T);                                                                                 \
    ASC_RUN(ASC_NAMED(name, "pabm", Compare, ASC_OF(T)).in(AscendC::CMPMODE::mode), &dst, &src0, &src1, &mask);  \
  }                                                                                                              \
  template <typename T>                                                                                          \
  ASC_API void name##_scalar(vector_bool& dst, ASC_FROM(T) src, ASC_SAME(T) value, ASC_MASK mask, ASC_SITE) {    \
    ASC_TAKES(name##_scalar, Compares, T);                                                                       \
    ASC_RUN(ASC_NAMED(name##_scalar, "pasm", Compare, ASC_OF(T)).in(AscendC::CMPMODE::mode), &dst, &src, &value, \
            &mask);                                                                                              \
  }
#define ASC_C_CONVERTING(name, list, op, ...)                                                          \
  template <typename T, typename U>                                                                    \
  ASC_API void name(ASC_TO(T) dst, ASC_FROM(U) src, ASC_MASK mask, ASC_SITE) {                         \
    ASC_TAKES_PAIR(name, list, T, U);                                                                  \
    ASC_RUN(ASC_NAMED(name, "dam", op, ASC_OF(T)).from(ASC_OF(U)).in(__VA_ARGS__), &dst, &src, &mask); \
  }
#define ASC_C_REDUCTIONS(suffix, list, op)                                     \
  ASC_C_CONVERTING(asc_reduce_sum##suffix, list, op, AscendC::ReduceType::SUM) \
  ASC_C_UNARY(asc_reduce_max##suffix, list, op, .in(AscendC::ReduceType::MAX)) \
  ASC_C_UNARY(asc_reduce_min##suffix, list, op, .in(AscendC::ReduceType::MIN))
#define ASC_C_HISTOGRAMS(name, type)                                                          \
  ASC_C_CONVERTING(name##_bin0, Histograms, Histogram, AscendC::Reg::HistogramsType::type, 0) \
  ASC_C_CONVERTING(name##_bin1, Histograms, Histogram, AscendC::Reg::HistogramsType::type, 1)
#define ASC_C_ANY_TYPE(name, op, ...)                                              \
  template <typename T>                                                            \
  ASC_API void name(ASC_TO(T) dst, ASC_FROM(T) src, ASC_MASK mask, ASC_SITE) {     \
    ASC_RUN(ASC_NAMED(name, "dam", op, ASC_OF(T)) __VA_ARGS__, &dst, &src, &mask); \
  }
#define ASC_C_PACK(name, op, part)                                                                                 \
  ASC_API void name(vector_bool& dst, ASC_MASK src, ASC_SITE) {                                                    \
    ASC_RUN(ASC_NAMED(name, "pf", Mask##op).in(AscendC::Reg::HighLowPart::part), &dst, &src);                      \
  }                                                                                                                \
  template <typename T, typename U>                                                                                \
  ASC_API void name(ASC_TO(T) dst, ASC_FROM(U) src, ASC_SITE) {                                                    \
    ASC_TAKES_PAIR(name, op, T, U);                                                                                \
    ASC_RUN(ASC_NAMED(name, "da", op, ASC_OF(T)).from(ASC_OF(U)).in(AscendC::Reg::HighLowPart::part), &dst, &src); \
  }
#define ASC_C_WEAVE(name, op)                                                                       \
  template <typename T>                                                                             \
  ASC_API void name(ASC_TO(T) dst0, ASC_TO(T) dst1, ASC_FROM(T) src0, ASC_FROM(T) src1, ASC_SITE) { \
    ASC_RUN(ASC_NAMED(name, "deab", op, ASC_OF(T)), &dst0, &dst1, &src0, &src1);                    \
  }
#define ASC_C_ARANGE(name, order)                                                                        \
  template <typename T>                                                                                  \
  ASC_API void name(ASC_TO(T) dst, ASC_SAME(T) value, ASC_SITE) {                                        \
    ASC_TAKES(name, Arange, T);                                                                          \
    ASC_RUN(ASC_NAMED(name, "ds", Arange, ASC_OF(T)).in(AscendC::Reg::IndexOrder::order), &dst, &value); \
  }
#define ASC_C_FUSED(suffix, part)                                                                                    \
  template <typename T>                                                                                              \
  ASC_API void asc_exp_sub##suffix(vector_float& dst, ASC_FROM(T) src0, ASC_FROM(T) src1, ASC_MASK mask, ASC_SITE) { \
    ASC_TAKES_PAIR(asc_exp_sub##suffix, ExpSub, float, T);                                                           \
    ASC_RUN(ASC_NAMED(asc_exp_sub##suffix, "dabm", ExpSub, ASC_OF(float)).from(ASC_OF(T)).in(0, part), &dst, &src0,  \
            &src1, &mask);                                                                                           \
  }                                                                                                                  \
  ASC_API void asc_muls##suffix(vector_half& dst, const vector_float& src, float value, ASC_MASK mask, ASC_SITE) {   \
    ASC_RUN(ASC_NAMED(asc_muls##suffix, "dasm", MulsCast, ASC_OF(half)).from(ASC_OF(float)).in(0, part), &dst, &src, \
            &value, &mask);                                                                                          \
  }
#define ASC_C_MASK_WEAVE(name, op, T)                                                               \
  ASC_API void name(vector_bool& dst0, vector_bool& dst1, ASC_MASK src0, ASC_MASK src1, ASC_SITE) { \
    ASC_RUN(ASC_NAMED(name, "pqfg", op, ASC_OF(T)), &dst0, &dst1, &src0, &src1);                    \
  }
#define ASC_C_MASKS(bits)                                                                                 \
  ASC_MASK_OF_PATTERN(asc_create_mask_b##bits, uint##bits##_t)                                            \
  ASC_C_MASK_WEAVE(asc_intlv_b##bits, MaskInterleave, uint##bits##_t)                                     \
  ASC_C_MASK_WEAVE(asc_deintlv_b##bits, MaskDeInterleave, uint##bits##_t)                                 \
  ASC_API vector_bool asc_update_mask_b##bits(uint32_t& value, ASC_SITE) {                                \
    vector_bool mask;                                                                                     \
    ASC_RUN(ASC_NAMED(asc_update_mask_b##bits, "sr", UpdateMask, ASC_OF(uint##bits##_t)), &value, &mask); \
    return mask;                                                                                          \
  }
#define ASC_C_MASK_OF_CORE(name, T)                            \
  ASC_API vector_bool name(ASC_SITE) {                         \
    vector_bool mask;                                          \
    ASC_RUN(ASC_NAMED(name, "r", MoveMask, ASC_OF(T)), &mask); \
    return mask;                                               \
  }
#define ASC_C_ROUNDING(name, mode) ASC_C_UNARY(name, Truncate, Truncate, .in(AscendC::RoundMode::mode))

// clang-format off
ASC_C_UNARY(asc_abs, Abs, Abs) ASC_C_UNARY(asc_neg, Neg, Neg) ASC_C_UNARY(asc_relu, Relu, Relu)
ASC_C_UNARY(asc_exp, Exp, Exp) ASC_C_UNARY(asc_ln, Ln, Ln) ASC_C_UNARY(asc_sqrt, Sqrt, Sqrt)
ASC_C_UNARY(asc_not, Not, Not) ASC_C_OF_MASK(asc_not, MaskNot)
ASC_C_UNARY(asc_copy, Move, Move, .merging()) ASC_C_OF_MASK(asc_copy, MaskMove)
ASC_C_UNARY(asc_pair_reduce_sum, PairReduceElem, ReducePairs)
ASC_C_BINARY(asc_add, Add, Add) ASC_C_BINARY(asc_sub, Sub, Sub) ASC_C_BINARY(asc_mul, Mul, Mul)
ASC_C_BINARY(asc_div, Div, Div) ASC_C_BINARY(asc_max, Max, Max) ASC_C_BINARY(asc_min, Min, Min)
ASC_C_BINARY(asc_prelu, Prelu, Prelu) ASC_C_BINARY(asc_abs_sub, AbsSub, AbsSub) ASC_C_BINARY(asc_madd, MulDstAdd, MulDstAdd)
ASC_C_SCALAR(asc_add_scalar, Adds, Add) ASC_C_SCALAR(asc_mul_scalar, Muls, Mul) ASC_C_SCALAR(asc_axpy, Axpy, MulAddDst)
ASC_C_SCALAR(asc_max_scalar, Maxs, Max) ASC_C_SCALAR(asc_min_scalar, Mins, Min) ASC_C_SCALAR(asc_leakyrelu, LeakyRelu, Prelu)
ASC_C_BITWISE(asc_and, And) ASC_C_BITWISE(asc_or, Or) ASC_C_BITWISE(asc_xor, Xor) ASC_C_BITWISE(asc_select, Select)
ASC_C_SHIFT(asc_shiftleft, ShiftLeft) ASC_C_SHIFT(asc_shiftright, ShiftRight)
ASC_C_CARRY(asc_add, AddCarry) ASC_C_CARRY(asc_sub, SubCarry)
ASC_C_COMPARE(asc_lt, LT) ASC_C_COMPARE(asc_le, LE) ASC_C_COMPARE(asc_gt, GT) ASC_C_COMPARE(asc_ge, GE)
ASC_C_COMPARE(asc_eq, EQ) ASC_C_COMPARE(asc_ne, NE)
ASC_C_REDUCTIONS(, Reduce, Reduce) ASC_C_REDUCTIONS(_datablock, ReduceDataBlock, ReduceBlocks)
ASC_C_HISTOGRAMS(asc_frequency_histogram, FREQUENCY) ASC_C_HISTOGRAMS(asc_cumulative_histogram, ACCUMULATE)
ASC_C_ANY_TYPE(asc_duplicate, Broadcast) ASC_C_ANY_TYPE(asc_squeeze, Squeeze)
ASC_C_ANY_TYPE(asc_squeeze_v2, Squeeze, .in(AscendC::Reg::GatherMaskMode::STORE_REG))
ASC_C_ANY_TYPE(asc_squeeze_with_status, Squeeze, .in(AscendC::Reg::GatherMaskMode::STORE_REG))
ASC_C_PACK(asc_pack, Pack, LOWEST) ASC_C_PACK(asc_pack_v2, Pack, HIGHEST)
ASC_C_PACK(asc_unpack_lower, UnPack, LOWEST) ASC_C_PACK(asc_unpack_upper, UnPack, HIGHEST)
ASC_C_WEAVE(asc_intlv, Interleave) ASC_C_WEAVE(asc_deintlv, DeInterleave)
ASC_C_ARANGE(asc_arange, INCREASE_ORDER) ASC_C_ARANGE(asc_arange_descend, DECREASE_ORDER)
ASC_C_FUSED(, 0) ASC_C_FUSED(_v2, 1)
ASC_C_MASKS(8) ASC_C_MASKS(16) ASC_C_MASKS(32)
ASC_C_MASK_OF_CORE(asc_get_mask_spr_b16, uint16_t) ASC_C_MASK_OF_CORE(asc_get_mask_spr_b32, uint32_t)
ASC_C_ROUNDING(asc_ceil, CAST_CEIL) ASC_C_ROUNDING(asc_floor, CAST_FLOOR) ASC_C_ROUNDING(asc_rint, CAST_RINT)
ASC_C_ROUNDING(asc_round, CAST_ROUND) ASC_C_ROUNDING(asc_trunc, CAST_TRUNC)

template <typename T>
                                                                                                // clang-format on
                                                                                                ASC_API
    void asc_mull(ASC_TO(T) dst0, ASC_TO(T) dst1, ASC_FROM(T) src0, ASC_FROM(T) src1, ASC_MASK mask, ASC_SITE) {
  ASC_TAKES(asc_mull, Mull, T);
  ASC_RUN(ASC_NAMED(asc_mull, "deabm", Mull, ASC_OF(T)), &dst0, &dst1, &src0, &src1, &mask);
}

template <typename T>
ASC_API void asc_duplicate_scalar(ASC_TO(T) dst, ASC_SAME(T) value, ASC_MASK mask, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_duplicate_scalar, "dsm", Duplicate, ASC_OF(T)), &dst, &value, &mask);
}

template <typename T>
ASC_API void asc_duplicate_scalar(ASC_TO(T) dst, ASC_SAME(T) value, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_duplicate_scalar, "ds", Duplicate, ASC_OF(T)), &dst, &value);
}

template <typename T>
ASC_API void asc_unsqueeze(ASC_TO(T) dst, ASC_MASK mask, ASC_SITE) {
  ASC_TAKES(asc_unsqueeze, Unsqueeze, T);
  ASC_RUN(ASC_NAMED(asc_unsqueeze, "dm", Unsqueeze, ASC_OF(T)), &dst, &mask);
}

template <typename T, typename Index>
ASC_API void asc_gather(ASC_TO(T) dst, ASC_FROM(T) src, ASC_FROM(Index) index, ASC_SITE) {
  static_assert(sizeof(T) == sizeof(Index), "ascendc:unsupported.register-form call=asc_gather;parameter=index");
  ASC_RUN(ASC_NAMED(asc_gather, "dab", Permute, ASC_OF(T)).with(ASC_OF(Index)), &dst, &src, &index);
}

ASC_API void asc_copy(vector_bool& dst, ASC_MASK src, ASC_SITE) {
  ASC_RUN(ASC_NAMED(asc_copy, "pf", MaskMove), &dst, &src);
}

template <typename T>
ASC_API void asc_copy(vector_bool& dst, ASC_FROM(T) src, int16_t part, ASC_SITE) {
  ASC_REQUIRE("dtype call=asc_copy", T, uint16_t, uint32_t);
  ASC_RUN(ASC_NAMED(asc_copy, "pan", MaskOfRegister, ASC_OF(T)), &dst, &src, part);
}

constexpr int64_t asc_get_vf_len() { return AscendC::VECTOR_REG_WIDTH; }
ASC_API void asc_clear_ar_spr(ASC_SITE) { ascendc_sim::simd::clear_count(site); }
ASC_API int64_t asc_get_ar_spr(ASC_SITE) { return ascendc_sim::simd::read_count(site); }
ASC_API int64_t asc_get_squeeze_status(ASC_SITE) { return ascendc_sim::simd::read_count(site); }
