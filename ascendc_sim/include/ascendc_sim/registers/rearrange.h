// The register calls that move lanes, or number them.
#pragma once

#include "ascendc_sim/registers/types.h"

namespace AscendC::Reg {

#define ASC_REG_WEAVE(name)                                                                            \
  template <typename T = DefaultType, typename U>                                                      \
  ASC_API void name(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1, ASC_SITE) {                        \
    ASC_TYPE_OF(name, T, U);                                                                           \
    ASC_RUN(ASC_REG_CALL(name, "deab", name, ASC_ELEMENT(U)), &dstReg0, &dstReg1, &srcReg0, &srcReg1); \
  }
#define ASC_REG_PACK(name)                                                                                          \
  template <typename T = DefaultType, typename U = DefaultType, HighLowPart part = HighLowPart::LOWEST, typename S, \
            typename V>                                                                                             \
  ASC_API void name(S& dstReg, V& srcReg, ASC_SITE) {                                                               \
    ASC_PAIR_OF(name, name, T, S, U, V);                                                                            \
    ASC_FORM(name, part, part == HighLowPart::LOWEST || S::REG_NUM + V::REG_NUM == 2);                              \
    ASC_RUN(ASC_REG_CALL(name, "da", name, ASC_ELEMENT(S)).from(ASC_ELEMENT(V)).in(part), &dstReg, &srcReg);        \
  }
#define ASC_REG_SQUEEZES(squeeze, unsqueeze)                                                           \
  template <typename T = DefaultType, GatherMaskMode store = GatherMaskMode::NO_STORE_REG, typename U> \
  ASC_API void squeeze(U& dstReg, U& srcReg, MaskReg& mask, ASC_SITE) {                                \
    ASC_LANES_OF(squeeze, Squeeze, T, U);                                                              \
    ASC_RUN(ASC_REG_CALL(squeeze, "dam", Squeeze, ASC_ELEMENT(U)).in(store), &dstReg, &srcReg, &mask); \
  }                                                                                                    \
  template <typename T = DefaultType, typename U>                                                      \
  ASC_API void unsqueeze(U& dstReg, MaskReg& mask, ASC_SITE) {                                         \
    ASC_LANES_OF(unsqueeze, Unsqueeze, T, U);                                                          \
    ASC_RUN(ASC_REG_CALL(unsqueeze, "dm", Unsqueeze, ASC_ELEMENT(U)), &dstReg, &mask);                 \
  }
ASC_REG_WEAVE(Interleave)
ASC_REG_WEAVE(DeInterleave)
ASC_REG_PACK(Pack)
ASC_REG_PACK(UnPack)
ASC_REG_SQUEEZES(Squeeze, Unsqueeze)
ASC_REG_SQUEEZES(GatherMask, PrefixSum)

template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>
ASC_API void Gather(S& dstReg, S& srcReg, V& indexReg, ASC_SITE) {
  ASC_TYPE_OF(Gather, T, S);
  ASC_TYPE_OF(Gather, U, V);
  ASC_FORM(
      Gather, indexReg,
      ascendc_sim::kIsOneOf<ASC_LANE(V), uint8_t, uint16_t, uint32_t> && sizeof(ASC_LANE(V)) == sizeof(ASC_LANE(S)));
  ASC_RUN(ASC_REG_CALL(Gather, "dab", Permute, ASC_ELEMENT(S)).with(ASC_ELEMENT(V)), &dstReg, &srcReg, &indexReg);
}

template <typename T = DefaultType, IndexOrder order = IndexOrder::INCREASE_ORDER, typename U, typename S>
ASC_API void Arange(S& dstReg, U scalarValue, ASC_SITE) {
  ASC_LANES_OF(Arange, Arange, T, S);
  ASC_SCALAR(S, scalarValue);
  ASC_RUN(ASC_REG_CALL(Arange, "ds", Arange, ASC_ELEMENT(S)).in(order), &dstReg, &scalar);
}

template <SpecialPurposeReg spr>
ASC_API void ClearSpr(ASC_SITE) {
  ASC_RUN(ASC_REG_CALL(ClearSpr, "_", ClearCount), 0);
}

}  // namespace AscendC::Reg
