// Host helpers that say how much temporary space a library call needs, in bytes.
#pragma once

#include "ascendc_sim/library/scratch.h"
#include "graph/tensor.h"
#include "kernel_tiling/library_tiling.h"
#include "tiling/platform/platform_ascendc.h"

namespace ascendc_sim::library {

// A shape as rows of its last axis.
struct Matrix {
  int64_t rows;
  int64_t columns;
};

Matrix matrix_of(const ge::Shape& shape);
// The shape of a norm is {B, S, H}, with the unpadded H as a fourth number where it differs, or {A, R}.
Matrix norm_matrix_of(const ge::Shape& shape);
ScratchSize scratch_of(Function function, const ge::Shape& shape, uint32_t element);
ScratchSize scratch_of(uint32_t factor, const ge::Shape& shape, uint32_t element);
ScratchSize scratch_of(uint32_t copies, Matrix matrix, uint32_t element);
bool fits_basic_block(Matrix matrix);

inline bool tell(ScratchSize size, uint32_t& most, uint32_t& least) {
  most = size.most;
  least = size.least;
  return true;
}

}  // namespace ascendc_sim::library

namespace AscendC {

#define ASC_LIST(...) __VA_ARGS__
#define ASC_MAX_MIN(Result, name, PARAMETERS, size)                                 \
  inline Result name(ASC_LIST PARAMETERS, uint32_t& maxValue, uint32_t& minValue) { \
    using namespace ascendc_sim::library;                                           \
    return static_cast<Result>(tell(size, maxValue, minValue));                     \
  }
#define ASC_MAX_AND_MIN(stem, PARAMETERS, size)      \
  inline uint32_t Get##stem##MaxTmpSize PARAMETERS { \
    using namespace ascendc_sim::library;            \
    return size.most;                                \
  }                                                  \
  inline uint32_t Get##stem##MinTmpSize PARAMETERS { \
    using namespace ascendc_sim::library;            \
    return size.least;                               \
  }
#define ASC_FACTOR(stem, PARAMETERS, factor)                                                                        \
  inline void Get##stem##TmpBufferFactorSize(ASC_LIST PARAMETERS, uint32_t& maxLiveNodeCount, uint32_t& extraBuf) { \
    using namespace ascendc_sim::library;                                                                           \
    maxLiveNodeCount = factor;                                                                                      \
    extraBuf = 0;                                                                                                   \
  }

