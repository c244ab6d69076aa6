// How exactly Ascend 950 computes a function, and whether it keeps subnormal numbers.
#pragma once

namespace AscendC {

#define ASC_PRECISION(Name, NAME, ...)           \
  enum class Name##Algo{INTRINSIC, __VA_ARGS__}; \
  struct Name##Config {                          \
    Name##Algo algo = Name##Algo::INTRINSIC;     \
  };                                             \
  constexpr Name##Config DEFAULT_##NAME##_CONFIG = {};
ASC_PRECISION(Exp, EXP, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
ASC_PRECISION(Ln, LN, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
ASC_PRECISION(Reciprocal, RECIPROCAL, PRECISION_1ULP_FTZ_TRUE, PRECISION_1ULP_FTZ_FALSE)
ASC_PRECISION(Sqrt, SQRT, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)
ASC_PRECISION(Rsqrt, RSQRT, FAST_INVERSE, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE, PRECISION_1ULP_FTZ_FALSE)
ASC_PRECISION(Div, DIV, DIFF_COMPENSATION, PRECISION_1ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_TRUE, PRECISION_0ULP_FTZ_FALSE,
              PRECISION_1ULP_FTZ_FALSE)
#undef ASC_PRECISION

}  // namespace AscendC

namespace ascendc_sim::ascend950 {

template <typename Algo>
constexpr bool flushes_subnormals(Algo algo) {
  return algo == Algo::INTRINSIC || algo == Algo::PRECISION_1ULP_FTZ_TRUE;
}

constexpr bool flushes_subnormals(AscendC::DivAlgo algo) { return algo < AscendC::DivAlgo::PRECISION_0ULP_FTZ_FALSE; }

}  // namespace ascendc_sim::ascend950
