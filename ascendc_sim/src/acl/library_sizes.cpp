// The host's size helpers: each reads its arguments, and asks the formula that also judges the kernel's call.
#pragma GCC diagnostic ignored "-Wunused-parameter"  // the header's macros name them

#include "tiling/library_sizes.h"

#include <algorithm>

#include "acl/library_shapes.h"

namespace AscendC {
namespace {

using namespace ascendc_sim::library;

uint32_t narrowed(int64_t bytes) { return std::clamp<int64_t>(bytes, 0, UINT32_MAX); }

bool tell(ScratchSize size, uint32_t& most, uint32_t& least) {
  most = narrowed(size.most);
  least = narrowed(size.least);
  return true;
}

ScratchSize elementwise(Function function, ASC_SHAPE, bool reuses_source = false) {
  return scratch_at(scratch_rate(function, typeSize, reuses_source), srcShape.GetShapeSize());
}

// How many copies of the source a call keeps. Three calls count otherwise than their sizes suggest.
uint32_t copies_of(Function function, uint32_t element) {
  if (function == Function::ClampMin || (function == Function::Axpy && element == sizeof(float))) return 1;
  const uint32_t unit = function == Function::Lgamma ? sizeof(float) : std::max(element, 1u);
  return scratch_rate(function, element).per_element / unit;
}

// One of the two sources is a scalar.
ScratchSize selection(ASC_SELECTION) {
  const Matrix source = matrix_of(src0Shape.GetShapeSize() > src1Shape.GetShapeSize() ? src0Shape : src1Shape, 0);
  const bool copies_mask = !isReuseMask && matrix_of(maskShape, 0).columns != source.columns;
  return scratch_for_select(source.rows * source.columns, copies_mask ? maskTypeSize : 0);
}

ScratchSize antiquantising(ASC_ANTIQUANTISING) {
  return scratch_for_antiquantize(matrix_of(srcShape, 1), scaleShape.GetShapeSize(), isTranspose,
                                  outputDataType == ge::DT_FLOAT16);
}

}  // namespace

#define ASC_TELL(...) tell(__VA_ARGS__, maxValue, minValue)
#define ASC_TELL_FACTORS(copies, extra) tell({extra, copies}, maxLiveNodeCount, extraBuf)
#define ASC_SOURCE matrix_of(srcShape, typeSize)
#define ASC_NORM_SOURCE norm_matrix_of(srcShape, typeSize)

#define ASC_SIZE_HELPER(helper, name) \
  void helper(ASC_SHAPE, bool reuses, ASC_SIZES) { ASC_TELL(elementwise(Function::name, srcShape, typeSize, reuses)); }
#define ASC_FACTOR_HELPER(stem, name)                                   \
  void Get##stem##TmpBufferFactorSize(uint32_t typeSize, ASC_FACTORS) { \
    ASC_TELL_FACTORS(copies_of(Function::name, typeSize), 0);           \
  }
#define ASC_BOTH_HELPERS(name) ASC_SIZE_HELPER(Get##name##MaxMinTmpSize, name) ASC_FACTOR_HELPER(name, name)
#define ASC_MAX_AND_MIN(stem, PARAMETERS, size)                               \
  uint32_t Get##stem##MaxTmpSize PARAMETERS { return narrowed((size).most); } \
  uint32_t Get##stem##MinTmpSize PARAMETERS { return narrowed((size).least); }
#define ASC_LIST(...) __VA_ARGS__
#define ASC_ALL_THREE(stem, PARAMETERS, size) \
  ASC_MAX_AND_MIN(stem, PARAMETERS, size)     \
  void Get##stem##MaxMinTmpSize(ASC_LIST PARAMETERS, ASC_SIZES) { ASC_TELL(size); }
#define ASC_PATTERN_HELPER(name, reducer)                                                                            \
  void Get##name##MaxMinTmpSize(const ge::Shape& shape, ge::DataType type, ReducePattern pattern, bool, bool reuses, \
                                ASC_SIZES) {                                                                         \
    ASC_TELL(scratch_for_pattern(Reducer::reducer, matrix_of(shape, ge::GetSizeByDataType(type)),                    \
                                 pattern == ReducePattern::AR, reuses));                                             \
  }

