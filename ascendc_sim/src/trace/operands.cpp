#include "trace/operands.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kBandRows = 16;

MatrixLayout plain(int64_t rows, int64_t columns, int64_t pitch) {
  return {rows, columns, pitch, kBandRows * pitch, columns};
}

int64_t elements_of(const SteppedOperand& operand) { return operand.range.size() / operand.element; }

MatrixLayout layout_of(const Instruction& instruction, const Access& access) {
  const size_t position = &access - instruction.begin();
  if (instruction.matrices != nullptr)
    return position < instruction.matrices->size() ? (*instruction.matrices)[position] : MatrixLayout{};
  const bool has_rows = instruction.kind == Instruction::Kind::Copy && access.list == nullptr && access.count > 1;
  return has_rows ? plain(access.count, access.row_bytes / access.element, access.pitch) : MatrixLayout{};
}

SteppedOperand operand_of(const Instruction& instruction, const Access& access) {
  SteppedOperand operand{0, Name(""), access.writes(), std::max(access.element, 1u), access.hull};
  operand.layout = layout_of(instruction, access);
  if (access.allocation != nullptr) {
    operand.tensor = access.allocation->shown_name();
    operand.array = access.allocation->name;
    return operand;
  }
  const int64_t base = access.buffer->extent.begin;
  operand.buffer = access.buffer - instruction.core.buffers.data();
  operand.range = {access.hull.begin - base, access.hull.end - base};
  for (const DType known : {access.buffer->pointed_as, access.dtype, operand.layout.dtype}) {
    if (known != DType::Other) operand.dtype = known;
  }
  return operand;
}

// False if the source says nothing of the result's shape.
bool take_shape(SteppedOperand& result, const SteppedOperand& source, bool is_copy) {
  const MatrixLayout& from = source.layout;
  if (from.rows == 0) {
    if (elements_of(result) != elements_of(source) || source.array.empty()) return false;
    result.array = source.array;
    return true;
  }
  if (from.block_columns != from.columns) return false;
  // A copy pads each row to whole blocks.
  const int64_t pitch =
      is_copy ? round_up(from.columns * result.element, kBlockBytes) : from.row_pitch / source.element * result.element;
  if (result.range.size() > from.rows * pitch || result.range.size() <= (from.rows - 1) * pitch) return false;
  result.layout = plain(from.rows, from.columns, pitch);
  return true;
}

}  // namespace

std::vector<SteppedOperand> operands_of(const Instruction& instruction,
                                        const std::vector<std::optional<SteppedOperand>>& latest_writes) {
  std::vector<SteppedOperand> operands;
  for (const Access& access : instruction) {
    if (access.allocation != nullptr || access.buffer != nullptr) operands.push_back(operand_of(instruction, access));
  }
  if (operands.empty() || !operands[0].writes || operands[0].buffer == 0) return operands;
  SteppedOperand& result = operands[0];
  const bool is_copy = instruction.kind == Instruction::Kind::Copy;
  for (auto read = operands.begin() + 1; read != operands.end(); ++read) {
    const bool is_known = read->buffer < latest_writes.size() && latest_writes[read->buffer];
    const SteppedOperand& source = is_known ? *latest_writes[read->buffer] : *read;
    if (result.dtype == DType::Other && result.element == source.element) {
      result.dtype = source.dtype;
      if (result.dtype == DType::Other) result.array = source.array;
    }
    if (result.layout.rows != 0) break;
    if (source.range.begin == read->range.begin && take_shape(result, source, is_copy)) break;
  }
  return operands;
}

void write_json(Json& json, const SteppedOperand& operand) {
  const bool is_shown =
      operand.dtype != DType::Other && operand.dtype != DType::Complex32 && !has_four_bits(operand.dtype);
  json.begin_object().field("buffer", operand.buffer).field("tensor", operand.tensor).field("writes", operand.writes);
  json.field("element", operand.element).field("begin", operand.range.begin).field("end", operand.range.end);
  json.field("type_name", is_shown ? name_of(operand.dtype).text() : "").field("array", operand.array);
  if (const MatrixLayout& layout = operand.layout;
      layout.rows > 0 && layout.columns > 0 && operand.dtype != DType::Int4) {
    json.key("layout").begin_object().field("rows", layout.rows).field("columns", layout.columns);
    json.field("row_pitch", layout.row_pitch).field("band_pitch", layout.band_pitch);
    json.field("block_columns", layout.block_columns).field("block_pitch", layout.block_pitch);
    json.field("is_transposed", layout.is_transposed).end_object();
  }
  json.end_object();
}

}  // namespace ascendc_sim
