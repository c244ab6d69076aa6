#include "ascendc_sim/library/softmax.h"

#include "instructions/library/call.h"

namespace ascendc_sim::library {
namespace {

struct Shape {
  Grid padded;
  int64_t columns;  // the real ones
  bool packs_statistics;

  // A row's sum or maximum fills a whole block, ready to be broadcast.
  Grid statistics(const Tensor& tensor) const {
    return {padded.rows, packs_statistics ? 1 : elements_in_a_block(tensor.dtype)};
  }
};

Shape find_shape(const Call& call, const SoftMaxShape& from, const Tensor& src) {
  AscendC::SoftMaxShapeInfo shape = from.given;
  if (shape.srcM == 0 && shape.srcK == 0 && src.shape != nullptr && src.shape->shapeDim > 0) {
    const AscendC::ShapeInfo& info = *src.shape;
    shape.srcK = info.shape[info.shapeDim - 1];
    shape.oriSrcK = info.originalShapeDim > 0 ? info.originalShape[info.originalShapeDim - 1] : shape.srcK;
    shape.srcM = shape.srcK == 0 ? 0 : GetShapeSize(info) / shape.srcK;
  } else if (shape.srcM == 0 && shape.srcK == 0) {
    shape = {from.tiling_rows, from.tiling_columns, from.tiling_rows, from.tiling_columns};
  }
  const bool is_constant = from.config.oriSrcM != 0 && from.config.oriSrcK != 0;
  if (is_constant) {
    shape.srcM = from.config.oriSrcM;
    shape.oriSrcK = from.config.oriSrcK;
    shape.srcK = padded(shape.oriSrcK, src.dtype);
  }
  call.require_matrix("srcM", shape.srcM, "srcK", shape.srcK, src.dtype);
  call.require("oriSrcK", shape.oriSrcK, 1, shape.srcK);
  if (from.is_basic_block && !is_constant)
    call.check_basic_block(shape.srcM, shape.srcK, kRepeatBytes / size_of(src.dtype));
  return {
      {shape.srcM, shape.srcK}, shape.oriSrcK, from.config.mode == AscendC::SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
}

// A call that gives out no sums keeps them as floats.
int64_t statistic_size(const Operand& sums) { return sums ? sums.access->element : sizeof(float); }

ScratchSize scratch_for(const Operand& src, const Operand& sums) {
  return scratch_for_softmax({src.grid.rows, src.grid.columns, statistic_size(sums)});
}

void subtract_and_exponentiate(Row& values, float max) {
  for (float& value : values) value = exponential(value - max);
}

void divide(Row& values, float sum) {
  for (float& value : values) value /= sum;
}

}  // namespace

void softmax(SoftMaxResult result, const SoftMaxOperands& operands, const SoftMaxShape& from, const Context& context) {
  Call call(context);
  const Shape shape = find_shape(call, from, operands.src);
  const Operand dst = call.output("dst", operands.dst, shape.padded);
  const Operand sums = call.output("sum", operands.sum, shape.statistics(operands.sum));
  const Operand maxima = call.output("max", operands.max, shape.statistics(operands.max));
  const Operand rescale = call.output("expMax", operands.rescale, shape.statistics(operands.rescale));
  const Operand src = call.input("src", operands.src, shape.padded);
  const Operand earlier_sums = call.input("inExpSum", operands.earlier_sum, sums.grid);
  const Operand earlier_maxima = call.input("inMax", operands.earlier_max, maxima.grid);
  if (result != SoftMaxResult::Logarithm) call.may_share(dst, {src});
  call.may_share(sums, {earlier_sums});
  call.may_share(maxima, {earlier_maxima});
  if (result == SoftMaxResult::Undivided) {
    call.needs_scratch(
        scratch_for_flash(src.matrix(), statistic_size(sums), from.is_basic_block, shape.packs_statistics));
  } else {
    // A call plans afresh if its tiling was made for another shape.
    const bool follows_tiling = from.tiling_rows == src.grid.rows && from.tiling_columns == src.grid.columns;
    const ScratchSize size = scratch_for(src, sums);
    call.needs_scratch(size, {follows_tiling ? from.rows_at_once : 0, size.least});
  }
  // The padding is computed like the rest, but takes no part in the maximum or the sum.
  call.by_element({dst}, {src});
  call.by_row({dst, sums, maxima, rescale}, {src}, shape.columns);
  call.by_row({dst, sums, maxima, rescale}, {earlier_maxima});
  call.by_row({sums}, {earlier_sums});
  const float cycles = result == SoftMaxResult::Undivided ? 5 : result == SoftMaxResult::Divided ? 7 : 10;
  if (!call.issue(src, {9, cycles, 16})) return;

  for (int64_t row = 0; row < shape.padded.rows; ++row) {
    Row values = src.load(row);
    float max = max_of(values, shape.columns);
    float carried = 0;
    if (earlier_maxima) {
      const float before = earlier_maxima.get(row);
      max = maximum(max, before);
      const float factor = exponential(before - max);
      carried = factor * static_cast<float>(earlier_sums.get(row));
      rescale.fill(row, factor);
    }
    subtract_and_exponentiate(values, max);
    const float sum = sum_of(values, shape.columns) + carried;
    if (result != SoftMaxResult::Undivided) divide(values, sum);
    if (result == SoftMaxResult::Logarithm) {
      for (float& value : values) value = std::log10(value);
    }
    dst.store(row, values);
    if (sums) sums.fill(row, sum);
    if (maxima) maxima.fill(row, max);
  }
}

void shifted_softmax(const SoftMaxOperands& operands, Tensor mean_tensor, Tensor earlier_mean,
                     const AscendC::SoftMaxParams& parameters, const Context& context) {
  constexpr int64_t kParts = 8;
  const int64_t columns = parameters.srcK;
  Call call(context);
  const Shape shape = find_shape(
      call, {{parameters.srcM, parameters.srcK, parameters.oriSrcM, parameters.oriSrcK}, 0, 0}, operands.src);
  call.require("srcK", columns, 512, INT32_MAX);
  call.require("oriSrcK", shape.columns, columns, columns);
  call.require_multiple("srcK", columns, 64);
  call.require_multiple("srcM", parameters.srcM, 8);
  call.require("splitMeanCnt", parameters.splitMeanCnt, kParts, kParts);
  const Grid statistics = shape.statistics(mean_tensor);
  const Operand dst = call.output("dst", operands.dst, shape.padded);
  const Operand means = call.output("mean", mean_tensor, statistics);
  const Operand sums = call.output("expSum", operands.sum, statistics);
  const Operand maxima = call.output("max", operands.max, statistics);
  const Operand rescale = call.output("expMax", operands.rescale, shape.statistics(operands.rescale));
  const Operand src = call.input("src", operands.src, shape.padded);
  const Operand earlier_means = call.input("inMean", earlier_mean, statistics);
  const Operand earlier_sums = call.input("inExpSum", operands.earlier_sum, statistics);
  const Operand earlier_maxima = call.input("inMax", operands.earlier_max, statistics);
  if (earlier_means) call.require("loopCnt", parameters.loopCnt, 1, UINT32_MAX);
  call.may_share(dst, {src});
  call.may_share(means, {earlier_means});
  call.may_share(sums, {earlier_sums});
  call.may_share(maxima, {earlier_maxima});
  call.needs_scratch(scratch_for_shifted_softmax(src.matrix()));
  call.by_row({dst, means, sums, maxima, rescale}, {src}, columns);
  call.by_row({dst, means, sums, maxima, rescale}, {earlier_means});
  call.by_row({dst, sums, maxima, rescale}, {earlier_maxima});
  call.by_row({sums}, {earlier_sums});
  if (!call.issue(src, {24, 8, 28})) return;

  const float gain = parameters.alpha / (1 - parameters.alpha);
  const int64_t part_length = columns / kParts;
  for (int64_t row = 0; row < shape.padded.rows; ++row) {
    Row values = src.load(row), part_means(kParts);
    // As documented: the first 512 elements count for the parts in runs of 64, and the others in runs of 8.
    for (int64_t i = 0; i < columns; ++i) part_means[i < 512 ? i / 64 : i / 8 % kParts] += values[i] / part_length;
    const float own_mean = sum_of(part_means, kParts) / kParts;
    for (int64_t i = 0; i < columns; ++i) values[i] -= (own_mean - part_means[i / part_length]) * gain;
    const float loops = earlier_means ? parameters.loopCnt : 1, mean_before = earlier_means.get(row);
    const float mean = (own_mean + mean_before * (loops - 1)) / loops;
    const float shift = (own_mean - mean) * gain;
    const float max_before = earlier_means ? earlier_maxima.get(row) + (mean_before - mean) * gain : -INFINITY;
    const float max = maximum(max_of(values, columns) + shift, max_before);
    const float factor = exponential(max_before - max);
    subtract_and_exponentiate(values, max - shift);
    sums.fill(row, sum_of(values, columns) + factor * earlier_sums.get(row));
    dst.store(row, values);
    means.fill(row, mean);
    maxima.fill(row, max);
    rescale.fill(row, factor);
  }
}

void simple_softmax(const SoftMaxOperands& operands, const SoftMaxShape& from, const Context& context) {
  Call call(context);
  const Shape shape = find_shape(call, from, operands.src);
  const Operand dst = call.output("dst", operands.dst, shape.padded);
  const Operand src = call.input("src", operands.src, shape.padded);
  const Operand sums = call.input("inSum", operands.sum, shape.statistics(operands.sum));
  const Operand maxima = call.input("inMax", operands.max, shape.statistics(operands.max));
  call.may_share(dst, {src});
  call.needs_scratch(scratch_for(src, sums));
  call.by_element({dst}, {src});
  call.by_row({dst}, {sums, maxima}, sums.grid.columns);
  if (!call.issue(src, {3, 5})) return;
  for (int64_t row = 0; row < shape.padded.rows; ++row) {
    Row values = src.load(row);
    subtract_and_exponentiate(values, maxima.get(row));
    divide(values, sums.get(row));
    dst.store(row, values);
  }
}

void softmax_gradient(Tensor result, Tensor gradient, Tensor source, bool front, const SoftMaxShape& from,
                      const Context& context) {
  Call call(context);
  const Shape shape = find_shape(call, from, source);
  const Operand dst = call.output("dst", result, front ? shape.statistics(result) : shape.padded);
  const Operand dy = call.input("grad", gradient, shape.padded);
  const Operand y = call.input("src", source, shape.padded);
  call.may_share(dst, {y});
  call.needs_scratch(scratch_for_softmax_gradient(y.matrix(), front));
  if (!front) call.by_element({dst}, {dy, y});
  call.by_row({dst}, {dy, y}, shape.columns);
  if (!call.issue(y, front ? Work{4, 2, 8} : Work{6, 4, 8})) return;
  for (int64_t row = 0; row < shape.padded.rows; ++row) {
    Row values = dy.load(row);
    const Row weights = y.load(row);
    const float total = dot(values, weights, shape.columns);
    for (size_t i = 0; i < values.size(); ++i) values[i] = (values[i] - total) * weights[i];
    front ? dst.fill(row, total) : dst.store(row, values);
  }
}

bool adjust_softmax(Tensor result, Tensor max, bool packed, uint32_t from, float to, const SoftMaxShape& given,
                    const Context& context) {
  Call call(context);
  Shape shape = find_shape(call, given, result);
  shape.packs_statistics = packed;
  const Operand dst = call.output("softMaxRes", result, shape.padded);
  const Operand before = call.input("softMaxRes", result, shape.padded);
  const Operand maxima = call.input("max", max, shape.statistics(max));
  call.may_share(dst, {before});
  call.by_element({dst}, {before});
  call.by_row({dst}, {maxima});
  if (!call.issue(dst, {2, 0, 11})) return false;
  bool found = false;
  for (int64_t row = 0; row < shape.padded.rows; ++row) {
    uint32_t bits = 0;
    std::memcpy(&bits, maxima.data(row), maxima.access->element);
    if (bits != (max.dtype == DType::Half ? from & 0xFFFF : from)) continue;
    dst.fill(row, to);
    found = true;
  }
  return found;
}

}  // namespace ascendc_sim::library
