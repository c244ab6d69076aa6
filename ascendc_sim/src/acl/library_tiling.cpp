// The host side of the vector library.
#include <algorithm>

#include "tiling/library_tiling_api.h"

namespace ascendc_sim::library {
namespace {

template <typename Tiling>
Tiling norm_tiling(const ge::Shape& shape, int64_t original_columns) {
  const Matrix matrix = norm_matrix_of(shape);
  Tiling tiling;
  tiling.bLength = shape.GetDimNum() > 2 ? shape.GetDim(0) : 1;
  tiling.sLength = shape.GetDimNum() > 2 ? shape.GetDim(1) : matrix.rows;
  tiling.hLength = matrix.columns;
  tiling.originalHLength = original_columns;
  return tiling;
}

template <typename Tiling>
Tiling layer_norm_tiling(const ge::Shape& shape, int64_t original_columns) {
  Tiling tiling = norm_tiling<Tiling>(shape, original_columns);
  tiling.meanVarSize = tiling.bLength * tiling.sLength;
  tiling.inputXSize = tiling.meanVarSize * tiling.hLength;
  tiling.lastDimValueBack = 1.0f / original_columns;
  return tiling;
}

template <typename Tiling>
Tiling softmax_tiling_of(const ge::Shape& shape, uint32_t element, uint32_t scratch) {
  const Matrix matrix = matrix_of(shape);
  return softmax_tiling<Tiling>(matrix.rows, matrix.columns, element, scratch);
}

}  // namespace

Matrix matrix_of(const ge::Shape& shape) {
  const int64_t columns = shape.GetDim(shape.GetDimNum() - 1);
  return {columns == 0 ? 0 : shape.GetShapeSize() / columns, columns};
}

Matrix norm_matrix_of(const ge::Shape& shape) {
  return shape.GetDimNum() == 4 ? Matrix{shape.GetDim(0) * shape.GetDim(1), shape.GetDim(2)} : matrix_of(shape);
}

ScratchSize scratch_of(uint32_t factor, const ge::Shape& shape, uint32_t element) {
  return scratch_for_elements(factor, shape.GetShapeSize(), element);
}

ScratchSize scratch_of(Function function, const ge::Shape& shape, uint32_t element) {
  return scratch_of(scratch_factor(function, element), shape, element);
}

ScratchSize scratch_of(uint32_t copies, Matrix matrix, uint32_t element) {
  return scratch_for_rows(copies, matrix.rows, matrix.columns, element);
}

bool fits_basic_block(Matrix matrix) {
  return matrix.rows % 8 == 0 && matrix.columns % 64 == 0 && matrix.columns < 2048;
}

}  // namespace ascendc_sim::library

