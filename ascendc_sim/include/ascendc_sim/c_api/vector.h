// The C API's vector instructions on Atlas A2. Ascend 950 has calls of such names on registers instead.
#pragma once

#include "ascendc_sim/c_api/lanes.h"

namespace ascendc_sim {

// What the latest asc_reduce kept.
uint64_t& kept_count(Site site);

// For the instructions that take a count only through the mask register.
struct Counting {
  ASC_API Counting(uint32_t count, Site at) : site(at) {
    AscendC::SetMaskCount(site);
    set_mask_bits(0, count, site);
  }
  ASC_API ~Counting() {
    AscendC::SetMaskNorm(site);
    AscendC::ResetMask(site);
  }

  Site site;
};

}  // namespace ascendc_sim

ASC_API void asc_set_mask_norm(ASC_SITE) { AscendC::SetMaskNorm(site); }
ASC_API void asc_set_mask_count(ASC_SITE) { AscendC::SetMaskCount(site); }
ASC_API void asc_set_vector_mask(uint64_t high, uint64_t low, ASC_SITE) { ascendc_sim::set_mask_bits(high, low, site); }

#define ASC_DST ASC_IN_UB(T, dst)
#define ASC_ONE_POINTER (__ubuf__ T * dst, const __ubuf__ T* src)
#define ASC_AND_A_VALUE (__ubuf__ T * dst, const __ubuf__ T* src, ASC_AS_T value)
#define ASC_TWO_POINTERS(U) (__ubuf__ T * dst, const __ubuf__ U* src0, const __ubuf__ U* src1)
#define ASC_SECOND(U) const ascendc_sim::Local second = ASC_IN_UB(U, src1)

#define ASC_ELEMENTWISE_AT(Call, first, second)                                                                  \
  ASC_ACCEPTS(Call, T);                                                                                          \
  ascendc_sim::elementwise(ascendc_sim::Elementwise::Call, ascendc_sim::kDType<T>, ASC_DST, ASC_IN_UB(T, first), \
                           second, lanes, site)
#define ASC_FUSED_AT(Call, U, first, second)                                                                 \
  ASC_ACCEPTS_PAIR(Call, T(U));                                                                              \
  ascendc_sim::fused(ascendc_sim::Fused::Call, ASC_DST, ascendc_sim::kDType<T>, ASC_IN_UB(U, first), second, \
                     ascendc_sim::kDType<U>, lanes, site)

#define ASC_C_UNARY(name, Call) ASC_C_FORMS(OF_T, name, ONE, ASC_ONE_POINTER, ASC_ELEMENTWISE_AT(Call, src, nullptr))
#define ASC_C_WITH_SCALAR(name, Call) \
  ASC_C_FORMS(OF_T, name, ONE, ASC_AND_A_VALUE, ASC_ELEMENTWISE_AT(Call, src, &value))
#define ASC_C_BINARY(name, Call) \
  ASC_C_FORMS(OF_T, name, TWO, ASC_TWO_POINTERS(T), ASC_SECOND(T); ASC_ELEMENTWISE_AT(Call, src0, &second))
#define ASC_C_FUSED(name, Call) \
  ASC_C_FORMS(OF_T_AND_U, name, TWO, ASC_TWO_POINTERS(U), ASC_SECOND(U); ASC_FUSED_AT(Call, U, src0, &second))