// clang-format off
ASC_USUALLY_SIZED(ASC_BOTH_HELPERS)
ASC_PATTERN_SIZED(ASC_PATTERN_HELPER)
ASC_SIZE_HELPER(GetClampMaxMinTmpSize, ClampMin)
ASC_SIZE_HELPER(GetSigmoidMaxMinTmpSize, Sigmoid)
ASC_SIZE_HELPER(GetReGluMaxMinTmpSize, ReGlu)
ASC_SIZE_HELPER(GetSiluTmpSize, Silu)
ASC_SIZE_HELPER(GetSwishTmpSize, Swish)
ASC_FACTOR_HELPER(Clamp, ClampMin)
ASC_FACTOR_HELPER(SwiGLU, SwiGLU)
ASC_FACTOR_HELPER(Exp, Exp)

ASC_ALL_THREE(Gelu, (ASC_SHAPE), elementwise(Function::Gelu, srcShape, typeSize))
ASC_ALL_THREE(DropOut, (ASC_SHAPE, bool), scratch_at(kDropOutRate, srcShape.GetShapeSize()))
ASC_ALL_THREE(Select, (ASC_SELECTION), selection(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask))
ASC_ALL_THREE(SelectWithBytesMask, (ASC_SELECTION),
              selection(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask))
ASC_ALL_THREE(AscendAntiQuant, (ASC_ANTIQUANTISING),
              antiquantising(srcShape, scaleShape, isTranspose, inputDataType, outputDataType))

ASC_MAX_AND_MIN(SoftMax, (ASC_SHAPE, bool), scratch_for_softmax(ASC_SOURCE))
ASC_MAX_AND_MIN(LogSoftMax, (ASC_SHAPE, bool), scratch_for_softmax(ASC_SOURCE))
ASC_MAX_AND_MIN(SoftMaxFlash, (ASC_SHAPE, bool, bool), scratch_for_softmax(ASC_SOURCE))
ASC_MAX_AND_MIN(SoftMaxGrad, (ASC_SHAPE, bool front, bool), scratch_for_softmax_gradient(ASC_SOURCE, front))
ASC_MAX_AND_MIN(SoftMaxFlashV2, (ASC_SHAPE, uint32_t statistic, bool, bool is_basic_block, bool packs),
                scratch_for_flash(ASC_SOURCE, statistic, is_basic_block, packs))

void GetSoftMaxFlashV3MaxMinTmpSize(ASC_SHAPE, uint32_t, ASC_SIZES, bool, bool) {
  ASC_TELL(scratch_for_shifted_softmax(ASC_SOURCE));
}
// clang-format on

void GetSwiGLUMaxMinTmpSize(ASC_SHAPE, ASC_SIZES, bool) { ASC_TELL(elementwise(Function::SwiGLU, srcShape, typeSize)); }

void GetRoundMaxMinTmpSize(ASC_PLATFORM, ASC_SHAPE, bool, ASC_SIZES) {
  ASC_TELL(elementwise(Function::Round, srcShape, typeSize));
}

void GetRoundTmpBufferFactorSize(ASC_PLATFORM, uint32_t typeSize, ASC_FACTORS) {
  ASC_TELL_FACTORS(copies_of(Function::Round, typeSize), 0);
}

bool GetExpMaxMinTmpSize(ASC_SHAPE, bool reuses, ASC_SIZES) {
  return ASC_TELL(elementwise(Function::Exp, srcShape, typeSize, reuses));
}

void GetPowerMaxMinTmpSize(const ge::Shape& base, const ge::Shape& exponent, bool is_integer, uint32_t typeSize, bool,
                           ASC_SIZES) {
  const int64_t fewer = std::min(base.GetShapeSize(), exponent.GetShapeSize());
  ASC_TELL(
      scratch_at(power_rate(typeSize, is_integer, fewer <= 1), std::max(base.GetShapeSize(), exponent.GetShapeSize())));
}

