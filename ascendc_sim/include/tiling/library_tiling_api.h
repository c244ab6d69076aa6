// Host functions that fill the vector library's tiling structs. Each takes the kernel's struct or its optiling class.
#pragma once

#include "register/tilingdata_base.h"
#include "tiling/library_sizes.h"

#define ASC_HOST_FIELD(type, name) TILING_DATA_FIELD_DEF(type, name);
#define ASC_HOST_TILING(name, FIELDS) BEGIN_TILING_DATA_DEF(name) FIELDS(ASC_HOST_FIELD) END_TILING_DATA_DEF

namespace optiling {
ASC_LIBRARY_TILINGS(ASC_HOST_TILING)
}

namespace ascendc_sim {

// Where a tiling function writes: the two forms of a struct have one layout.
template <typename Plain, typename Host>
struct Either {
  Either(Plain& plain) : bytes(&plain) {}
  Either(Host& host) : bytes(&host) {}
  void assign(const Plain& value) const { std::memcpy(bytes, &value, sizeof value); }
  Plain value() const {
    Plain plain;
    std::memcpy(static_cast<void*>(&plain), bytes, sizeof plain);
    return plain;
  }

  void* bytes;
};

}  // namespace ascendc_sim

#define ASC_EITHER(name) ::ascendc_sim::Either<::name, ::optiling::name>

namespace AscendC {

void SoftMaxTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                       ASC_EITHER(SoftMaxTiling) tiling);
void LogSoftMaxTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                          ASC_EITHER(LogSoftMaxTiling) tiling);
void SoftMaxGradTilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize, uint32_t localWorkSpaceSize,
                           ASC_EITHER(SoftMaxTiling) tiling, bool isFront = false);
void SoftMaxFlashV2TilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, ASC_EITHER(SoftMaxTiling) tiling, bool isUpdate,
                              bool isBasicBlock = false, bool isFlashOutputBrc = false);
void SoftMaxFlashV3TilingFunc(const ge::Shape& srcShape, uint32_t dataTypeSize1, uint32_t dataTypeSize2,
                              uint32_t localWorkSpaceSize, ASC_EITHER(SoftMaxTiling) tiling, bool isUpdate,
                              bool isBasicBlock = false);
bool IsBasicBlockInSoftMax(ASC_EITHER(SoftMaxTiling) tiling, uint32_t dataTypeSize = 2);

bool GetRmsNormTilingInfo(const ge::Shape& srcShape, const ge::Shape& originSrcShape, uint32_t stackBufferByteSize,
                          uint32_t typeSize, ASC_EITHER(RmsNormTiling) tiling, bool isBasicBlock = false);
void GetLayerNormNDTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, ASC_EITHER(LayerNormTiling) tiling);
void GetLayerNormNDTillingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                               bool isReuseSource, optiling::LayerNormTiling& tiling);
void GetLayerNormNDTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                              bool isReuseSource, bool isComputeRstd, ASC_EITHER(LayerNormSeparateTiling) tiling);
void GetLayerNormGradNDTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                  bool isReuseSource, ASC_EITHER(LayerNormGradTiling) tiling);
void GetLayerNormGradBetaNDTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                      bool isReuseSource, ASC_EITHER(LayerNormGradBetaTiling) tiling);
bool GetDeepNormTilingInfo(const ge::Shape& srcShape, const ge::Shape& originSrcShape, uint32_t stackBufferSize,
                           uint32_t typeSize, bool isReuseSource, bool isBasicBlock, ASC_EITHER(DeepNormTiling) tiling);

bool TopKTilingFunc(const platform_ascendc::PlatformAscendC& platform, int32_t inner, int32_t outter, int32_t k,
                    uint32_t dataTypeSize, bool isInitIndex, TopKMode mode, bool isLargest,
                    ASC_EITHER(TopkTiling) tiling);
void GetTransposeTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                            uint32_t transposeTypeIn, ASC_EITHER(ConfusionTransposeTiling) tiling);
void GetConfusionTransposeTilingInfo(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                                     uint32_t transposeTypeIn, ASC_EITHER(ConfusionTransposeTiling) tiling);
void PadTilingFunc(const ge::Shape& srcShape, const ge::Shape& oriSrcShape, uint32_t stackBufferSize, uint32_t typeSize,
                   ASC_EITHER(PadTiling) tiling);
void UnPadTilingFunc(const ge::Shape& srcShape, uint32_t stackBufferSize, uint32_t typeSize,
                     ASC_EITHER(UnPadTiling) tiling);

}  // namespace AscendC
