// The register calls whose every lane comes from the same lane of their sources.
#pragma once

#include "ascendc_sim/ascend950/precision.h"
#include "ascendc_sim/registers/types.h"
#include "ascendc_sim/select.h"

namespace AscendC {

enum class LogAlgo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log2Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };
enum class Log10Algo { INTRINSIC, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE };

}  // namespace AscendC

namespace AscendC::Reg {

#define ASC_SPECIFIC_MODE(name)                     \
  struct name##SpecificMode {                       \
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING; \
    name##Algo algo = name##Algo::INTRINSIC;        \
  };
#define ASC_PRECISE_MODE(name)                      \
  struct name##SpecificMode {                       \
    MaskMergeMode mrgMode = MaskMergeMode::ZEROING; \
    bool precisionMode = false;                     \
    name##Algo algo = name##Algo::INTRINSIC;        \
  };
// clang-format off
ASC_SPECIFIC_MODE(Exp) ASC_SPECIFIC_MODE(Ln) ASC_SPECIFIC_MODE(Log) ASC_SPECIFIC_MODE(Log2) ASC_SPECIFIC_MODE(Log10)
ASC_PRECISE_MODE(Div) ASC_PRECISE_MODE(Sqrt)
// clang-format on

}  // namespace AscendC::Reg

namespace ascendc_sim::simd {

// `mode` is a MaskMergeMode, or points to a struct that has one.
constexpr AscendC::Reg::MaskMergeMode merge_mode_of(AscendC::Reg::MaskMergeMode mode) { return mode; }
template <typename Mode>
constexpr AscendC::Reg::MaskMergeMode merge_mode_of(const Mode* mode) {
  return mode->mrgMode;
}

constexpr Precision precision_of(AscendC::Reg::MaskMergeMode) { return kFlushes; }
template <typename Mode>
constexpr Precision precision_of(const Mode* mode) {
  return mode->algo == decltype(mode->algo)::PRECISION_1ULP_FTZ_FALSE ? kKeepsSubnormals : kFlushes;
}
constexpr Precision precision_of(const AscendC::Reg::DivSpecificMode* mode) {
  return ascend950::flushes_subnormals(mode->algo) ? kFlushes : kKeepsSubnormals;
}
constexpr Precision precision_of(const AscendC::Reg::SqrtSpecificMode* mode) {
  using Algo = AscendC::SqrtAlgo;
  const bool flushes = mode->algo == Algo::INTRINSIC || mode->algo == Algo::PRECISION_1ULP_FTZ_TRUE;
  return flushes && !mode->precisionMode ? kFlushes : kKeepsSubnormals;
}

}  // namespace ascendc_sim::simd