void GetPowerTmpBufferFactorSize(bool bases, bool exponents, bool is_integer, uint32_t typeSize, ASC_FACTORS) {
  const ScratchRate rate = power_rate(typeSize, is_integer, !bases || !exponents);
  ASC_TELL_FACTORS(rate.per_element / std::max(typeSize, 1u), rate.extra);
}

void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool, ASC_SIZES) { ASC_TELL(scratch_for_sum(n, typeSize)); }

void GetMeanMaxMinTmpSize(uint32_t n, uint32_t typeSize, uint32_t accumulator, bool, ASC_SIZES) {
  ASC_TELL(scratch_for_mean(n, typeSize, accumulator));
}

void GetMeanTmpBufferFactorSize(uint32_t, ASC_FACTORS) { ASC_TELL_FACTORS(1, 0); }

void GetCumSumMaxMinTmpSize(ASC_SHAPE, bool last_axis, bool, ASC_SIZES) {
  ASC_TELL(scratch_for_cumulative_sum(ASC_SOURCE, last_axis));
}

bool GetTopKMaxMinTmpSize(ASC_PLATFORM, int32_t inner, int32_t outter, bool, bool is_given_indices, TopKMode mode,
                          bool largest, uint32_t, ASC_SIZES) {
  return ASC_TELL(scratch_for_top_k(outter, inner, mode == TopKMode::TOPK_NSMALL, is_given_indices, largest));
}

bool GetRmsNormMaxMinTmpSize(ASC_SHAPE, ASC_SIZES, bool is_basic_block) {
  return (!is_basic_block || fits_basic_block(ASC_SOURCE)) && ASC_TELL(scratch_for_rms_norm(ASC_SOURCE));
}

void GetLayerNormMaxMinTmpSize(ASC_SHAPE, bool reuses, ASC_SIZES) {
  ASC_TELL(scratch_for_layer_norm(ASC_NORM_SOURCE, reuses));
}

void GetLayerNormMaxMinTmpSize(ASC_SHAPE, bool, bool, bool, ASC_SIZES) {
  ASC_TELL(scratch_for_layer_norm_with_rstd(ASC_SOURCE));
}

void GetLayerNormGradMaxMinTmpSize(ASC_SHAPE, bool reuses, ASC_SIZES) {
  ASC_TELL(scratch_for_layer_norm_gradient(ASC_NORM_SOURCE, reuses));
}

void GetLayerNormGradBetaMaxMinTmpSize(ASC_SHAPE, bool, ASC_SIZES) {
  ASC_TELL(scratch_for_weight_gradients(ASC_NORM_SOURCE));
}

void GetNormalizeMaxMinTmpSize(const ge::Shape& srcShape, uint32_t weight, uint32_t typeSize, bool, bool, bool,
                               ASC_SIZES) {
  ASC_TELL(scratch_for_normalize(ASC_SOURCE, weight));
}

bool GetDeepNormMaxMinTmpSize(ASC_SHAPE, bool reuses, bool is_basic_block, ASC_SIZES) {
  return (!is_basic_block || fits_basic_block(ASC_NORM_SOURCE)) &&
         ASC_TELL(scratch_for_layer_norm(ASC_NORM_SOURCE, reuses));
}

void GetWelfordUpdateMaxMinTmpSize(ASC_SHAPE, uint32_t, bool reuses, bool, ASC_SIZES) {
  ASC_TELL(scratch_for_welford_update(ASC_SOURCE, reuses));
}

void GetWelfordFinalizeMaxMinTmpSize(ASC_SHAPE, bool, ASC_SIZES) {
  ASC_TELL(scratch_for_welford_finalize(srcShape.GetShapeSize()));
}

void GetBroadCastMaxMinTmpSize(ASC_PLATFORM, const ge::Shape& from, const ge::Shape& to, uint32_t typeSize, bool,
                               ASC_SIZES) {
  ASC_TELL(scratch_for_broadcast(matrix_of(to, typeSize), matrix_of(from, typeSize)));
}

