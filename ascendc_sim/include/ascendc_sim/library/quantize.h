// Conversions between floats and scaled integers.
#pragma once

#include "ascendc_sim/library/functions.h"

namespace AscendC {

struct AscendQuantConfig {
  constexpr AscendQuantConfig(uint32_t count, uint32_t offsets, uint32_t scales, uint32_t scratch)
      : calcCount(count), offsetCount(offsets), scaleCount(scales), workLocalSize(scratch) {}

  uint32_t calcCount = 0;
  uint32_t offsetCount = 0;
  uint32_t scaleCount = 0;
  uint32_t workLocalSize = 0;
};
inline constexpr AscendQuantConfig ASCEND_QUANT_DEFAULT_CFG = {0, 0, 0, 0};

enum class DeQuantMode : uint8_t { DEQUANT_WITH_SINGLE_ROW = 0, DEQUANT_WITH_MULTI_ROW };
struct DequantParams {
  uint32_t m;
  uint32_t n;
  uint32_t calCount;
};

struct AntiQuantShapeInfo {
  uint32_t offsetHeight = 0;
  uint32_t offsetWidth = 0;
  uint32_t scaleHeight = 0;
  uint32_t scaleWidth = 0;
};

}  // namespace AscendC

namespace ascendc_sim::library {

void quantize(Tensor dst, Tensor src, Source scale, Source offset, uint32_t channels, uint32_t count,
              const Context& context);
void dequantize(Tensor dst, Tensor src, Source scale, AscendC::DequantParams shape, AscendC::DeQuantMode mode,
                const Context& context);
void antiquantize(Tensor dst, Tensor src, Source offset, Source scale, uint32_t k, bool transposed,
                  AscendC::AntiQuantShapeInfo shape, const Context& context);

}  // namespace ascendc_sim::library

namespace AscendC {

#define ASC_QUANT(SCRATCH, scratch, PARAMETERS, scale, offset, channels, count)                                      \
  template <typename T, bool isReuseSource = false, const AscendQuantConfig& config = ASCEND_QUANT_DEFAULT_CFG>      \
  ASC_API void AscendQuant(const LocalTensor<int8_t>& dst, const LocalTensor<T>& src, SCRATCH() ASC_LIST PARAMETERS, \
                           ASC_SITE) {                                                                               \
    ASC_ACCEPTS(AscendQuant, T);                                                                                     \
    ascendc_sim::library::quantize(dst, src, scale, offset, channels, count, {"AscendQuant", scratch, site});        \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_QUANT, (float scale, float offset), scale, offset, 0, src.GetSize())
ASC_BOTH_SCRATCH_FORMS(ASC_QUANT, (float scale, float offset, uint32_t calCount), scale, offset, 0, calCount)
ASC_BOTH_SCRATCH_FORMS(ASC_QUANT, (const LocalTensor<T>& scale, T offset), scale, double(offset), scale.GetSize(),
                       src.GetSize())
ASC_BOTH_SCRATCH_FORMS(ASC_QUANT, (const LocalTensor<T>& scale, T offset, uint32_t scaleCount, uint32_t calCount),
                       scale, double(offset), scaleCount, calCount)
ASC_BOTH_SCRATCH_FORMS(ASC_QUANT, (const LocalTensor<T>& scale, const LocalTensor<T>& offset), scale, offset,
                       scale.GetSize(), src.GetSize())
ASC_BOTH_SCRATCH_FORMS(ASC_QUANT,
                       (const LocalTensor<T>& scale, const LocalTensor<T>& offset, uint32_t scaleCount, uint32_t,
                        uint32_t calCount),
                       scale, offset, scaleCount, calCount)

#define ASC_DEQUANT(SCRATCH, scratch, Scale, scale)                                                         \
  template <typename dstT, typename scaleT, DeQuantMode mode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>        \
  ASC_API void AscendDequant(const LocalTensor<dstT>& dst, const LocalTensor<int32_t>& src, Scale deqScale, \
                             SCRATCH() DequantParams params, ASC_SITE) {                                    \
    ASC_ACCEPTS(AscendDequant, dstT);                                                                       \
    if constexpr (std::is_same_v<dstT, half>) {                                                             \
      ASC_ACCEPTS_FOR(AscendDequant, packed_scales, scaleT);                                                \
    } else {                                                                                                \
      ASC_ACCEPTS_FOR(AscendDequant, scales, scaleT);                                                       \
    }                                                                                                       \
    ascendc_sim::library::dequantize(dst, src, scale, params, mode, {"AscendDequant", scratch, site});      \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_DEQUANT, const LocalTensor<scaleT>&, deqScale)
ASC_BOTH_SCRATCH_FORMS(ASC_DEQUANT, scaleT, ascendc_sim::library::value_of(deqScale))

// The older forms, with a count or with nothing in place of DequantParams.
#define ASC_OLD_DEQUANT(...)                                                                       \
  template <typename dstT, typename scaleT, DeQuantMode = DeQuantMode::DEQUANT_WITH_SINGLE_ROW>    \
  ASC_API void AscendDequant(const LocalTensor<dstT>&, const LocalTensor<int32_t>&, __VA_ARGS__) { \
    ASC_OVERLOAD_NOT_SIMULATED(AscendDequant, dstT);                                               \
  }
ASC_OLD_DEQUANT(const LocalTensor<scaleT>&, uint32_t = 0)
ASC_OLD_DEQUANT(const LocalTensor<scaleT>&, const LocalTensor<uint8_t>&, uint32_t = 0)

#define ASC_ANTIQUANT(SCRATCH, scratch, PARAMETERS, offset, scale)                                           \
  template <typename In, typename Out, bool isTranspose>                                                     \
  ASC_API void AscendAntiQuant(const LocalTensor<Out>& dst, const LocalTensor<In>& src, ASC_LIST PARAMETERS, \
                               SCRATCH() uint32_t k, const AntiQuantShapeInfo& shape = {}, ASC_SITE) {       \
    ASC_ACCEPTS(AscendAntiQuant, Out);                                                                       \
    static_assert(std::is_same_v<In, int8_t>,                                                                \
                  "ascendc:not-simulated.library-dtype call=AscendAntiQuant;simulated=int8_t");              \
    ascendc_sim::library::antiquantize(dst, src, offset, scale, k, isTranspose, shape,                       \
                                       {"AscendAntiQuant", scratch, site});                                  \
  }
ASC_BOTH_SCRATCH_FORMS(ASC_ANTIQUANT, (const LocalTensor<Out>& offset, const LocalTensor<Out>& scale), offset, scale)
ASC_ANTIQUANT(ASC_SHARED_SCRATCH, &sharedTmpBuffer, (const LocalTensor<Out>& scale), {}, scale)
ASC_BOTH_SCRATCH_FORMS(ASC_ANTIQUANT, (Out offset, Out scale), ascendc_sim::library::value_of(offset),
                       ascendc_sim::library::value_of(scale))
ASC_ANTIQUANT(ASC_SHARED_SCRATCH, &sharedTmpBuffer, (Out scale), {}, ascendc_sim::library::value_of(scale))

}  // namespace AscendC
