// Host helpers that say how much temporary space a library call needs, in bytes. Like all of tiling/, this is C++11.
#pragma once

#include "graph/tensor.h"
#include "kernel_tiling/library_tiling.h"
#include "tiling/platform/platform_ascendc.h"

// The elementwise calls whose two helpers have the usual parameters.
// clang-format off
#define ASC_USUALLY_SIZED(X) \
  X(Acos) X(Acosh) X(Asin) X(Asinh) X(Atan) X(Atanh) X(Axpy) X(Ceil) X(Cos) X(Cosh) X(Erf) X(Erfc) X(Floor) X(Fmod) \
  X(Frac) X(GeGLU) X(Lgamma) X(Log) X(Log10) X(Log2) X(Sign) X(Sin) X(Sinh) X(Tan) X(Tanh) X(Trunc) X(Xor)
// X(name, reducer)
#define ASC_PATTERN_SIZED(X) \
  X(ReduceSum, Sum) X(ReduceMean, Sum) X(ReduceProd, Product) X(ReduceMax, Extreme) X(ReduceMin, Extreme) \
  X(ReduceAny, Extreme) X(ReduceAll, Extreme)
// clang-format on

#define ASC_SHAPE const ge::Shape &srcShape, uint32_t typeSize
#define ASC_PLATFORM const platform_ascendc::PlatformAscendC&
#define ASC_SIZES uint32_t &maxValue, uint32_t &minValue
#define ASC_FACTORS uint32_t &maxLiveNodeCount, uint32_t &extraBuf

namespace AscendC {

#define ASC_HELPERS(name)                                                  \
  void Get##name##MaxMinTmpSize(ASC_SHAPE, bool isReuseSource, ASC_SIZES); \
  void Get##name##TmpBufferFactorSize(uint32_t typeSize, ASC_FACTORS);
ASC_USUALLY_SIZED(ASC_HELPERS)
ASC_HELPERS(Clamp)
#undef ASC_HELPERS

void GetSigmoidMaxMinTmpSize(ASC_SHAPE, bool isReuseSource, ASC_SIZES);
void GetReGluMaxMinTmpSize(ASC_SHAPE, bool isReuseSource, ASC_SIZES);
void GetSiluTmpSize(ASC_SHAPE, bool isReuseSource, ASC_SIZES);
void GetSwishTmpSize(ASC_SHAPE, bool isReuseSource, ASC_SIZES);
void GetGeluMaxMinTmpSize(ASC_SHAPE, ASC_SIZES);
uint32_t GetGeluMaxTmpSize(ASC_SHAPE);
uint32_t GetGeluMinTmpSize(ASC_SHAPE);
void GetSwiGLUMaxMinTmpSize(ASC_SHAPE, ASC_SIZES, bool isReuseSource);
void GetSwiGLUTmpBufferFactorSize(uint32_t typeSize, ASC_FACTORS);
void GetRoundMaxMinTmpSize(ASC_PLATFORM, ASC_SHAPE, bool isReuseSource, ASC_SIZES);
void GetRoundTmpBufferFactorSize(ASC_PLATFORM, uint32_t typeSize, ASC_FACTORS);
bool GetExpMaxMinTmpSize(ASC_SHAPE, bool isReuseSource, ASC_SIZES);
void GetExpTmpBufferFactorSize(uint32_t typeSize, ASC_FACTORS);
void GetPowerMaxMinTmpSize(const ge::Shape& srcShape1, const ge::Shape& srcShape2, bool typeIsInt, uint32_t typeSize,
                           bool isReuseSource, ASC_SIZES);
void GetPowerTmpBufferFactorSize(bool baseIsTensor, bool expIsTensor, bool typeIsInt, uint32_t typeSize, ASC_FACTORS);

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool isReuseSource, ASC_SIZES);
void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool isReuseSource, ASC_SIZES);
void GetMeanTmpBufferFactorSize(uint32_t typeSize, ASC_FACTORS);
#define ASC_HELPER(name, reducer)                                                                        \
  void Get##name##MaxMinTmpSize(const ge::Shape& srcShape, ge::DataType dataType, ReducePattern pattern, \
                                bool isSrcInnerPad, bool isReuseSource, ASC_SIZES);
ASC_PATTERN_SIZED(ASC_HELPER)
#undef ASC_HELPER
void GetCumSumMaxMinTmpSize(ASC_SHAPE, bool isLastAxis, bool isReuseSource, ASC_SIZES);
bool GetTopKMaxMinTmpSize(ASC_PLATFORM, int32_t inner, int32_t outter, bool isReuseSource, bool isInitIndex,
                          TopKMode mode, bool isLargest, uint32_t dataTypeSize, ASC_SIZES);

// These come as two functions, one for each size.
#define ASC_HELPERS(Bound)                                                                              \
  uint32_t GetSoftMax##Bound##TmpSize(ASC_SHAPE, bool isReuseSource);                                   \
  uint32_t GetLogSoftMax##Bound##TmpSize(ASC_SHAPE, bool isReuseSource);                                \
  uint32_t GetSoftMaxGrad##Bound##TmpSize(ASC_SHAPE, bool isFront, bool isReuseSource);                 \
  uint32_t GetSoftMaxFlashV2##Bound##TmpSize(ASC_SHAPE, uint32_t dataTypeSize2, bool isUpdate,          \
                                             bool isBasicBlock = false, bool isFlashOutputBrc = false); \
  uint32_t GetSoftMaxFlash##Bound##TmpSize(ASC_SHAPE, bool isUpdate, bool isReuseSource);               \
  uint32_t GetDropOut##Bound##TmpSize(ASC_SHAPE, bool isReuseSource);                                   \
  uint32_t GetSelect##Bound##TmpSize(ASC_SELECTION);                                                    \
  uint32_t GetSelectWithBytesMask##Bound##TmpSize(ASC_SELECTION);                                       \
  uint32_t GetAscendAntiQuant##Bound##TmpSize(ASC_ANTIQUANTISING);
