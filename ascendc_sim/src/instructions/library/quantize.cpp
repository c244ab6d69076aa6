#include "ascendc_sim/library/quantize.h"

#include "instructions/library/call.h"

namespace ascendc_sim::library {
namespace {

// The shape of a scale or an offset: as given, or else the tensor's own, or else one group.
Grid groups_of(const Tensor& tensor, uint32_t height, uint32_t width, Grid whole) {
  if (height != 0 && width != 0) return {height, width};
  if (tensor.shape != nullptr && tensor.shape->shapeDim == 2) return {tensor.shape->shape[0], tensor.shape->shape[1]};
  return whole;
}

}  // namespace

void quantize(Tensor result, Tensor source, Source scale, Source offset, uint32_t channels, uint32_t count,
              const Context& context) {
  Call call(context);
  if (count == 0) return;
  if (scale.tensor.dtype != DType::Other) {
    call.require("scaleCount", channels, 1, count);
    call.require_multiple("scaleCount", channels, 32);
    call.require_multiple("calCount", count, channels);
  }
  const Grid grid = channels == 0 ? Grid(1, count) : Grid(count / channels, channels);
  const Operand dst = call.output("dst", result, grid);
  const Operand src = call.input("src", source, grid);
  const Operand scales = call.input("scale", scale.tensor, {1, grid.columns});
  const Operand offsets = call.input("offset", offset.tensor, {1, grid.columns});
  call.needs_scratch(scratch_for_quantize(count));
  call.by_element({dst}, {src, scales, offsets});
  if (!call.issue(src, {4, 3})) return;
  const Row factors = scales.load(0, scale.value), shifts = offsets.load(0, offset.value);
  for (int64_t row = 0; row < grid.rows; ++row) {
    Row values = src.load(row);
    for (int64_t i = 0; i < grid.columns; ++i) values[i] = values[i] * factors[i] + shifts[i];
    // The chip has no Cast from float to int8, so the value passes through half.
    for (float& value : values) value = rounded_to(DType::Half, value);
    dst.store(row, values);
  }
}

void dequantize(Tensor result, Tensor source, Source scale, AscendC::DequantParams shape, AscendC::DeQuantMode mode,
                const Context& context) {
  Call call(context);
  call.require_matrix("m", shape.m, "n", shape.n, source.dtype);
  call.require("calCount", shape.calCount, 1, shape.n);
  if (mode == AscendC::DeQuantMode::DEQUANT_WITH_SINGLE_ROW && shape.m == 1 &&
      shape.calCount % elements_in_a_block(result.dtype) == 0 && shape.n % shape.calCount == 0) {
    shape = {shape.n / shape.calCount, shape.calCount, shape.calCount};
  }
  const Operand dst = call.output("dst", result, {shape.m, shape.calCount, padded(shape.n, result.dtype)});
  const Operand src = call.input("src", source, {shape.m, shape.calCount, shape.n});
  const Operand scales = call.input("deqScale", scale.tensor, {1, shape.calCount});
  call.needs_scratch(scratch_for_dequantize(shape.m, shape.n));
  call.by_element({dst}, {src, scales});
  if (!call.issue(src, {3, 3})) return;
  Row factors = scales.load(0, scale.value);
  // A 64-bit scale holds a float in its low half.
  for (uint32_t i = 0; scales.dtype == DType::UInt64 && i < shape.calCount; ++i)
    std::memcpy(&factors[i], scales.data(0, i), sizeof(float));
  for (int64_t row = 0; row < shape.m; ++row) {
    Row values = src.load(row);
    for (size_t i = 0; i < values.size(); ++i) values[i] *= factors[i];
    dst.store(row, values);
  }
}

void antiquantize(Tensor result, Tensor source, Source offset, Source scale, uint32_t k, bool transposed,
                  AscendC::AntiQuantShapeInfo shape, const Context& context) {
  const int64_t count = source.local.bytes_;
  Call call(context);
  call.require("k", k, 1, std::min(count, ub_bytes()));
  call.require_multiple(term("size-of-src"), count, k);
  const Grid grid = transposed ? Grid(count / k, k) : Grid(k, count / k);
  call.require_multiple(transposed ? "k" : term("size-of-src-over-k"), grid.columns, kBlockBytes);
  const Grid one_group = transposed ? Grid(grid.rows, 1) : Grid(1, grid.columns);
  const Grid offset_shape = groups_of(offset.tensor, shape.offsetHeight, shape.offsetWidth, one_group);
  const Grid groups = groups_of(scale.tensor, shape.scaleHeight, shape.scaleWidth, offset_shape);
  call.require(term("height-of-scale"), groups.rows, transposed ? grid.rows : 1, grid.rows);
  call.require(term("width-of-scale"), groups.columns, transposed ? 1 : grid.columns, grid.columns);
  call.require_multiple("k", k, transposed ? groups.columns : groups.rows);
  const int64_t height = grid.rows / groups.rows, width = grid.columns / groups.columns;
  const Operand dst = call.output("dst", result, grid);
  const Operand src = call.input("src", source, grid);
  const Operand offsets = call.input("offset", offset.tensor, groups);
  const Operand scales = call.input("scale", scale.tensor, groups);
  call.needs_scratch(scratch_for_antiquantize(src.matrix(), scales ? groups.rows * groups.columns : 1, transposed,
                                              dst.dtype == DType::Half));
  call.by_element({dst}, {src});
  call.also_depends = [&](const Instruction::Dependency& depends) {
    for (const Operand& factors : {offsets, scales}) {
      for (int64_t row = 0; factors && row < grid.rows; ++row) {
        for (int64_t group = 0; group < groups.columns; ++group)
          depends(dst.bytes_of(row, group * width, width), *factors.access, factors.bytes_of(row / height, group, 1));
      }
    }
  };
  if (!call.issue(dst, {1, 1})) return;
  for (int64_t row = 0; row < grid.rows; ++row) {
    Row values = src.load(row);
    const Row shifts = offsets.load(row / height, offset.value), factors = scales.load(row / height, scale.value);
    for (int64_t i = 0; i < grid.columns; ++i)
      values[i] = rounded_to(dst.dtype, values[i] + shifts[i / width]) * factors[i / width];
    dst.store(row, values);
  }
}

}  // namespace ascendc_sim::library
