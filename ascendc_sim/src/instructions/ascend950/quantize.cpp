#include "ascendc_sim/ascend950/rescale.h"
#include "instructions/cast.h"
#include "instructions/library/call.h"
#include "instructions/narrow_floats.h"

namespace ascendc_sim::ascend950 {
namespace {

using AscendC::RoundMode;
using library::Operand;
using library::Row;

Row values_of(const Operand& operand, int64_t row, float absent = 0) {
  Row values = operand.load(row, absent);
  for (int64_t i = 0; operand && i < operand.grid.columns; ++i) {
    if (is_narrow_float(operand.dtype)) values[i] = decode(operand.dtype, *operand.data(row, i));
    // A 64-bit scale holds a float in its low half.
    if (operand.dtype == DType::UInt64) std::memcpy(&values[i], operand.data(row, i), sizeof(float));
  }
  return values;
}

uint8_t byte_for(DType dtype, float value, RoundMode mode, bool saturates) {
  if (dtype == DType::Int8) return saturate<int8_t>(round_to_whole(value, mode));
  if (dtype != DType::HiFloat8) return encode(dtype, value, RoundMode::CAST_RINT, saturates);
  return mode == kHybrid ? encode_hybrid(value, false, saturates)
                         : encode(dtype, value, RoundMode::CAST_ROUND, saturates);
}

}  // namespace

void rescale(library::Tensor result, library::Tensor source, library::Source scale, library::Source offset,
             const Scaling& scaling, const library::Context& context) {
  const library::Grid grid(scaling.rows, scaling.columns);
  library::Call call(context);
  call.require_matrix("m", grid.rows, "n", grid.columns,
                      size_of(result.dtype) < size_of(source.dtype) ? result.dtype : source.dtype);
  // The part of the matrix that shares a scale.
  int64_t height = grid.rows, width = grid.columns;
  if (scaling.policy == ScaleFor::Channel) width = 1;
  if (scaling.policy == ScaleFor::Token) height = 1;
  if (scaling.policy == ScaleFor::Group) {
    call.require("kDim", scaling.group_axis, 0, 1);
    call.require("groupSize", scaling.group_size, 1, ub_bytes());
    call.require_multiple("groupSize", scaling.group_size, 32);
    height = scaling.group_axis == 0 ? scaling.group_size : 1;
    width = scaling.group_axis == 0 ? 1 : scaling.group_size;
  }
  const library::Grid groups((grid.rows + height - 1) / height, (grid.columns + width - 1) / width);
  const Operand dst = call.output("dst", result, grid);
  const Operand src = call.input("src", source, grid);
  const Operand scales = call.input("scale", scale.tensor, groups);
  const Operand offsets = call.input("offset", offset.tensor, groups);
  call.by_element({dst}, {src});
  call.also_depends = [&](const Instruction::Dependency& depends) {
    for (const Operand& factors : {scales, offsets}) {
      for (int64_t row = 0; factors && row < grid.rows; ++row) {
        for (int64_t first = 0; first < grid.columns; first += width) {
          depends(dst.bytes_of(row, first, std::min(width, grid.columns - first)), *factors.access,
                  factors.bytes_of(row / height, first / width, 1));
        }
      }
    }
  };
  if (!call.issue(src, {4, 4})) return;
  for (int64_t row = 0; row < grid.rows; ++row) {
    Row values = values_of(src, row);
    const Row factors = values_of(scales, row / height, scale.value),
              shifts = values_of(offsets, row / height, offset.value);
    for (int64_t i = 0; i < grid.columns; ++i) {
      const float times = factors[i / width], shift = shifts[i / width];
      values[i] = scaling.shifts_first ? (values[i] + shift) * times : values[i] * times + shift;
      if (size_of(dst.dtype) == 1)
        *dst.data(row, i) =
            byte_for(dst.dtype, values[i], scaling.mode, call.instruction.core.registers.saturates_floats);
    }
    if (size_of(dst.dtype) > 1) dst.store(row, values);
  }
}

}  // namespace ascendc_sim::ascend950