namespace AscendC {

using namespace ascendc_sim::library;
using ge::Shape;

void SoftMaxTilingFunc(const Shape& shape, uint32_t element, uint32_t scratch, ASC_EITHER(SoftMaxTiling) tiling) {
  tiling.assign(softmax_tiling_of<SoftMaxTiling>(shape, element, scratch));
}

void LogSoftMaxTilingFunc(const Shape& shape, uint32_t element, uint32_t scratch, ASC_EITHER(LogSoftMaxTiling) tiling) {
  tiling.assign(softmax_tiling_of<LogSoftMaxTiling>(shape, element, scratch));
}

void SoftMaxGradTilingFunc(const Shape& shape, uint32_t element, uint32_t scratch, ASC_EITHER(SoftMaxTiling) tiling,
                           bool) {
  SoftMaxTilingFunc(shape, element, scratch, tiling);
}

void SoftMaxFlashV2TilingFunc(const Shape& shape, uint32_t, uint32_t element, uint32_t scratch,
                              ASC_EITHER(SoftMaxTiling) tiling, bool, bool, bool) {
  SoftMaxTilingFunc(shape, element, scratch, tiling);
}

void SoftMaxFlashV3TilingFunc(const Shape& shape, uint32_t, uint32_t element, uint32_t scratch,
                              ASC_EITHER(SoftMaxTiling) tiling, bool, bool) {
  SoftMaxTilingFunc(shape, element, scratch, tiling);
}

bool IsBasicBlockInSoftMax(ASC_EITHER(SoftMaxTiling) either, uint32_t element) {
  const SoftMaxTiling tiling = either.value();
  return fits_basic_block({tiling.splitM, tiling.srcK}) && tiling.tailM == 0 && tiling.srcK * element >= 256;
}

bool GetRmsNormTilingInfo(const Shape& shape, const Shape& original, uint32_t scratch, uint32_t element,
                          ASC_EITHER(RmsNormTiling) result, bool is_basic_block) {
  const Matrix matrix = matrix_of(shape);
  const uint32_t fit = scratch / scratch_of(kRmsNormCopies, matrix, element).least;
  if (fit == 0 || matrix.rows <= 0 || (is_basic_block && !fits_basic_block(matrix_of(original)))) return false;
  auto tiling = norm_tiling<RmsNormTiling>(shape, matrix_of(original).columns);
  tiling.reciprocalOfHLength = 1.0f / tiling.originalHLength;
  tiling.mainBsLength = std::min<int64_t>(fit, matrix.rows);
  tiling.mainBsLengthAlign = (tiling.mainBsLength + 7) / 8 * 8;
  tiling.mainBshLength = tiling.mainBsLength * tiling.hLength;
  tiling.loopRound = matrix.rows / tiling.mainBsLength;
  tiling.inputTailPos = tiling.loopRound * tiling.mainBshLength;
  tiling.tailBsLength = matrix.rows % tiling.mainBsLength;
  tiling.tailBshLength = tiling.tailBsLength * tiling.hLength;
  result.assign(tiling);
  return true;
}

void GetLayerNormNDTilingInfo(const Shape& shape, uint32_t, uint32_t, bool, ASC_EITHER(LayerNormTiling) tiling) {
  tiling.assign(layer_norm_tiling<LayerNormTiling>(shape, matrix_of(shape).columns));
}

void GetLayerNormNDTillingInfo(const Shape& shape, uint32_t scratch, uint32_t element, bool reuses_source,
                               ASC_EITHER(LayerNormTiling) tiling) {
  GetLayerNormNDTilingInfo(shape, scratch, element, reuses_source, tiling);
}

void GetLayerNormNDTilingInfo(const Shape& shape, uint32_t, uint32_t, bool, bool,
                              ASC_EITHER(LayerNormSeparateTiling) tiling) {
  const Matrix matrix = matrix_of(shape);
  tiling.assign({static_cast<uint32_t>(matrix.rows), static_cast<uint32_t>(matrix.columns)});
}

void GetLayerNormGradNDTilingInfo(const Shape& shape, uint32_t, uint32_t, bool,
                                  ASC_EITHER(LayerNormGradTiling) tiling) {
  tiling.assign(norm_tiling<LayerNormGradTiling>(shape, matrix_of(shape).columns));
}

void GetLayerNormGradBetaNDTilingInfo(const Shape& shape, uint32_t, uint32_t, bool,
                                      ASC_EITHER(LayerNormGradBetaTiling) tiling) {
  tiling.assign(norm_tiling<LayerNormGradBetaTiling>(shape, matrix_of(shape).columns));
}

bool GetDeepNormTilingInfo(const Shape& shape, const Shape& original, uint32_t scratch, uint32_t element, bool,
                           bool is_basic_block, ASC_EITHER(DeepNormTiling) tiling) {
  const Matrix matrix = matrix_of(shape);
  if (scratch < scratch_of(kLayerNormCopies, matrix, element).least) return false;
  if (is_basic_block && !fits_basic_block(matrix)) return false;
  tiling.assign(layer_norm_tiling<DeepNormTiling>(shape, matrix_of(original).columns));
  return true;
}

bool TopKTilingFunc(const platform_ascendc::PlatformAscendC&, int32_t inner, int32_t outter, int32_t, uint32_t element,
                    bool, TopKMode, bool, ASC_EITHER(TopkTiling) tiling) {
  if (element != 2 && element != 4) return false;
  const uint32_t columns = inner;
  tiling.assign({scratch_for_rows(kTopKCopies, 1, inner, sizeof(float)).least / element, columns * outter, columns});
  return true;
}

void GetTransposeTilingInfo(const Shape& shape, uint32_t, uint32_t, uint32_t,
                            ASC_EITHER(ConfusionTransposeTiling) tiling) {
  // A matrix is one batch with one head.
  const auto from_end = [&](size_t back) -> uint32_t {
    return back <= shape.GetDimNum() ? shape.GetDim(shape.GetDimNum() - back) : 1;
  };
  tiling.assign({from_end(4), from_end(3), from_end(2), from_end(1)});
}

void PadTilingFunc(const Shape& shape, const Shape& original, uint32_t, uint32_t, ASC_EITHER(PadTiling) tiling) {
  tiling.assign({static_cast<uint32_t>(shape.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1)),
                 static_cast<uint32_t>(original.GetDim(1))});
}

void UnPadTilingFunc(const Shape& shape, uint32_t, uint32_t, ASC_EITHER(UnPadTiling) tiling) {
  tiling.assign({static_cast<uint32_t>(shape.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1))});
}

}  // namespace AscendC
