// Reductions: of a whole tensor, and of each repeat, block or pair.
#pragma once

#include "ascendc_sim/mask.h"

namespace AscendC {
enum class ReduceType : uint8_t { SUM, MAX, MIN };
enum class ReduceOrder : uint8_t { ORDER_VALUE_INDEX, ORDER_INDEX_VALUE, ORDER_ONLY_VALUE, ORDER_ONLY_INDEX };
}  // namespace AscendC

namespace ascendc_sim {

enum class ReduceGroup : uint8_t { Pair, Block, Repeat };

struct Reduction {
  const char* call;
  AscendC::ReduceType type;
  DType dtype;
  AscendC::ReduceOrder order;
};

// Strides are 16 bits wide on the device. They are taken wide here, so that a larger one can be reported.
struct ReduceStrides {
  int32_t dst_repeat;
  int32_t src_block;
  int32_t src_repeat;
};

void reduce_groups(const Reduction& reduction, ReduceGroup group, const Local& dst, const Local& src,
                   const Lanes& lanes, ReduceStrides strides, Site site);
void reduce_tensor(const Reduction& reduction, const Local& dst, const Local& src, const Local& scratch,
                   const Lanes& lanes, int32_t src_repeat_stride, Site site);
void read_reduced_sum(void* sum, uint32_t bytes, Site site);
void read_reduced_extreme(void* value, void* index, uint32_t bytes, Site site);

}  // namespace ascendc_sim