#define ASC_C_THEN_RELU(name, Call)                                                                    \
  ASC_C_FORMS(                                                                                         \
      OF_T_AND_U, name, TWO, ASC_TWO_POINTERS(U), ASC_SECOND(U); if constexpr (std::is_same_v<T, U>) { \
        ASC_ELEMENTWISE_AT(Call, src0, &second);                                                       \
      } else { ASC_FUSED_AT(Call##Cast, U, src0, &second); })
#define ASC_C_SHIFT(name, Call, direction)                                                                          \
  ASC_C_FORMS(OF_T, name, ONE, (__ubuf__ T * dst, const __ubuf__ T* src, int64_t distance), ASC_ACCEPTS(Call, T);   \
              ascendc_sim::shift(ascendc_sim::Shift::direction, ascendc_sim::kDType<T>, ASC_DST, ASC_IN_UB(T, src), \
                                 distance, lanes, site))

ASC_C_UNARY(asc_abs, Abs)
ASC_C_UNARY(asc_exp, Exp)
ASC_C_UNARY(asc_log, Ln)
ASC_C_UNARY(asc_not, Not)
ASC_C_UNARY(asc_rcp, Reciprocal)
ASC_C_UNARY(asc_relu, Relu)
ASC_C_UNARY(asc_rsqrt, Rsqrt)
ASC_C_UNARY(asc_sqrt, Sqrt)
ASC_C_WITH_SCALAR(asc_add_scalar, Adds)
ASC_C_WITH_SCALAR(asc_mul_scalar, Muls)
ASC_C_WITH_SCALAR(asc_max_scalar, Maxs)
ASC_C_WITH_SCALAR(asc_min_scalar, Mins)
ASC_C_WITH_SCALAR(asc_leakyrelu, LeakyRelu)
ASC_C_BINARY(asc_add, Add)
ASC_C_BINARY(asc_sub, Sub)
ASC_C_BINARY(asc_mul, Mul)
ASC_C_BINARY(asc_div, Div)
ASC_C_BINARY(asc_max, Max)
ASC_C_BINARY(asc_min, Min)
ASC_C_BINARY(asc_and, And)
ASC_C_BINARY(asc_or, Or)
ASC_C_FUSED(asc_fma, MulAddDst)
ASC_C_FUSED(asc_mul_add, FusedMulAdd)
ASC_C_FUSED(asc_mul_add_relu, FusedMulAddRelu)
ASC_C_FUSED(asc_mul_cast_half2int8, MulCast)
ASC_C_FUSED(asc_mul_cast_half2uint8, MulCast)
ASC_C_THEN_RELU(asc_add_relu, AddRelu)
ASC_C_THEN_RELU(asc_sub_relu, SubRelu)
ASC_C_SHIFT(asc_shiftleft, ShiftLeft, Left)
ASC_C_SHIFT(asc_shiftright, ShiftRight, Right)
ASC_C_SHIFT(asc_shiftright_round, ShiftRight, RightRounded)
ASC_C_FORMS(OF_T, asc_sub_scalar, ONE, ASC_AND_A_VALUE, const T negated = -value;
            ASC_ELEMENTWISE_AT(Adds, src, &negated))
ASC_C_FORMS(OF_T_AND_U, asc_axpy, ONE,
            (__ubuf__ T * dst, const __ubuf__ U* src, typename std::common_type<U>::type value),
            ASC_FUSED_AT(Axpy, U, src, &value))
ASC_C_FORMS(OF_T, asc_copy, ONE, ASC_ONE_POINTER, ASC_ACCEPTS(Copy, T);
            ascendc_sim::copy_lanes(ASC_DST, ASC_IN_UB(T, src), sizeof(T), lanes, site))

ASC_AND_SYNC(OF_T, asc_duplicate, (__ubuf__ T * dst, ASC_AS_T value, uint32_t count),
             AscendC::Duplicate(ASC_DST, value, count, site))
ASC_AND_SYNC(OF_T, asc_duplicate,
             (__ubuf__ T * dst, ASC_AS_T value, uint8_t repeats, uint16_t dstBlock, uint16_t dstRepeat),
             ASC_ACCEPTS(Duplicate, T);
             ascendc_sim::duplicate(ASC_DST, &value, sizeof(T),
                                    {false, repeats, &ascendc_sim::kMaskRegister, {{dstBlock, dstRepeat}}}, site))

// Into bits in the Unified Buffer, or without `dst` into the compare register.
#define ASC_COMPARE_AT(to, first, mode, ...)                                                      \
  ASC_ACCEPTS(Compare, T);                                                                        \
  ascendc_sim::compare("Compare", to, ascendc_sim::kDType<T>, ASC_IN_UB(T, first), {__VA_ARGS__}, \
                       AscendC::CMPMODE::mode, lanes, site)
#define ASC_BITS const ascendc_sim::Local bits = ASC_IN_UB(uint8_t, dst)
#define ASC_C_COMPARE(name, mode)                                                                                    \
  ASC_C_REPEATED(OF_T, name, TWO, (__ubuf__ uint8_t* dst, const __ubuf__ T* src0, const __ubuf__ T* src1), ASC_BITS; \
                 ASC_SECOND(T); ASC_COMPARE_AT(&bits, src0, mode, &second, nullptr))                                 \
  ASC_C_REPEATED(OF_T, name, TWO, (const __ubuf__ T* src0, const __ubuf__ T* src1), ASC_SECOND(T);                   \
                 ASC_COMPARE_AT(nullptr, src0, mode, &second, nullptr))                                              \
  ASC_C_REPEATED(OF_T, name##_scalar, ONE, (__ubuf__ uint8_t* dst, const __ubuf__ T* src, ASC_AS_T value), ASC_BITS; \
                 ASC_COMPARE_AT(&bits, src, mode, nullptr, &value))
ASC_C_COMPARE(asc_eq, EQ)
ASC_C_COMPARE(asc_ne, NE)
ASC_C_COMPARE(asc_lt, LT)
ASC_C_COMPARE(asc_le, LE)
ASC_C_COMPARE(asc_gt, GT)
ASC_C_COMPARE(asc_ge, GE)

ASC_API void asc_get_cmp_mask(__ubuf__ void* dst, ASC_SITE) { AscendC::GetCmpMask(ASC_IN_UB(uint8_t, dst), site); }
ASC_API void asc_set_cmp_mask(const __ubuf__ void* src, ASC_SITE) {
  AscendC::SetCmpMask(ASC_IN_UB(uint8_t, src), site);
}
ASC_C_FORMS(OF_T, asc_select, TWO, ASC_TWO_POINTERS(T), ASC_ACCEPTS(Select, T); ASC_SECOND(T);
            ascendc_sim::select(ASC_DST, nullptr, sizeof(T), ASC_IN_UB(T, src0), {&second, nullptr},
                                AscendC::SELMODE::VSEL_CMPMASK_SPR, lanes, site))

#define ASC_REDUCE_AT(Call, type, group, order, repeats, ...)                                                         \
  ASC_ACCEPTS(Call, T);                                                                                               \
  ascendc_sim::reduce_groups({#Call, AscendC::ReduceType::type, ascendc_sim::kDType<T>, AscendC::ReduceOrder::order}, \
                             ascendc_sim::ReduceGroup::group, ASC_DST, ASC_IN_UB(T, src),                             \
                             {false, repeats, &ascendc_sim::kMaskRegister}, {__VA_ARGS__}, site)
#define ASC_C_REDUCE(name, ...)                                                                                \
  ASC_AND_SYNC(OF_T, name, (__ubuf__ T * dst, const __ubuf__ T* src, uint32_t count),                          \
               const ascendc_sim::Counting counting(count, site);                                              \
               ASC_REDUCE_AT(__VA_ARGS__, 1, 1, 1, 8))                                                         \
  ASC_AND_SYNC(OF_T, name,                                                                                     \
               (__ubuf__ T * dst, const __ubuf__ T* src, uint8_t repeats, uint16_t dstStep, uint16_t srcBlock, \
                uint16_t srcRepeat),                                                                           \
               ASC_REDUCE_AT(__VA_ARGS__, repeats, dstStep, srcBlock, srcRepeat))
#define ASC_C_EXTREME(name, Call, type)                                   \
  ASC_C_REDUCE(name##_value_index, Call, type, Repeat, ORDER_VALUE_INDEX) \
  ASC_C_REDUCE(name##_index_value, Call, type, Repeat, ORDER_INDEX_VALUE) \
  ASC_C_REDUCE(name##_only_value, Call, type, Repeat, ORDER_ONLY_VALUE)   \
  ASC_C_REDUCE(name##_only_index, Call, type, Repeat, ORDER_ONLY_INDEX)
ASC_C_REDUCE(asc_pair_reduce_sum, PairReduceSum, SUM, Pair, ORDER_ONLY_VALUE)
ASC_C_REDUCE(asc_datablock_reduce_sum, BlockReduceSum, SUM, Block, ORDER_ONLY_VALUE)
ASC_C_REDUCE(asc_datablock_reduce_max, BlockReduceMax, MAX, Block, ORDER_ONLY_VALUE)
ASC_C_REDUCE(asc_datablock_reduce_min, BlockReduceMin, MIN, Block, ORDER_ONLY_VALUE)
ASC_C_REDUCE(asc_repeat_reduce_sum, WholeReduceSum, SUM, Repeat, ORDER_ONLY_VALUE)
ASC_C_EXTREME(asc_repeat_reduce_max, WholeReduceMax, MAX)
ASC_C_EXTREME(asc_repeat_reduce_min, WholeReduceMin, MIN)

#define ASC_C_LAST_EXTREME(name)                                        \
  ASC_TYPED ASC_API void name(T& value, uint32_t& index, ASC_SITE) {    \
    ASC_ACCEPTS(GetReduceRepeatMaxMinSpr, T);                           \
    index = 0;                                                          \
    ascendc_sim::read_reduced_extreme(&value, &index, sizeof(T), site); \
  }
ASC_C_LAST_EXTREME(asc_get_reduce_max_cnt)
ASC_C_LAST_EXTREME(asc_get_reduce_min_cnt)

ASC_AND_SYNC(OF_T, asc_brcb,
             (__ubuf__ T * dst, const __ubuf__ T* src, uint16_t dstBlock, uint16_t dstRepeat, uint8_t repeats),
             AscendC::Brcb(ASC_DST, ASC_IN_UB(T, src), repeats, {dstBlock, dstRepeat}, site))
ASC_AND_SYNC(OF_T, asc_transpose, ASC_ONE_POINTER, AscendC::Transpose(ASC_DST, ASC_IN_UB(T, src), site))

#define ASC_WITH_OFFSETS __ubuf__ T *dst, const __ubuf__ T *src, const __ubuf__ uint32_t *offsets
ASC_AND_SYNC(OF_T, asc_gather, (ASC_WITH_OFFSETS, uint32_t count),
             AscendC::Gather(ASC_DST, ASC_IN_UB(T, src), ASC_IN_UB(uint32_t, offsets), 0, count, site))
ASC_AND_SYNC(OF_T, asc_gather, (ASC_WITH_OFFSETS, uint16_t dstRepeat, uint8_t repeats), ASC_ACCEPTS(Gather, T);
             ascendc_sim::gather(ASC_DST, ASC_IN_UB(T, src), sizeof(T), ASC_IN_UB(uint32_t, offsets), 0,
                                 {false, repeats, &ascendc_sim::kMaskRegister, {{1, dstRepeat}}}, site))
ASC_AND_SYNC(OF_T, asc_gather_datablock, (ASC_WITH_OFFSETS, uint16_t dstRepeat, uint8_t dstBlock, uint8_t repeats),
             ASC_ACCEPTS(Gatherb, T);
             ascendc_sim::gather_blocks(ASC_DST, ASC_IN_UB(T, src), sizeof(T), ASC_IN_UB(uint32_t, offsets), repeats,
                                        {dstBlock, dstRepeat}, site))

// Pattern 0 stands for the bits at src1.
#define ASC_KEEP_AT(pattern, per_repeat, ...)                                                                      \
  ASC_ACCEPTS_ONLY(GatherMask, T, uint16_t, uint32_t);                                                             \
  const ascendc_sim::Local bits = pattern == 0 ? ASC_IN_UB(T, src1) : ascendc_sim::Local();                        \
  ascendc_sim::kept_count(site) =                                                                                  \
      ascendc_sim::gather_by_bits(ASC_DST, ASC_IN_UB(T, src0), sizeof(T), pattern == 0 ? &bits : nullptr, pattern, \
                                  per_repeat, {__VA_ARGS__}, site)
#define ASC_KEPT __ubuf__ T *dst, const __ubuf__ T *src0, const __ubuf__ ASC_AS_T *src1
ASC_AND_SYNC(OF_T, asc_reduce, (ASC_KEPT, uint32_t count), ASC_KEEP_AT(0, count, 1, 1, 8, 8))
ASC_AND_SYNC(OF_T, asc_reduce,
             (ASC_KEPT, uint16_t repeats, uint8_t src0Block, uint8_t pattern, uint16_t src0Repeat, uint8_t src1Repeat),
             ASC_KEEP_AT(pattern, 256 / sizeof(T), src0Block, repeats, src0Repeat, src1Repeat))
ASC_API int64_t asc_get_rsvd_count(ASC_SITE) { return ascendc_sim::kept_count(site); }

ASC_AND_SYNC(OF_T, asc_bitsort,
             (__ubuf__ T * dst, const __ubuf__ T* src0, const __ubuf__ uint32_t* src1, int32_t repeats),
             AscendC::Sort32(ASC_DST, ASC_IN_UB(T, src0), ASC_IN_UB(uint32_t, src1), repeats, site))
ASC_AND_SYNC(OF_T, asc_mrgsort4,
             (__ubuf__ T * dst, __ubuf__ T* const lists[], uint8_t repeats, uint16_t length0, uint16_t length1,
              uint16_t length2, uint16_t length3, bool stopsEarly, uint8_t validBit),
             const uint16_t lengths[] = {length0, length1, length2, length3};
             AscendC::MrgSort(ASC_DST,
                              {ASC_IN_UB(T, lists[0]), ASC_IN_UB(T, lists[1]),
                               ASC_IN_UB(T, lists[validBit > 3 ? 2 : 0]), ASC_IN_UB(T, lists[validBit > 7 ? 3 : 0])},
                              {lengths, stopsEarly, validBit, repeats}, site))
ASC_API void asc_get_vms4_sr(uint16_t taken[], ASC_SITE) {
  AscendC::GetMrgSortResult(taken[0], taken[1], taken[2], taken[3], site);
}