#define ASC_SHAPE const ge::Shape &shape, uint32_t typeSize
#define ASC_PLATFORM const platform_ascendc::PlatformAscendC&
#define ASC_USUAL_HELPERS(stem, name)                                                                         \
  ASC_MAX_MIN(void, Get##stem##MaxMinTmpSize, (ASC_SHAPE, bool), scratch_of(Function::name, shape, typeSize)) \
  ASC_FACTOR(stem, (uint32_t typeSize), scratch_factor(Function::name, typeSize))
#define ASC_HELPERS_USUAL(name) ASC_USUAL_HELPERS(name, name)
#define ASC_HELPERS_OWN(name)
#define ASC_FUNCTION(form, name, helpers, ...) ASC_HELPERS_##helpers(name)
#include "ascendc_sim/library/functions.def"
#undef ASC_FUNCTION

// clang-format off
ASC_USUAL_HELPERS(Clamp, ClampMin)
ASC_MAX_MIN(void, GetRoundMaxMinTmpSize, (ASC_PLATFORM, ASC_SHAPE, bool), scratch_of(Function::Round, shape, typeSize))
ASC_FACTOR(Round, (ASC_PLATFORM, uint32_t typeSize), scratch_factor(Function::Round, typeSize))
ASC_MAX_MIN(void, GetGeluMaxMinTmpSize, (ASC_SHAPE), scratch_of(Function::Gelu, shape, typeSize))
ASC_MAX_AND_MIN(Gelu, (ASC_SHAPE), scratch_of(Function::Gelu, shape, typeSize))
ASC_MAX_MIN(void, GetSiluTmpSize, (ASC_SHAPE, bool), scratch_of(Function::Silu, shape, typeSize))
ASC_MAX_MIN(void, GetSwishTmpSize, (ASC_SHAPE, bool), scratch_of(Function::Swish, shape, typeSize))
ASC_FACTOR(SwiGLU, (uint32_t typeSize), scratch_factor(Function::SwiGLU, typeSize))
ASC_MAX_MIN(bool, GetExpMaxMinTmpSize, (ASC_SHAPE, bool), scratch_of(Function::Exp, shape, typeSize))
ASC_FACTOR(Exp, (uint32_t typeSize), scratch_factor(Function::Exp, typeSize))
ASC_MAX_MIN(void, GetPowerMaxMinTmpSize, (const ge::Shape& base, const ge::Shape& power, bool, uint32_t typeSize, bool),
            scratch_of(Function::Power, base.GetShapeSize() > power.GetShapeSize() ? base : power, typeSize))
ASC_FACTOR(Power, (bool, bool, bool, uint32_t typeSize), scratch_factor(Function::Power, typeSize))

ASC_MAX_MIN(void, GetSumMaxMinTmpSize, (uint32_t n, uint32_t typeSize, bool), scratch_for_sum(n, typeSize))
ASC_MAX_MIN(void, GetMeanMaxMinTmpSize, (uint32_t n, uint32_t, uint32_t accSize, bool), scratch_for_sum(n, accSize))
#define ASC_PATTERN_HELPER(stem)                                                                                    \
  ASC_MAX_MIN(void, Get##stem##MaxMinTmpSize, (const ge::Shape& shape, ge::DataType type, ReducePattern, bool, bool reuse), \
              scratch_for_pattern(shape.GetDim(0), shape.GetDim(1), ge::GetSizeByDataType(type), reuse))
ASC_PATTERN_HELPER(ReduceSum)
ASC_PATTERN_HELPER(ReduceMean)
ASC_PATTERN_HELPER(ReduceProd)
ASC_PATTERN_HELPER(ReduceMax)
ASC_PATTERN_HELPER(ReduceMin)
ASC_PATTERN_HELPER(ReduceAny)
ASC_PATTERN_HELPER(ReduceAll)
ASC_MAX_MIN(void, GetCumSumMaxMinTmpSize, (ASC_SHAPE, bool, bool), scratch_of(kReduceCopies, matrix_of(shape), typeSize))
ASC_MAX_MIN(bool, GetTopKMaxMinTmpSize, (ASC_PLATFORM, int32_t inner, int32_t, bool, bool, TopKMode, bool, uint32_t),
            scratch_for_rows(kTopKCopies, 1, inner, sizeof(float)))

#define ASC_SOFTMAX_SIZE scratch_for_softmax(matrix_of(shape).rows, (matrix_of(shape).columns + 15) / 16 * 16)
ASC_MAX_AND_MIN(SoftMax, (const ge::Shape& shape, uint32_t, bool), ASC_SOFTMAX_SIZE)
ASC_MAX_AND_MIN(LogSoftMax, (const ge::Shape& shape, uint32_t, bool), ASC_SOFTMAX_SIZE)
ASC_MAX_AND_MIN(SoftMaxGrad, (const ge::Shape& shape, uint32_t, bool, bool), ASC_SOFTMAX_SIZE)
ASC_MAX_AND_MIN(SoftMaxFlashV2, (const ge::Shape& shape, uint32_t, uint32_t, bool, bool = false, bool = false),
                ASC_SOFTMAX_SIZE)

ASC_MAX_MIN(void, GetTransposeMaxMinTmpSize, (ASC_SHAPE, uint32_t), scratch_of(kLayoutFactor, shape, typeSize))

#define ASC_NORM_SIZE scratch_of(kLayerNormCopies, norm_matrix_of(shape), typeSize)
ASC_MAX_MIN(void, GetLayerNormMaxMinTmpSize, (ASC_SHAPE, bool), ASC_NORM_SIZE)
ASC_MAX_MIN(void, GetLayerNormMaxMinTmpSize, (ASC_SHAPE, bool, bool, bool), ASC_NORM_SIZE)
ASC_MAX_MIN(void, GetLayerNormGradMaxMinTmpSize, (ASC_SHAPE, bool), ASC_NORM_SIZE)
ASC_MAX_MIN(void, GetLayerNormGradBetaMaxMinTmpSize, (ASC_SHAPE, bool), ASC_NORM_SIZE)
ASC_MAX_MIN(void, GetNormalizeMaxMinTmpSize, (const ge::Shape& shape, uint32_t, uint32_t typeSize, bool, bool, bool),
            ASC_NORM_SIZE)
ASC_MAX_MIN(bool, GetDeepNormMaxMinTmpSize, (ASC_SHAPE, bool, bool), ASC_NORM_SIZE)
ASC_MAX_MIN(void, GetWelfordUpdateMaxMinTmpSize, (const ge::Shape& shape, uint32_t, uint32_t, bool, bool),
            scratch_of(kLayerNormCopies, shape, sizeof(float)))
ASC_MAX_MIN(void, GetWelfordFinalizeMaxMinTmpSize, (const ge::Shape& shape, uint32_t, bool),
            scratch_of(kLayerNormCopies, shape, sizeof(float)))

ASC_MAX_MIN(void, GetBroadCastMaxMinTmpSize, (ASC_PLATFORM, const ge::Shape&, ASC_SHAPE, bool),
            scratch_of(kLayoutFactor, shape, typeSize))
ASC_MAX_MIN(void, GetPadMaxMinTmpSize, (ASC_SHAPE), scratch_of(kLayoutFactor, shape, typeSize))
ASC_MAX_MIN(void, GetUnPadMaxMinTmpSize, (ASC_PLATFORM, ASC_SHAPE), scratch_of(kLayoutFactor, shape, typeSize))
ASC_MAX_MIN(void, GetDropOutMaxMinTmpSize, (ASC_SHAPE, bool), scratch_of(kMaskFactor, shape, typeSize))
ASC_MAX_AND_MIN(DropOut, (ASC_SHAPE, bool), scratch_of(kMaskFactor, shape, typeSize))
#define ASC_SELECT_HELPERS(stem, PARAMETERS)                                                          \
  ASC_MAX_MIN(void, Get##stem##MaxMinTmpSize, PARAMETERS, scratch_of(kMaskFactor, mask, typeSize)) \
  ASC_MAX_AND_MIN(stem, PARAMETERS, scratch_of(kMaskFactor, mask, typeSize))
#define ASC_SELECT_PARAMETERS (const ge::Shape&, const ge::Shape&, uint32_t typeSize, const ge::Shape& mask, uint32_t, bool)
ASC_SELECT_HELPERS(Select, ASC_SELECT_PARAMETERS)
ASC_SELECT_HELPERS(SelectWithBytesMask, ASC_SELECT_PARAMETERS)

#define ASC_QUANTIZE_SIZE scratch_of(kQuantizeFactor, shape, sizeof(float))
#define ASC_ANTIQUANT_PARAMETERS (const ge::Shape& shape, const ge::Shape&, bool, ge::DataType, ge::DataType)
ASC_MAX_MIN(void, GetAscendQuantMaxMinTmpSize, (const ge::Shape& shape, uint32_t), ASC_QUANTIZE_SIZE)
ASC_MAX_MIN(void, GetAscendDequantMaxMinTmpSize, (const ge::Shape& shape, uint32_t), ASC_QUANTIZE_SIZE)
ASC_MAX_MIN(void, GetAscendAntiQuantMaxMinTmpSize, ASC_ANTIQUANT_PARAMETERS, ASC_QUANTIZE_SIZE)
ASC_MAX_AND_MIN(AscendAntiQuant, ASC_ANTIQUANT_PARAMETERS, ASC_QUANTIZE_SIZE)
// clang-format on

inline void GetSwiGLUMaxMinTmpSize(ASC_SHAPE, uint32_t& maxValue, uint32_t& minValue, bool) {
  using namespace ascendc_sim::library;
  tell(scratch_of(Function::SwiGLU, shape, typeSize), maxValue, minValue);
}

inline void GetSoftMaxFlashV3MaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t, uint32_t& maxValue,
                                           uint32_t& minValue, bool, bool = false) {
  using namespace ascendc_sim::library;
  tell(ASC_SOFTMAX_SIZE, maxValue, minValue);
}

inline bool GetRmsNormMaxMinTmpSize(ASC_SHAPE, uint32_t& maxValue, uint32_t& minValue, bool isBasicBlock = false) {
  using namespace ascendc_sim::library;
  tell(scratch_of(kRmsNormCopies, matrix_of(shape), typeSize), maxValue, minValue);
  return !isBasicBlock || fits_basic_block(matrix_of(shape));
}

template <typename Config>
bool GetTransDataMaxMinTmpSize(ASC_PLATFORM, const ge::Shape& shape, const ge::Shape&, ge::DataType, const Config&,
                               uint32_t& maxValue, uint32_t& minValue) {
  using namespace ascendc_sim::library;
  return tell(scratch_of(kLayoutFactor, shape, 2), maxValue, minValue);
}

enum class SortType { RADIX_SORT, MERGE_SORT };
struct SortConfig {
  SortType type = SortType::RADIX_SORT;
  bool isDescend = false;
  bool hasSrcIndex = false;
  bool hasDstIndex = false;
};

// Sorting keeps each element as a record of eight bytes. On Atlas A2, Concat has nothing to do.
inline uint32_t GetSortTmpSize(ASC_PLATFORM, uint32_t elemCount, uint32_t) { return 8 * elemCount; }
inline uint32_t GetConcatTmpSize(ASC_PLATFORM, uint32_t, uint32_t) { return 0; }
inline void GetSortMaxMinTmpSize(const ge::Shape& shape, ge::DataType, ge::DataType, bool, const SortConfig&,
                                 uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = 8 * shape.GetShapeSize();
}

inline void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }
inline void GetArithProgressionMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }

}  // namespace AscendC
