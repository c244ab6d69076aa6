// The host side of the vector library.
#include <algorithm>

#include "acl/library_shapes.h"
#include "tiling/library_tiling_api.h"

namespace ascendc_sim::library {
namespace {

int64_t last_axis_of(const ge::Shape& shape) { return shape.GetDim(shape.GetDimNum() - 1); }

template <typename Tiling>
Tiling norm_tiling(const ge::Shape& shape, int64_t original_columns) {
  const Matrix matrix = norm_matrix_of(shape, 0);
  Tiling tiling;
  tiling.bLength = shape.GetDimNum() > 2 ? shape.GetDim(0) : 1;
  tiling.sLength = shape.GetDimNum() > 2 ? shape.GetDim(1) : matrix.rows;
  tiling.hLength = matrix.columns;
  tiling.originalHLength = original_columns;
  return tiling;
}

template <typename Tiling>
Tiling layer_norm_tiling(const ge::Shape& shape, int64_t original_columns, uint32_t scratch, uint32_t element,
                         bool reuses_source) {
  Tiling tiling = norm_tiling<Tiling>(shape, original_columns);
  tiling.meanVarSize = tiling.bLength * tiling.sLength;
  tiling.inputXSize = tiling.meanVarSize * tiling.hLength;
  tiling.lastDimValueBack = 1.0f / original_columns;
  const Matrix matrix = norm_matrix_of(shape, element);
  const int64_t spare = std::max<int64_t>(scratch - scratch_for_layer_norm(matrix, reuses_source).least, 0);
  const int64_t fit = 1 + spare / std::max<int64_t>(layer_norm_row_bytes(matrix, reuses_source), 1);
  tiling.bsCurLength = std::min(fit, matrix.rows);
  tiling.bshCurLength = tiling.bsCurLength * tiling.hLength;
  return tiling;
}

// Whole groups of eight rows where there is room, and a basic block's rounds are all alike.
uint32_t rows_at_once(Matrix matrix, int64_t row_bytes, uint32_t scratch) {
  int64_t fit = std::max<int64_t>(std::min(scratch / std::max<int64_t>(row_bytes, 1), matrix.rows), 1);
  if (fit < matrix.rows && fit >= 8) fit -= fit % 8;
  if (fit < 8 || matrix.rows % 8 != 0 || matrix.columns % 64 != 0) return fit;
  while (matrix.rows % fit != 0) fit -= 8;
  return fit > 8 ? fit / rounds_of_basic_block({fit, matrix.columns, matrix.element}) : fit;
}

template <typename Tiling = SoftMaxTiling>
Tiling softmax_tiling_of(Matrix statistics, ScratchSize size, uint32_t scratch) {
  const uint32_t rows = statistics.rows, columns = statistics.columns, block = statistics.element == 2 ? 16 : 8;
  const uint32_t split = rows_at_once(statistics, size.least, scratch), tail = rows % split;
  return {rows,  columns, rows * columns, rows,         block, rows * block,   split,       columns, split * columns,
          split, block,   split * block,  rows / split, tail,  tail * columns, tail * block};
}

}  // namespace

}  // namespace ascendc_sim::library