namespace AscendC {

#define ASC_REDUCE_TENSOR(name, type, order, lanes, stride)                                                       \
  ASC_ACCEPTS(name, T);                                                                                           \
  ascendc_sim::reduce_tensor({#name, ReduceType::type, ascendc_sim::kDType<T>, order}, dst, src, sharedTmpBuffer, \
                             {ASC_UNPACK lanes}, stride, site)
#define ASC_TENSORS const LocalTensor<T>&dst, const LocalTensor<T>&src

template <typename T, bool isSetMask = true>
ASC_API void ReduceSum(ASC_TENSORS, const LocalTensor<T>& sharedTmpBuffer, int32_t count, ASC_SITE) {
  ASC_REDUCE_TENSOR(ReduceSum, SUM, ReduceOrder::ORDER_ONLY_VALUE, (isSetMask, count), 8);
}

template <typename T>
ASC_API void ReduceSum(ASC_TENSORS, const LocalTensor<T>& sharedTmpBuffer, const ascendc_sim::IntLanesOrConstBits& mask,
                       int32_t repeatTime, int32_t srcRepStride, ASC_SITE) {
  ASC_TAKES_MASK(ReduceSum, T);
  ASC_REDUCE_TENSOR(ReduceSum, SUM, ReduceOrder::ORDER_ONLY_VALUE, (true, repeatTime, &mask), srcRepStride);
}

#define ASC_ORDER (calIndex ? ReduceOrder::ORDER_VALUE_INDEX : ReduceOrder::ORDER_ONLY_VALUE)
#define ASC_REDUCE_EXTREME(name, type)                                                                                \
  template <typename T>                                                                                               \
  ASC_API void name(ASC_TENSORS, const LocalTensor<T>& sharedTmpBuffer, int32_t count, bool calIndex = false,         \
                    ASC_SITE) {                                                                                       \
    ASC_REDUCE_TENSOR(name, type, ASC_ORDER, (true, count), 8);                                                       \
  }                                                                                                                   \
  template <typename T>                                                                                               \
  ASC_API void name(ASC_TENSORS, const LocalTensor<T>& sharedTmpBuffer, const ascendc_sim::IntLanesOrConstBits& mask, \
                    int32_t repeatTime, int32_t srcRepStride, bool calIndex = false, ASC_SITE) {                      \
    ASC_TAKES_MASK(name, T);                                                                                          \
    ASC_REDUCE_TENSOR(name, type, ASC_ORDER, (true, repeatTime, &mask), srcRepStride);                                \
  }
ASC_REDUCE_EXTREME(ReduceMax, MAX)
ASC_REDUCE_EXTREME(ReduceMin, MIN)
#undef ASC_REDUCE_EXTREME
#undef ASC_ORDER
#undef ASC_REDUCE_TENSOR

#define ASC_STRIDES int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride
#define ASC_REDUCE_GROUPS(name, type, group, order)                                                                   \
  ASC_ACCEPTS(name, T);                                                                                               \
  ascendc_sim::reduce_groups({#name, type, ascendc_sim::kDType<T>, order}, ascendc_sim::ReduceGroup::group, dst, src, \
                             {isSetMask, repeatTime, &mask}, {dstRepStride, srcBlkStride, srcRepStride}, site)

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
ASC_API void ReduceRepeat(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                          const ascendc_sim::IntLanesOrConstBits& mask, int32_t repeatTime, ASC_STRIDES,
                          ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ASC_SITE) {
  ASC_SINCE_9_1(T, ReduceRepeat, WholeReduceSum / WholeReduceMax / WholeReduceMin);
  ASC_ACCEPTS_PAIR(ReduceRepeat, T(U));
  ASC_REDUCE_GROUPS(ReduceRepeat, reduceType, Repeat, order);
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
ASC_API void ReduceDataBlock(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                             const ascendc_sim::IntLanesOrConstBits& mask, int32_t repeatTime, ASC_STRIDES, ASC_SITE) {
  ASC_SINCE_9_1(T, ReduceDataBlock, BlockReduceSum / BlockReduceMax / BlockReduceMin);
  ASC_ACCEPTS_PAIR(ReduceDataBlock, T(U));
  ASC_REDUCE_GROUPS(ReduceDataBlock, reduceType, Block, ReduceOrder::ORDER_ONLY_VALUE);
}

template <ReduceType reduceType, typename T, typename U, bool isSetMask = true>
ASC_API void ReducePairElem(const LocalTensor<T>& dst, const LocalTensor<U>& src,
                            const ascendc_sim::IntLanesOrConstBits& mask, int32_t repeatTime, ASC_STRIDES, ASC_SITE) {
  ASC_SINCE_9_1(T, ReducePairElem, PairReduceSum);
  static_assert(reduceType == ReduceType::SUM, "ascendc:unsupported.pair-reduction");
  ASC_ACCEPTS_PAIR(ReducePairElem, T(U));
  ASC_REDUCE_GROUPS(ReducePairElem, reduceType, Pair, ReduceOrder::ORDER_ONLY_VALUE);
}

// The names before CANN 9.1. All but WholeReduce take repeatTime before the mask.

#define ASC_WHOLE_REDUCE(name, type)                                                                            \
  template <typename T, bool isSetMask = true>                                                                  \
  ASC_API void name(ASC_TENSORS, const ascendc_sim::IntLanesOrConstBits& mask, int32_t repeatTime, ASC_STRIDES, \
                    ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, ASC_SITE) {                             \
    ASC_REDUCE_GROUPS(name, ReduceType::type, Repeat, order);                                                   \
  }

ASC_WHOLE_REDUCE(WholeReduceMax, MAX)
ASC_WHOLE_REDUCE(WholeReduceMin, MIN)
#undef ASC_WHOLE_REDUCE

template <typename T, bool isSetMask = true>
ASC_API void WholeReduceSum(ASC_TENSORS, const ascendc_sim::IntLanesOrConstBits& mask, int32_t repeatTime, ASC_STRIDES,
                            ASC_SITE) {
  ASC_REDUCE_GROUPS(WholeReduceSum, ReduceType::SUM, Repeat, ReduceOrder::ORDER_ONLY_VALUE);
}

#define ASC_PART_REDUCE(name, type, group)                                                                      \
  template <typename T, bool isSetMask = true>                                                                  \
  ASC_API void name(ASC_TENSORS, int32_t repeatTime, const ascendc_sim::IntLanesOrConstBits& mask, ASC_STRIDES, \
                    ASC_SITE) {                                                                                 \
    ASC_REDUCE_GROUPS(name, ReduceType::type, group, ReduceOrder::ORDER_ONLY_VALUE);                            \
  }
ASC_PART_REDUCE(BlockReduceSum, SUM, Block)
ASC_PART_REDUCE(BlockReduceMax, MAX, Block)
ASC_PART_REDUCE(BlockReduceMin, MIN, Block)
ASC_PART_REDUCE(PairReduceSum, SUM, Pair)
#undef ASC_PART_REDUCE

template <typename T, bool isSetMask = true>
ASC_API void RepeatReduceSum(ASC_TENSORS, int32_t repeatTime, int32_t elements, int32_t /*dstBlkStride*/,
                             int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride, ASC_SITE) {
  const ascendc_sim::Mask mask{static_cast<uint64_t>(elements)};
  ASC_REDUCE_GROUPS(RepeatReduceSum, ReduceType::SUM, Repeat, ReduceOrder::ORDER_ONLY_VALUE);
}
#undef ASC_REDUCE_GROUPS
#undef ASC_STRIDES
#undef ASC_TENSORS

// What the last reduction left in its register: as values, or as their bits.

template <typename T>
ASC_API T GetAccVal(ASC_SITE) {
  ASC_ACCEPTS(GetReduceRepeatSumSpr, T);
  T sum;
  ascendc_sim::read_reduced_sum(&sum, sizeof(T), site);
  return sum;
}

ASC_API int64_t GetAccVal(ASC_SITE) {
  uint32_t bits;
  ascendc_sim::read_reduced_sum(&bits, sizeof(bits), site);
  return bits;
}

template <typename T>
ASC_API void GetReduceMaxMinCount(T& maxMinValue, T& maxMinIndex, ASC_SITE) {
  ASC_ACCEPTS(GetReduceRepeatMaxMinSpr, T);
  ascendc_sim::read_reduced_extreme(&maxMinValue, &maxMinIndex, sizeof(T), site);
}

template <typename T>
ASC_API void GetReduceMaxMinCount(uint32_t& maxMinValue, uint32_t& maxMinIndex, ASC_SITE) {
  ASC_ACCEPTS(GetReduceRepeatMaxMinSpr, T);
  ascendc_sim::read_reduced_extreme(&maxMinValue, &maxMinIndex, sizeof(uint32_t), site);
  if (sizeof(T) == 2) maxMinValue &= 0xFFFF;
}

template <typename T>
ASC_API T GetReduceRepeatSumSpr(ASC_SITE) {
  ASC_SINCE_9_0(T, GetReduceRepeatSumSpr, GetAccVal);
  return GetAccVal<T>(site);
}

template <int used = 0>
ASC_API int64_t GetReduceRepeatSumSpr(ASC_SITE) {
  ASC_SINCE_9_0(ascendc_sim::Constant<used>, GetReduceRepeatSumSpr, GetAccVal);
  return GetAccVal(site);
}

#define ASC_EXTREME_REGISTER(Result)                                                          \
  template <typename T>                                                                       \
  ASC_API void GetReduceRepeatMaxMinSpr(Result& maxMinValue, Result& maxMinIndex, ASC_SITE) { \
    ASC_SINCE_9_0(T, GetReduceRepeatMaxMinSpr, GetReduceMaxMinCount);                         \
    GetReduceMaxMinCount<T>(maxMinValue, maxMinIndex, site);                                  \
  }
ASC_EXTREME_REGISTER(T)
ASC_EXTREME_REGISTER(uint32_t)
#undef ASC_EXTREME_REGISTER

}  // namespace AscendC
