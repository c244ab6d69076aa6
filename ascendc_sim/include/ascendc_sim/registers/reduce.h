// The register calls that fold many lanes into few.
#pragma once

#include "ascendc_sim/registers/types.h"

namespace AscendC::Reg {

// A sum of 16-bit integers has 32 bits.
#define ASC_REDUCTION(name, list, op, type, Dst, Src)                                                  \
  ASC_ZEROES(name, mode);                                                                              \
  if constexpr (type == ReduceType::SUM) {                                                             \
    ASC_REQUIRE("dtype-pair call=Reg::" #name, ASC_LANE(Dst)(ASC_LANE(Src)), ASC_PAIRS_OF_Reg_##list); \
  } else {                                                                                             \
    ASC_LANES_OF(name, list, ASC_LANE(Dst), Src);                                                      \
  }                                                                                                    \
  ASC_TYPE_OF(name, T, Dst);                                                                           \
  ASC_RUN(ASC_REG_CALL(name, "dam", op, ASC_ELEMENT(Dst)).from(ASC_ELEMENT(Src)).in(type), &dstReg, &srcReg, &mask)

#define ASC_REG_WIDENING(name, list, op, type, ...)                              \
  template <__VA_ARGS__ typename T = DefaultType, typename U = DefaultType,      \
            MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V> \
  ASC_API void name(S& dstReg, const V& srcReg, const MaskReg& mask, ASC_SITE) { \
    ASC_TYPE_OF(name, U, V);                                                     \
    ASC_REDUCTION(name, list, op, type, S, V);                                   \
  }
#define ASC_REG_REDUCTION(name, list, op, type, ...)                                                       \
  template <__VA_ARGS__ typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U> \
  ASC_API void name(U& dstReg, const U& srcReg, const MaskReg& mask, ASC_SITE) {                           \
    ASC_REDUCTION(name, list, op, type, U, U);                                                             \
  }

ASC_REG_WIDENING(Reduce, Reduce, Reduce, type, ReduceType type = ReduceType::SUM, )
ASC_REG_WIDENING(ReduceSum, Reduce, Reduce, ReduceType::SUM, )
ASC_REG_REDUCTION(ReduceMax, Reduce, Reduce, ReduceType::MAX, )
ASC_REG_REDUCTION(ReduceMin, Reduce, Reduce, ReduceType::MIN, )
ASC_REG_REDUCTION(ReduceDataBlock, ReduceDataBlock, ReduceBlocks, type, ReduceType type = ReduceType::SUM, )
ASC_REG_WIDENING(ReduceDataBlock, ReduceDataBlock, ReduceBlocks, type, ReduceType type = ReduceType::SUM, )
ASC_REG_REDUCTION(ReduceSumWithDataBlock, ReduceDataBlock, ReduceBlocks, ReduceType::SUM, )
ASC_REG_REDUCTION(ReduceMaxWithDataBlock, ReduceDataBlock, ReduceBlocks, ReduceType::MAX, )
ASC_REG_REDUCTION(ReduceMinWithDataBlock, ReduceDataBlock, ReduceBlocks, ReduceType::MIN, )

#define ASC_REG_PAIRS(name, ...)                                                                                  \
  template <__VA_ARGS__ typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U>        \
  ASC_API void name(U& dstReg, const U& srcReg, const MaskReg& mask, ASC_SITE) {                                  \
    ASC_LANES_OF(name, PairReduceElem, T, U);                                                                     \
    ASC_ZEROES(name, mode);                                                                                       \
    ASC_RUN(ASC_REG_CALL(name, "dam", ReducePairs, ASC_ELEMENT(U)).in(ReduceType::SUM), &dstReg, &srcReg, &mask); \
  }
ASC_REG_PAIRS(PairReduceElem, PairReduce type = PairReduce::SUM, )
ASC_REG_PAIRS(PairReduceSum, )

template <typename T = DefaultType, typename U = DefaultType, HistogramsBinType mode, HistogramsType type, typename S,
          typename V>
ASC_API void Histograms(V& dstReg, S& srcReg, MaskReg& mask, ASC_SITE) {
  ASC_PAIR_OF(Histograms, Histograms, U, V, T, S);
  ASC_RUN(ASC_REG_CALL(Histograms, "dam", Histogram, ASC_ELEMENT(V)).from(ASC_ELEMENT(S)).in(type, mode), &dstReg,
          &srcReg, &mask);
}

}  // namespace AscendC::Reg
