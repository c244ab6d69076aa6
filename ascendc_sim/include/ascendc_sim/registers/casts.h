// The register calls that round, or change the type of the lanes.
#pragma once

#include "ascendc_sim/cast.h"
#include "ascendc_sim/registers/types.h"

namespace AscendC::Reg {

struct CastTrait {
  RegLayout layoutMode = RegLayout::UNKNOWN;
  SatMode satMode = SatMode::UNKNOWN;
  MaskMergeMode mrgMode = MaskMergeMode::UNKNOWN;
  RoundMode roundMode = RoundMode::UNKNOWN;
};
inline constexpr CastTrait castTrait = {};

}  // namespace AscendC::Reg

namespace ascendc_sim::simd {

// The narrower type has several places for each lane of the wider, and the layout names one.
constexpr bool fits_layout(Element a, Element b, AscendC::Reg::RegLayout layout) {
  const int wider = a.bytes > b.bytes ? a.bytes : b.bytes;
  const int places = has_four_bits(a.dtype) || has_four_bits(b.dtype) ? 4 : wider * wider / (a.bytes * b.bytes);
  return places == 1 || wider == 8 || (static_cast<int>(layout) >= 0 && static_cast<int>(layout) < places);
}

}  // namespace ascendc_sim::simd

namespace AscendC::Reg {

template <typename T = DefaultType, typename U = DefaultType, const CastTrait& trait = castTrait, typename S,
          typename V>
ASC_API void Cast(S& dstReg, V& srcReg, MaskReg& mask, ASC_SITE) {
  ASC_PAIR_OF(Cast, Cast, T, S, U, V);
  ASC_FORM(Cast, layoutMode, ascendc_sim::simd::fits_layout(ASC_ELEMENT(S), ASC_ELEMENT(V), trait.layoutMode));
  ASC_RUN(ASC_REG_CALL(Cast, "dam", Cast, ASC_ELEMENT(S))
              .from(ASC_ELEMENT(V))
              .in(trait.roundMode, trait.layoutMode, trait.satMode)
              .merging(trait.mrgMode == MaskMergeMode::MERGING),
          &dstReg, &srcReg, &mask);
}

template <typename T = DefaultType, RoundMode roundMode = RoundMode::CAST_NONE,
          MaskMergeMode mode = MaskMergeMode::ZEROING, typename S>
ASC_API void Truncate(S& dstReg, S& srcReg, MaskReg& mask, ASC_SITE) {
  ASC_LANES_OF(Truncate, Truncate, T, S);
  ASC_ZEROES(Truncate, mode);
  ASC_FORM(Truncate, roundMode, roundMode != RoundMode::CAST_ODD && roundMode != RoundMode::CAST_HYBRID);
  ASC_RUN(ASC_REG_CALL(Truncate, "dam", Truncate, ASC_ELEMENT(S)).in(roundMode), &dstReg, &srcReg, &mask);
}

#define ASC_REG_FUSED_CASTS(exp_sub, muls_cast)                                                                      \
  template <typename T = DefaultType, typename U = DefaultType, RegLayout layout = RegLayout::ZERO,                  \
            MaskMergeMode mode = MaskMergeMode::ZEROING, typename S, typename V>                                     \
  ASC_API void exp_sub(S& dstReg, V& srcReg0, V& srcReg1, MaskReg& mask, ASC_SITE) {                                 \
    ASC_PAIR_OF(exp_sub, ExpSub, T, S, U, V);                                                                        \
    ASC_ZEROES(exp_sub, mode);                                                                                       \
    ASC_FORM(exp_sub, layout, layout == RegLayout::ZERO || layout == RegLayout::ONE);                                \
    ASC_RUN(ASC_REG_CALL(exp_sub, "dabm", ExpSub, ASC_ELEMENT(S)).from(ASC_ELEMENT(V)).in(0, layout), &dstReg,       \
            &srcReg0, &srcReg1, &mask);                                                                              \
  }                                                                                                                  \
  template <typename T0 = DefaultType, typename T1 = DefaultType, typename T2, RegLayout layout = RegLayout::ZERO,   \
            typename T3, typename T4>                                                                                \
  ASC_API void muls_cast(T3& dstReg, T4& srcReg, T2 scalarValue, MaskReg& mask, ASC_SITE) {                          \
    ASC_PAIR_OF(muls_cast, MulsCast, T0, T3, T1, T4);                                                                \
    ASC_FORM(muls_cast, layout, layout == RegLayout::ZERO || layout == RegLayout::ONE);                              \
    ASC_SCALAR(T4, scalarValue);                                                                                     \
    ASC_RUN(ASC_REG_CALL(muls_cast, "dasm", MulsCast, ASC_ELEMENT(T3)).from(ASC_ELEMENT(T4)).in(0, layout), &dstReg, \
            &srcReg, &scalar, &mask);                                                                                \
  }
ASC_REG_FUSED_CASTS(ExpSub, MulsCast)
ASC_REG_FUSED_CASTS(FusedExpSub, FusedMulsCast)

}  // namespace AscendC::Reg

// CANN has these for its own use, and the vendor's examples borrow them.
namespace AscendC {

#define ASC_CAST_TRAIT(name, layout, saturation, rounding)                                  \
  inline constexpr Reg::CastTrait name = {Reg::RegLayout::layout, Reg::SatMode::saturation, \
                                          Reg::MaskMergeMode::ZEROING, RoundMode::rounding};
#define ASC_CAST_TRAITS(letter, rounding)                         \
  ASC_CAST_TRAIT(layoutZMrgZRnd##letter, ZERO, UNKNOWN, rounding) \
  ASC_CAST_TRAIT(MrgZRnd##letter, UNKNOWN, UNKNOWN, rounding)     \
  ASC_CAST_TRAIT(MrgZRnd##letter##SatS, UNKNOWN, SAT, rounding)
ASC_CAST_TRAITS(R, CAST_RINT)
ASC_CAST_TRAITS(A, CAST_ROUND)
ASC_CAST_TRAITS(F, CAST_FLOOR)
ASC_CAST_TRAITS(C, CAST_CEIL)
ASC_CAST_TRAITS(Z, CAST_TRUNC)
ASC_CAST_TRAIT(layoutZMrgZ, ZERO, UNKNOWN, UNKNOWN)
ASC_CAST_TRAIT(layoutZSatSMrgZ, ZERO, SAT, UNKNOWN)
ASC_CAST_TRAIT(layoutZSatSMrgZRndR, ZERO, SAT, CAST_RINT)
ASC_CAST_TRAIT(layoutZSatSMrgZRndA, ZERO, SAT, CAST_ROUND)
ASC_CAST_TRAIT(LayoutZMrgZRndRSatS, ZERO, SAT, CAST_RINT)
ASC_CAST_TRAIT(LayoutZMrgZRndASatS, ZERO, SAT, CAST_ROUND)
ASC_CAST_TRAIT(LayoutZMrgZRndRSatNS, ZERO, NO_SAT, CAST_RINT)
ASC_CAST_TRAIT(LayoutZMrgZRndASatNS, ZERO, NO_SAT, CAST_ROUND)

}  // namespace AscendC