#define ASC_SELECTION                                                                                       \
  const ge::Shape &src0Shape, const ge::Shape &src1Shape, uint32_t srcTypeSize, const ge::Shape &maskShape, \
      uint32_t maskTypeSize, bool isReuseMask
#define ASC_ANTIQUANTISING                                                                              \
  const ge::Shape &srcShape, const ge::Shape &scaleShape, bool isTranspose, ge::DataType inputDataType, \
      ge::DataType outputDataType
ASC_HELPERS(Max)
ASC_HELPERS(Min)
#undef ASC_HELPERS
void GetSoftMaxFlashV3MaxMinTmpSize(ASC_SHAPE, uint32_t dataTypeSize2, ASC_SIZES, bool isUpdate,
                                    bool isBasicBlock = false);

bool GetRmsNormMaxMinTmpSize(ASC_SHAPE, ASC_SIZES, bool isBasicBlock = false);
void GetLayerNormMaxMinTmpSize(ASC_SHAPE, bool isReuseSource, ASC_SIZES);
void GetLayerNormMaxMinTmpSize(ASC_SHAPE, bool isReuseSource, bool isComputeRstd, bool isOnlyOutput, ASC_SIZES);
void GetLayerNormGradMaxMinTmpSize(ASC_SHAPE, bool isReuseSource, ASC_SIZES);
void GetLayerNormGradBetaMaxMinTmpSize(ASC_SHAPE, bool isReuseSource, ASC_SIZES);
void GetNormalizeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSizeU, uint32_t typeSizeT, bool isReuseSource,
                               bool isComputeRstd, bool isOnlyOutput, ASC_SIZES);
bool GetDeepNormMaxMinTmpSize(ASC_SHAPE, bool isReuseSource, bool isBasicBlock, ASC_SIZES);
void GetWelfordUpdateMaxMinTmpSize(ASC_SHAPE, uint32_t typeSizeU, bool isReuseSource, bool isInplace, ASC_SIZES);
void GetWelfordFinalizeMaxMinTmpSize(ASC_SHAPE, bool isReuseSource, ASC_SIZES);

void GetBroadCastMaxMinTmpSize(ASC_PLATFORM, const ge::Shape& srcShape, const ge::Shape& dstShape, uint32_t typeSize,
                               bool isReuseSource, ASC_SIZES);
void GetPadMaxMinTmpSize(ASC_SHAPE, ASC_SIZES);
void GetUnPadMaxMinTmpSize(ASC_PLATFORM, ASC_SHAPE, ASC_SIZES);
void GetTransposeMaxMinTmpSize(ASC_SHAPE, uint32_t transposeTypeIn, ASC_SIZES);
void GetConfusionTransposeMaxMinTmpSize(ASC_SHAPE, uint32_t transposeTypeIn, ASC_SIZES);
bool GetTransDataMaxMinTmpSize(ASC_PLATFORM, const ge::Shape& srcShape, const ge::Shape& dstShape,
                               ge::DataType dataType, const TransDataConfig& config, ASC_SIZES);
void GetDropOutMaxMinTmpSize(ASC_SHAPE, bool isReuseSource, ASC_SIZES);
void GetSelectMaxMinTmpSize(ASC_SELECTION, ASC_SIZES);
void GetSelectWithBytesMaskMaxMinTmpSize(ASC_SELECTION, ASC_SIZES);
void GetArangeMaxMinTmpSize(ASC_SIZES);
void GetArithProgressionMaxMinTmpSize(ASC_SIZES);

void GetAscendQuantMaxMinTmpSize(ASC_SHAPE, ASC_SIZES);
void GetAscendQuantTmpBufferFactorSize(ASC_FACTORS);
void GetAscendDequantMaxMinTmpSize(ASC_SHAPE, ASC_SIZES);
void GetAscendDequantTmpBufferFactorSize(const ge::Shape& srcShape, ASC_FACTORS);
void GetAscendAntiQuantMaxMinTmpSize(ASC_ANTIQUANTISING, ASC_SIZES);
void GetAscendAntiQuantTmpBufferFactorSize(ASC_ANTIQUANTISING, ASC_FACTORS);

uint32_t GetSortTmpSize(ASC_PLATFORM, uint32_t elemCount, uint32_t dataTypeSize);
uint32_t GetConcatTmpSize(ASC_PLATFORM, uint32_t elemCount, uint32_t dataTypeSize);

#if ASC_CANN != 805
enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  bool hasSrcIndex = false;
  bool hasDstIndex = false;
};

void GetSortMaxMinTmpSize(const ge::Shape& srcShape, ge::DataType valueType, ge::DataType indexType, bool isReuseSource,
                          const SortConfig& config, ASC_SIZES);
#endif

}  // namespace AscendC
