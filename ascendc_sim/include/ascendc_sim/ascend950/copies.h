// Ascend 950's copies between global memory and the Unified Buffer: compact rows, loops, and up to five axes.
#pragma once

#include "ascendc_sim/ascend950/moves.h"

namespace AscendC {

enum class PaddingMode : uint8_t { Normal, Compact };
enum class DataCopyMVType : uint8_t { UB_TO_OUT, OUT_TO_UB };

struct LoopModeParams {
  LoopModeParams() = default;
  ASC_API LoopModeParams(uint32_t size1, uint32_t size2, uint64_t src1, uint64_t dst1, uint64_t src2, uint64_t dst2)
      : loop1Size(size1),
        loop2Size(size2),
        loop1SrcStride(src1),
        loop1DstStride(dst1),
        loop2SrcStride(src2),
        loop2DstStride(dst2) {}

  uint32_t loop1Size = 0;
  uint32_t loop2Size = 0;
  uint64_t loop1SrcStride = 0;
  uint64_t loop1DstStride = 0;
  uint64_t loop2SrcStride = 0;
  uint64_t loop2DstStride = 0;
};

struct NdDmaConfig {
  static constexpr uint16_t unsetPad = 0xFFFF;

  bool isNearestValueMode = false;
  uint16_t loopLpSize = unsetPad;
  uint16_t loopRpSize = unsetPad;
  bool ascOptimize = false;
};
constexpr NdDmaConfig kDefaultNdDmaConfig = {}, kDefaultMultiCopyConfig = {};

template <uint8_t dim>
struct NdDmaLoopInfo {
  static_assert(dim >= 1 && dim <= 5, "ascendc:unsupported.copy-axes");

  uint64_t loopSrcStride[dim] = {};
  uint32_t loopDstStride[dim] = {};
  uint32_t loopSize[dim] = {};
  uint8_t loopLpSize[dim] = {};
  uint8_t loopRpSize[dim] = {};
};

template <typename T, uint8_t dim>
struct NdDmaParams {
  NdDmaLoopInfo<dim> loopInfo;
  T constantValue;
};

// Their older names.
using MultiCopyConfig = NdDmaConfig;
template <uint8_t dim>
using MultiCopyLoopInfo = NdDmaLoopInfo<dim>;
template <typename T, uint8_t dim>
using MultiCopyParams = NdDmaParams<T, dim>;

#define ASC_PADDED(Params, PadParams)                                                                                  \
  template <typename T, PaddingMode mode = PaddingMode::Normal>                                                        \
  ASC_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Params& params,                \
                           const PadParams& pad, ASC_SITE) {                                                           \
    ASC_UNIT::copy_padded(                                                                                             \
        dst, src, sizeof(T),                                                                                           \
        {params.blockCount, params.blockLen, params.srcStride, params.dstStride, mode == PaddingMode::Compact},        \
        {pad.isPad, pad.leftPadding, pad.rightPadding, &pad.paddingValue}, site);                                      \
  }                                                                                                                    \
  template <typename T, PaddingMode mode = PaddingMode::Normal>                                                        \
  ASC_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Params& params, ASC_SITE) {    \
    ASC_UNIT::copy_padded(                                                                                             \
        dst, src, sizeof(T),                                                                                           \
        {params.blockCount, params.blockLen, params.srcStride, params.dstStride, mode == PaddingMode::Compact}, site); \
  }
ASC_PADDED(DataCopyExtParams, DataCopyPadExtParams<T>)
ASC_PADDED(DataCopyParams, DataCopyPadParams)
#undef ASC_PADDED

ASC_API void SetLoopModePara(const LoopModeParams& loopParams, DataCopyMVType type, ASC_SITE) {
  const bool loads = type == DataCopyMVType::OUT_TO_UB;
  ASC_UNIT::set_loop_sizes(loads, loopParams.loop1Size, loopParams.loop2Size, site);
  ASC_UNIT::set_loop_strides(loads, 0, loopParams.loop1SrcStride, loopParams.loop1DstStride, site);
  ASC_UNIT::set_loop_strides(loads, 1, loopParams.loop2SrcStride, loopParams.loop2DstStride, site);
}

ASC_API void ResetLoopModePara(DataCopyMVType type, ASC_SITE) { SetLoopModePara({1, 1, 0, 0, 0, 0}, type, site); }

template <typename T, uint8_t dim, const NdDmaConfig& config = kDefaultNdDmaConfig>
ASC_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const NdDmaParams<T, dim>& params,
                      ASC_SITE) {
  const NdDmaLoopInfo<dim>& loops = params.loopInfo;
  ASC_UNIT::Axes axes{{}, ASC_UNIT::bits_of(params.constantValue), config.isNearestValueMode};
  for (int i = 0; i < dim; ++i) {
    axes.of[i] = {loops.loopSrcStride[i], loops.loopDstStride[i], loops.loopSize[i],
                  config.loopLpSize == NdDmaConfig::unsetPad ? uint32_t{loops.loopLpSize[i]} : config.loopLpSize,
                  config.loopRpSize == NdDmaConfig::unsetPad ? uint32_t{loops.loopRpSize[i]} : config.loopRpSize};
  }
  ASC_UNIT::copy_axes("DataCopy", dst, src, sizeof(T), axes, site);
}

// Here an ND-DMA always reads memory itself, so there is no cache to empty.
ASC_API void NdDmaDci() {}

}  // namespace AscendC