namespace AscendC {

using namespace ascendc_sim::library;
using ge::Shape;

void SoftMaxTilingFunc(const Shape& shape, uint32_t element, uint32_t scratch, ASC_EITHER(SoftMaxTiling) tiling) {
  const Matrix matrix = matrix_of(shape, element);
  tiling.assign(softmax_tiling_of(matrix, scratch_for_softmax(matrix), scratch));
}

void LogSoftMaxTilingFunc(const Shape& shape, uint32_t element, uint32_t scratch, ASC_EITHER(LogSoftMaxTiling) tiling) {
  const Matrix matrix = matrix_of(shape, element);
  tiling.assign(softmax_tiling_of<LogSoftMaxTiling>(matrix, scratch_for_softmax(matrix), scratch));
}

void SoftMaxGradTilingFunc(const Shape& shape, uint32_t element, uint32_t scratch, ASC_EITHER(SoftMaxTiling) tiling,
                           bool front) {
  const Matrix matrix = matrix_of(shape, element);
  tiling.assign(softmax_tiling_of(matrix, scratch_for_softmax_gradient(matrix, front), scratch));
}

void SoftMaxFlashV2TilingFunc(const Shape& shape, uint32_t element, uint32_t statistic, uint32_t scratch,
                              ASC_EITHER(SoftMaxTiling) tiling, bool, bool is_basic_block, bool) {
  const Matrix matrix = matrix_of(shape, element);
  // A basic block's least size is for eight rows.
  ScratchSize size = scratch_for_flash(matrix, statistic, is_basic_block, false);
  if (is_basic_block && matrix.columns % 64 == 0) size.least /= 8;
  tiling.assign(softmax_tiling_of(matrix_of(shape, statistic), size, scratch));
}

void SoftMaxFlashV3TilingFunc(const Shape& shape, uint32_t element, uint32_t statistic, uint32_t scratch,
                              ASC_EITHER(SoftMaxTiling) tiling, bool, bool) {
  tiling.assign(
      softmax_tiling_of(matrix_of(shape, statistic), scratch_for_shifted_softmax(matrix_of(shape, element)), scratch));
}

bool IsBasicBlockInSoftMax(ASC_EITHER(SoftMaxTiling) either, uint32_t element) {
  const SoftMaxTiling tiling = either.value();
  return fits_basic_block({tiling.srcM, tiling.srcK, element}) && tiling.tailM == 0 && tiling.srcK * element >= 256;
}

bool GetRmsNormTilingInfo(const Shape& shape, const Shape& original, uint32_t scratch, uint32_t element,
                          ASC_EITHER(RmsNormTiling) result, bool is_basic_block) {
  const Matrix matrix = matrix_of(shape, element);
  const uint32_t fit = scratch / scratch_for_rms_norm(matrix).least;
  if (fit == 0 || matrix.rows <= 0 || (is_basic_block && !fits_basic_block(matrix_of(original, element)))) return false;
  auto tiling = norm_tiling<RmsNormTiling>(shape, last_axis_of(original));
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

void GetLayerNormNDTilingInfo(const Shape& shape, uint32_t scratch, uint32_t element, bool reuses_source,
                              ASC_EITHER(LayerNormTiling) tiling) {
  tiling.assign(layer_norm_tiling<LayerNormTiling>(shape, last_axis_of(shape), scratch, element, reuses_source));
}

void GetLayerNormNDTillingInfo(const Shape& shape, uint32_t scratch, uint32_t element, bool reuses_source,
                               optiling::LayerNormTiling& tiling) {
  GetLayerNormNDTilingInfo(shape, scratch, element, reuses_source, tiling);
}

void GetLayerNormNDTilingInfo(const Shape& shape, uint32_t, uint32_t element, bool, bool,
                              ASC_EITHER(LayerNormSeparateTiling) tiling) {
  const Matrix matrix = matrix_of(shape, element);
  tiling.assign({static_cast<uint32_t>(matrix.rows), static_cast<uint32_t>(matrix.columns)});
}

void GetLayerNormGradNDTilingInfo(const Shape& shape, uint32_t, uint32_t, bool,
                                  ASC_EITHER(LayerNormGradTiling) tiling) {
  tiling.assign(norm_tiling<LayerNormGradTiling>(shape, last_axis_of(shape)));
}

void GetLayerNormGradBetaNDTilingInfo(const Shape& shape, uint32_t, uint32_t, bool,
                                      ASC_EITHER(LayerNormGradBetaTiling) tiling) {
  tiling.assign(norm_tiling<LayerNormGradBetaTiling>(shape, last_axis_of(shape)));
}

bool GetDeepNormTilingInfo(const Shape& shape, const Shape& original, uint32_t scratch, uint32_t element,
                           bool reuses_source, bool is_basic_block, ASC_EITHER(DeepNormTiling) tiling) {
  const Matrix matrix = matrix_of(shape, element);
  if (scratch < scratch_for_layer_norm(matrix, reuses_source).least) return false;
  if (is_basic_block && !fits_basic_block(matrix)) return false;
  tiling.assign(layer_norm_tiling<DeepNormTiling>(shape, last_axis_of(original), scratch, element, reuses_source));
  return true;
}

bool TopKTilingFunc(const platform_ascendc::PlatformAscendC&, int32_t inner, int32_t outter, int32_t, uint32_t element,
                    bool is_given_indices, TopKMode mode, bool largest, ASC_EITHER(TopkTiling) tiling) {
  if (element != 2 && element != 4) return false;
  const uint32_t columns = inner;
  const uint32_t bytes =
      scratch_for_top_k(outter, inner, mode == TopKMode::TOPK_NSMALL, is_given_indices, largest).least;
  tiling.assign({bytes / element, columns * outter, columns});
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

void GetConfusionTransposeTilingInfo(const Shape& shape, uint32_t scratch, uint32_t element, uint32_t type,
                                     ASC_EITHER(ConfusionTransposeTiling) tiling) {
  GetTransposeTilingInfo(shape, scratch, element, type, tiling);
}

void PadTilingFunc(const Shape& shape, const Shape& original, uint32_t, uint32_t, ASC_EITHER(PadTiling) tiling) {
  tiling.assign({static_cast<uint32_t>(shape.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1)),
                 static_cast<uint32_t>(original.GetDim(1))});
}

void UnPadTilingFunc(const Shape& shape, uint32_t, uint32_t, ASC_EITHER(UnPadTiling) tiling) {
  tiling.assign({static_cast<uint32_t>(shape.GetDim(0)), static_cast<uint32_t>(shape.GetDim(1))});
}

}  // namespace AscendC
