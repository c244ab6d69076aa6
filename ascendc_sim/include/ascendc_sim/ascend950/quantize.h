// Ascend 950's conversions with one scale for a whole matrix, or for each column, row or group.
#pragma once

#include "ascendc_sim/ascend950/rescale.h"

namespace AscendC {

#define ASC_SCALING(Name, ...)                                                      \
  enum class Name##Policy : int32_t{PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP}; \
  struct Name##Config {                                                             \
    Name##Policy policy;                                                            \
    bool hasOffset = false;                                                         \
    __VA_ARGS__                                                                     \
    int32_t kDim = 1;                                                               \
  };                                                                                \
  struct Name##Params {                                                             \
    uint32_t m;                                                                     \
    uint32_t n;                                                                     \
    uint32_t groupSize = 0;                                                         \
  };
ASC_SCALING(Quantize, RoundMode roundMode = RoundMode::CAST_RINT;)
ASC_SCALING(AntiQuantize, )
ASC_SCALING(Dequantize, )
#undef ASC_SCALING

#define ASC_RESCALE(Name, parameters, Narrow, Wide, narrow_types, shifts_first, mode)                               \
  template <const Name##Config& config, typename T, typename U, typename S, typename V>                             \
  ASC_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ASC_UNPACK parameters,                    \
                    const Name##Params& params, ASC_SITE) {                                                         \
    static_assert(ascendc_sim::kPerUnit<Narrow> == 1, "ascendc:not-simulated.dtype call=" #Name ";dtype=fp4");      \
    ASC_ACCEPTS_ONLY(Name, Narrow, ASC_UNPACK narrow_types);                                                        \
    ASC_ACCEPTS_ONLY(Name, Wide, half, bfloat16_t, float);                                                          \
    ASC_UNIT::rescale(                                                                                              \
        dst, src, ASC_UNIT::factor(scale), config.hasOffset ? ASC_UNIT::factor(offset) : 0.0,                       \
        {ASC_UNIT::ScaleFor(config.policy), config.kDim, params.m, params.n, params.groupSize, shifts_first, mode}, \
        {#Name, nullptr, site});                                                                                    \
  }
#define ASC_FACTORS_OF_ROWS const S &scale, const V &offset
#define ASC_SPARE const LocalTensor<uint8_t>& /*sharedTmpBuffer*/
#define ASC_OF_8_BITS (int8_t, hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t)
ASC_RESCALE(Quantize, (ASC_FACTORS_OF_ROWS), T, U, ASC_OF_8_BITS, false, config.roundMode)
ASC_RESCALE(Quantize, (ASC_SPARE, ASC_FACTORS_OF_ROWS), T, U, ASC_OF_8_BITS, false, config.roundMode)
ASC_RESCALE(AntiQuantize, (ASC_FACTORS_OF_ROWS), U, T, ASC_OF_8_BITS, true, RoundMode::CAST_RINT)
ASC_RESCALE(AntiQuantize, (ASC_FACTORS_OF_ROWS, ASC_SPARE), U, T, ASC_OF_8_BITS, true, RoundMode::CAST_RINT)
ASC_RESCALE(Dequantize, (ASC_FACTORS_OF_ROWS), U, T, (int32_t, float), false, RoundMode::CAST_RINT)
ASC_RESCALE(Dequantize, (ASC_FACTORS_OF_ROWS, ASC_SPARE), U, T, (int32_t, float), false, RoundMode::CAST_RINT)
#undef ASC_OF_8_BITS
#undef ASC_SPARE
#undef ASC_FACTORS_OF_ROWS
#undef ASC_RESCALE

}  // namespace AscendC
