// Making masks, and computing with them.
#pragma once

#include "ascendc_sim/registers/types.h"

namespace AscendC::Reg {

#define ASC_LANES_LIKE(T, registers) (::ascendc_sim::simd::kElementOf<T, registers>)

template <typename T, const RegTrait& regTrait = RegTraitNumOne>
ASC_API MaskReg UpdateMask(uint32_t& scalarValue, ASC_SITE) {
  MaskReg mask;
  ASC_RUN(ASC_REG_CALL(UpdateMask, "sr", UpdateMask, ASC_LANES_LIKE(T, regTrait.REG_NUM)), &scalarValue, &mask);
  return mask;
}

template <typename T, MaskPattern mode = MaskPattern::ALL, const RegTrait& regTrait = RegTraitNumOne>
ASC_API MaskReg CreateMask(ASC_SITE) {
  MaskReg mask;
  ASC_RUN(ASC_REG_CALL(CreateMask, "nr", CreateMask, ASC_LANES_LIKE(T, regTrait.REG_NUM)), mode, &mask);
  return mask;
}

template <typename T>
ASC_API MaskReg MoveMask(ASC_SITE) {
  ASC_FORM(MoveMask, T, sizeof(T) == 2 || sizeof(T) == 4);
  MaskReg mask;
  ASC_RUN(ASC_REG_CALL(MoveMask, "r", MoveMask, ASC_LANES_LIKE(T, 1)), &mask);
  return mask;
}

template <typename T = DefaultType, int16_t offset, typename U>
ASC_API void MaskGenWithRegTensor(MaskReg& dst, U& srcReg, ASC_SITE) {
  constexpr int kBytes = sizeof(ASC_LANE(U));
  ASC_TYPE_OF(MaskGenWithRegTensor, T, U);
  ASC_FORM(MaskGenWithRegTensor, T, kBytes == 2 || kBytes == 4);
  ASC_FORM(MaskGenWithRegTensor, offset, offset >= 0 && offset < 8 * kBytes);
  ASC_RUN(ASC_REG_CALL(MaskGenWithRegTensor, "pan", MaskOfRegister, ASC_ELEMENT(U)), &dst, &srcReg, offset);
}

#define ASC_MASK_BINARY(name, op)                                                          \
  ASC_API void name(MaskReg& dst, MaskReg& src0, MaskReg& src1, MaskReg& mask, ASC_SITE) { \
    ASC_RUN(ASC_REG_CALL(name, "pfgm", op), &dst, &src0, &src1, &mask);                    \
  }
#define ASC_MASK_UNARY(name, op)                                           \
  ASC_API void name(MaskReg& dst, MaskReg& src, MaskReg& mask, ASC_SITE) { \
    ASC_RUN(ASC_REG_CALL(name, "pfm", op), &dst, &src, &mask);             \
  }
#define ASC_MASK_MOVE(name)      \
  ASC_MASK_UNARY(name, MaskMove) \
  ASC_API void name(MaskReg& dst, MaskReg& src, ASC_SITE) { ASC_RUN(ASC_REG_CALL(name, "pf", MaskMove), &dst, &src); }
#define ASC_MASK_WEAVE(name, op)                                                               \
  template <typename T>                                                                        \
  ASC_API void name(MaskReg& dst0, MaskReg& dst1, MaskReg& src0, MaskReg& src1, ASC_SITE) {    \
    ASC_FORM(name, T, sizeof(T) <= 4);                                                         \
    ASC_RUN(ASC_REG_CALL(name, "pqfg", op, ASC_LANES_LIKE(T, 1)), &dst0, &dst1, &src0, &src1); \
  }
#define ASC_MASK_PACK(name, op)                                 \
  template <HighLowPart part = HighLowPart::LOWEST>             \
  ASC_API void name(MaskReg& dst, MaskReg& src, ASC_SITE) {     \
    ASC_RUN(ASC_REG_CALL(name, "pf", op).in(part), &dst, &src); \
  }

// clang-format off
ASC_MASK_BINARY(And, MaskAnd) ASC_MASK_BINARY(MaskAnd, MaskAnd)
ASC_MASK_BINARY(Or, MaskOr) ASC_MASK_BINARY(MaskOr, MaskOr)
ASC_MASK_BINARY(Xor, MaskXor) ASC_MASK_BINARY(MaskXor, MaskXor)
ASC_MASK_BINARY(Select, MaskSelect) ASC_MASK_BINARY(MaskSel, MaskSelect)
ASC_MASK_UNARY(Not, MaskNot) ASC_MASK_UNARY(MaskNot, MaskNot)
ASC_MASK_MOVE(Move) ASC_MASK_MOVE(MaskMov)
ASC_MASK_WEAVE(Interleave, MaskInterleave) ASC_MASK_WEAVE(MaskInterleave, MaskInterleave)
ASC_MASK_WEAVE(DeInterleave, MaskDeInterleave) ASC_MASK_WEAVE(MaskDeInterleave, MaskDeInterleave)
ASC_MASK_PACK(Pack, MaskPack) ASC_MASK_PACK(MaskPack, MaskPack)
ASC_MASK_PACK(UnPack, MaskUnPack) ASC_MASK_PACK(MaskUnPack, MaskUnPack)
// clang-format on

}  // namespace AscendC::Reg