namespace AscendC::Reg {

#define ASC_MODED template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U>
#define ASC_MERGES merging(mode == MaskMergeMode::MERGING)

#define ASC_REG_UNARY(name)                                                            \
  ASC_MODED ASC_API void name(U& dstReg, U& srcReg, MaskReg& mask, ASC_SITE) {         \
    ASC_LANES_OF(name, name, T, U);                                                    \
    ASC_ZEROES(name, mode);                                                            \
    ASC_RUN(ASC_REG_CALL(name, "dam", name, ASC_ELEMENT(U)), &dstReg, &srcReg, &mask); \
  }
#define ASC_REG_BINARY(name, op, merge_rule)                                                                \
  ASC_MODED ASC_API void name(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask, ASC_SITE) {                 \
    ASC_LANES_OF(name, op, T, U);                                                                           \
    merge_rule(name, mode);                                                                                 \
    ASC_RUN(ASC_REG_CALL(name, "dabm", op, ASC_ELEMENT(U)).ASC_MERGES, &dstReg, &srcReg0, &srcReg1, &mask); \
  }
#define ASC_WITH_SCALAR \
  template <typename T = DefaultType, typename U, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S>
#define ASC_REG_SCALAR(name, op)                                                                    \
  ASC_WITH_SCALAR ASC_API void name(S& dstReg, S& srcReg, U scalarValue, MaskReg& mask, ASC_SITE) { \
    ASC_LANES_OF(name, name, T, S);                                                                 \
    ASC_ZEROES(name, mode);                                                                         \
    ASC_SCALAR(S, scalarValue);                                                                     \
    ASC_RUN(ASC_REG_CALL(name, "dasm", op, ASC_ELEMENT(S)), &dstReg, &srcReg, &scalar, &mask);      \
  }
#define ASC_REG_FUNCTION(name, op)                                                                                     \
  template <typename T = DefaultType, auto mode = MaskMergeMode::ZEROING, typename U>                                  \
  ASC_API void name(U& dstReg, U& srcReg, MaskReg& mask, ASC_SITE) {                                                   \
    ASC_LANES_OF(name, name, T, U);                                                                                    \
    ASC_ZEROES(name, ascendc_sim::simd::merge_mode_of(mode));                                                          \
    ASC_RUN(ASC_REG_CALL(name, "dam", op, ASC_ELEMENT(U)).in(ascendc_sim::simd::precision_of(mode)), &dstReg, &srcReg, \
            &mask);                                                                                                    \
  }
#define ASC_REG_SHIFT(name)                                                                                     \
  template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING,    \
            typename S, typename V>                                                                             \
  ASC_API void name(S& dstReg, S& srcReg0, V& srcReg1, MaskReg& mask, ASC_SITE) {                               \
    ASC_PAIR_OF(name, name, T, S, U, V);                                                                        \
    ASC_ZEROES(name, mode);                                                                                     \
    ASC_FORM(name, regTrait, S::REG_NUM == V::REG_NUM);                                                         \
    ASC_RUN(ASC_REG_CALL(name, "dabm", name, ASC_ELEMENT(S)).with(ASC_ELEMENT(V)), &dstReg, &srcReg0, &srcReg1, \
            &mask);                                                                                             \
  }                                                                                                             \
  ASC_WITH_SCALAR ASC_API void name##s(S& dstReg, S& srcReg, U scalarValue, MaskReg& mask, ASC_SITE) {          \
    ASC_LANES_OF(name##s, name##s, T, S);                                                                       \
    ASC_ZEROES(name##s, mode);                                                                                  \
    ASC_REQUIRE("operand-dtype call=Reg::" #name "s;operand=scalarValue", U, int16_t);                          \
    ASC_RUN(ASC_REG_CALL(name##s, "danm", name, ASC_ELEMENT(S)), &dstReg, &srcReg, scalarValue, &mask);         \
  }
#define ASC_REG_CARRY(name, with_input, op)                                                                         \
  template <typename T = DefaultType, typename U>                                                                   \
  ASC_API void name(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask, ASC_SITE) {                   \
    ASC_LANES_OF(name, AddC, T, U);                                                                                 \
    ASC_RUN(ASC_REG_CALL(name, "pdabm", op, ASC_ELEMENT(U)), &carry, &dstReg, &srcReg0, &srcReg1, &mask);           \
  }                                                                                                                 \
  template <typename T = DefaultType, typename U>                                                                   \
  ASC_API void with_input(MaskReg& carry, U& dstReg, U& srcReg0, U& srcReg1, MaskReg& carrySrc, MaskReg& mask,      \
                          ASC_SITE) {                                                                               \
    ASC_LANES_OF(with_input, AddC, T, U);                                                                           \
    ASC_RUN(ASC_REG_CALL(with_input, "pdabfm", op, ASC_ELEMENT(U)), &carry, &dstReg, &srcReg0, &srcReg1, &carrySrc, \
            &mask);                                                                                                 \
  }
#define ASC_REG_MOVE(name)                                                                       \
  template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::MERGING, typename U>   \
  ASC_API void name(U& dstReg, U& srcReg, MaskReg mask, ASC_SITE) {                              \
    ASC_LANES_OF(name, Move, T, U);                                                              \
    ASC_FORM(name, mode, mode == MaskMergeMode::MERGING);                                        \
    ASC_RUN(ASC_REG_CALL(name, "dam", Move, ASC_ELEMENT(U)).merging(), &dstReg, &srcReg, &mask); \
  }                                                                                              \
  template <typename T = DefaultType, typename U>                                                \
  ASC_API void name(U& dstReg, U& srcReg, ASC_SITE) {                                            \
    ASC_TYPE_OF(name, T, U);                                                                     \
    ASC_RUN(ASC_REG_CALL(name, "da", Move, ASC_ELEMENT(U)), &dstReg, &srcReg);                   \
  }
#define ASC_REG_COMPARES(name)                                                                            \
  template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U, typename S>                 \
  ASC_API void name(MaskReg& dst, U& srcReg, S scalarValue, MaskReg& mask, ASC_SITE) {                    \
    ASC_LANES_OF(name, Compares, T, U);                                                                   \
    ASC_SCALAR(U, scalarValue);                                                                           \
    ASC_RUN(ASC_REG_CALL(name, "pasm", Compare, ASC_ELEMENT(U)).in(mode), &dst, &srcReg, &scalar, &mask); \
  }

// clang-format off
ASC_REG_UNARY(Abs) ASC_REG_UNARY(Neg) ASC_REG_UNARY(Not) ASC_REG_UNARY(Relu)
ASC_REG_FUNCTION(Exp, Exp) ASC_REG_FUNCTION(Sqrt, Sqrt) ASC_REG_FUNCTION(Ln, Ln) ASC_REG_FUNCTION(Log, Ln)
ASC_REG_FUNCTION(Log2, Log2) ASC_REG_FUNCTION(Log10, Log10)
ASC_REG_BINARY(Add, Add, ASC_MAY_MERGE) ASC_REG_BINARY(Max, Max, ASC_MAY_MERGE) ASC_REG_BINARY(Min, Min, ASC_MAY_MERGE)
ASC_REG_BINARY(Sub, Sub, ASC_ZEROES) ASC_REG_BINARY(Mul, Mul, ASC_ZEROES) ASC_REG_BINARY(Prelu, Prelu, ASC_ZEROES)
ASC_REG_BINARY(And, And, ASC_ZEROES) ASC_REG_BINARY(Or, Or, ASC_ZEROES) ASC_REG_BINARY(Xor, Xor, ASC_ZEROES)
ASC_REG_BINARY(MulAddDst, MulAddDst, ASC_ZEROES) ASC_REG_BINARY(Mula, MulAddDst, ASC_ZEROES)
ASC_REG_BINARY(MulDstAdd, MulDstAdd, ASC_ZEROES) ASC_REG_BINARY(FusedMulDstAdd, MulDstAdd, ASC_ZEROES)
ASC_REG_BINARY(AbsSub, AbsSub, ASC_ZEROES) ASC_REG_BINARY(FusedAbsSub, AbsSub, ASC_ZEROES)
ASC_REG_SCALAR(Adds, Add) ASC_REG_SCALAR(Muls, Mul) ASC_REG_SCALAR(Maxs, Max) ASC_REG_SCALAR(Mins, Min)
ASC_REG_SCALAR(LeakyRelu, Prelu) ASC_REG_SCALAR(Axpy, MulAddDst)
ASC_REG_SHIFT(ShiftLeft) ASC_REG_SHIFT(ShiftRight)
ASC_REG_CARRY(Add, AddC, AddCarry) ASC_REG_CARRY(AddCarryOut, AddCarryOuts, AddCarry)
ASC_REG_CARRY(Sub, SubC, SubCarry) ASC_REG_CARRY(SubCarryOut, SubCarryOuts, SubCarry)
ASC_REG_MOVE(Move) ASC_REG_MOVE(Copy)
ASC_REG_COMPARES(Compares) ASC_REG_COMPARES(CompareScalar)

template <typename T = DefaultType, auto mode = MaskMergeMode::ZEROING, typename U>
                                                        // clang-format on
                                                        ASC_API
    void Div(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask, ASC_SITE) {
  ASC_LANES_OF(Div, Div, T, U);
  ASC_ZEROES(Div, ascendc_sim::simd::merge_mode_of(mode));
  ASC_RUN(ASC_REG_CALL(Div, "dabm", Div, ASC_ELEMENT(U)).in(ascendc_sim::simd::precision_of(mode)), &dstReg, &srcReg0,
          &srcReg1, &mask);
}

// Of complex numbers.
template <typename T = DefaultType, typename U = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename S,
          typename V>
ASC_API void Abs(S& dstReg, V& srcReg, MaskReg& mask, ASC_SITE) {
  ASC_PAIR_OF(Abs, Abs, T, S, U, V);
  ASC_ZEROES(Abs, mode);
  ASC_RUN(ASC_REG_CALL(Abs, "dam", Modulus, ASC_ELEMENT(S)).from(ASC_ELEMENT(V)), &dstReg, &srcReg, &mask);
}

template <typename T = DefaultType, typename U>
ASC_API void Mull(U& dstReg0, U& dstReg1, U& srcReg0, U& srcReg1, MaskReg& mask, ASC_SITE) {
  ASC_LANES_OF(Mull, Mull, T, U);
  ASC_RUN(ASC_REG_CALL(Mull, "deabm", Mull, ASC_ELEMENT(U)), &dstReg0, &dstReg1, &srcReg0, &srcReg1, &mask);
}

template <typename T = DefaultType, CMPMODE mode = CMPMODE::EQ, typename U>
ASC_API void Compare(MaskReg& dst, U& srcReg0, U& srcReg1, MaskReg& mask, ASC_SITE) {
  ASC_LANES_OF(Compare, Compare, T, U);
  ASC_RUN(ASC_REG_CALL(Compare, "pabm", Compare, ASC_ELEMENT(U)).in(mode), &dst, &srcReg0, &srcReg1, &mask);
}

template <typename T = DefaultType, typename U>
ASC_API void Select(U& dstReg, U& srcReg0, U& srcReg1, MaskReg& mask, ASC_SITE) {
  ASC_LANES_OF(Select, Select, T, U);
  ASC_RUN(ASC_REG_CALL(Select, "dabm", Select, ASC_ELEMENT(U)), &dstReg, &srcReg0, &srcReg1, &mask);
}

template <typename T = DefaultType, typename U, typename S>
ASC_API void Duplicate(S& dstReg, U scalarValue, ASC_SITE) {
  ASC_TYPE_OF(Duplicate, T, S);
  ASC_SCALAR(S, scalarValue);
  ASC_RUN(ASC_REG_CALL(Duplicate, "ds", Duplicate, ASC_ELEMENT(S)), &dstReg, &scalar);
}

template <typename T = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, typename U, typename S>
ASC_API void Duplicate(S& dstReg, U scalarValue, MaskReg& mask, ASC_SITE) {
  ASC_TYPE_OF(Duplicate, T, S);
  ASC_SCALAR(S, scalarValue);
  ASC_RUN(ASC_REG_CALL(Duplicate, "dsm", Duplicate, ASC_ELEMENT(S)).ASC_MERGES, &dstReg, &scalar, &mask);
}

template <typename T = DefaultType, HighLowPart pos = HighLowPart::LOWEST, MaskMergeMode mode = MaskMergeMode::ZEROING,
          typename S>
ASC_API void Duplicate(S& dstReg, S& srcReg, MaskReg& mask, ASC_SITE) {
  ASC_TYPE_OF(Duplicate, T, S);
  ASC_RUN(ASC_REG_CALL(Duplicate, "dam", Broadcast, ASC_ELEMENT(S)).in(pos).ASC_MERGES, &dstReg, &srcReg, &mask);
}

}  // namespace AscendC::Reg