void GetPadMaxMinTmpSize(ASC_SHAPE, ASC_SIZES) { ASC_TELL(scratch_for_pad(srcShape.GetShapeSize())); }
void GetUnPadMaxMinTmpSize(ASC_PLATFORM, ASC_SHAPE, ASC_SIZES) { maxValue = minValue = 0; }
void GetArangeMaxMinTmpSize(ASC_SIZES) { maxValue = minValue = 0; }
void GetArithProgressionMaxMinTmpSize(ASC_SIZES) { GetArangeMaxMinTmpSize(maxValue, minValue); }

void GetTransposeMaxMinTmpSize(ASC_SHAPE, uint32_t type, ASC_SIZES) {
  ASC_TELL(scratch_for_transpose(type, srcShape.GetDim(2), typeSize));
}

void GetConfusionTransposeMaxMinTmpSize(ASC_SHAPE, uint32_t type, ASC_SIZES) {
  GetTransposeMaxMinTmpSize(srcShape, typeSize, type, maxValue, minValue);
}

bool GetTransDataMaxMinTmpSize(ASC_PLATFORM, const ge::Shape& from, const ge::Shape& to, ge::DataType,
                               const TransDataConfig& config, ASC_SIZES) {
  const bool packs = config.srcFormat == DataFormat::NCDHW;
  const ge::Shape& plain = packs ? from : to;
  const Volume shape{plain.GetDim(0), plain.GetDim(1), plain.GetDim(2), plain.GetDim(3) * plain.GetDim(4)};
  const bool fractal = (packs ? config.dstFormat : config.srcFormat) == DataFormat::FRACTAL_Z_3D;
  return plain.GetDimNum() == 5 && ASC_TELL(scratch_for_trans_data(shape, packs, fractal));
}

void GetAscendQuantMaxMinTmpSize(ASC_SHAPE, ASC_SIZES) { ASC_TELL(scratch_for_quantize(srcShape.GetShapeSize())); }
void GetAscendQuantTmpBufferFactorSize(ASC_FACTORS) { ASC_TELL_FACTORS(2, 0); }

void GetAscendDequantMaxMinTmpSize(ASC_SHAPE, ASC_SIZES) {
  ASC_TELL(scratch_for_dequantize(ASC_SOURCE.rows, ASC_SOURCE.columns));
}

// The extra space is counted in floats here. A single row is its own row of scales.
void GetAscendDequantTmpBufferFactorSize(const ge::Shape& shape, ASC_FACTORS) {
  const bool is_row = shape.GetDimNum() == 1;
  const int64_t bytes = scratch_for_dequantize(0, is_row ? 0 : matrix_of(shape, 0).columns).most;
  ASC_TELL_FACTORS(is_row ? 2 : 1, bytes / int64_t{sizeof(float)});
}

void GetAscendAntiQuantTmpBufferFactorSize(ASC_ANTIQUANTISING, ASC_FACTORS) {
  const int64_t bytes = antiquantising(srcShape, scaleShape, isTranspose, inputDataType, outputDataType).most;
  const bool grows_with_source = bytes > 0 && scaleShape.GetShapeSize() == 1;
  ASC_TELL_FACTORS(grows_with_source, grows_with_source ? 0 : bytes);
}

// Sorting keeps each element as a record of eight bytes. On Atlas A2, Concat has nothing to do.
uint32_t GetSortTmpSize(ASC_PLATFORM, uint32_t count, uint32_t) { return 8 * count; }
uint32_t GetConcatTmpSize(ASC_PLATFORM, uint32_t, uint32_t) { return 0; }

void GetSortMaxMinTmpSize(const ge::Shape& shape, ge::DataType, ge::DataType, bool, const SortConfig&, ASC_SIZES) {
  maxValue = minValue = narrowed(8 * shape.GetShapeSize());
}

}  // namespace AscendC
