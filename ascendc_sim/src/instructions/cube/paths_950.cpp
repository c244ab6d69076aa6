// The copies and loads that Ascend 950 adds: DN to NZ, between L1 and the Unified Buffer, and the newer LoadData.
#include "instructions/cube/cube.h"
#include "machine/finding.h"
#include "machine/neighbours.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kMostSteps = 255;
constexpr int64_t kMostPitch = (int64_t{1} << 40) - 1;
constexpr int64_t kSmallC0 = 4;
constexpr int64_t kNumbersPerScaleByte = 16;  // of addresses

// The source's rows may go backwards.
template <typename Src>
bool move_rows(Instruction& copy, const Local& dst, const Src& src, uint32_t element, PlainRows rows) {
  if (rows.count == 0 || rows.bytes == 0 || !check_range(copy, "blockCount", rows.count, 0, UINT16_MAX)) return false;
  const Access& to = copy.add("dst", Use::Write, dst, rows.bytes, element).rows(rows.count, rows.dst_pitch);
  Access& from = copy.add("src", Use::Read, src, rows.bytes, element);
  RangeList read;
  for (int64_t row = 0; row < rows.count && rows.src_pitch < 0; ++row)
    read.add(from.start + row * rows.src_pitch, rows.bytes);
  rows.src_pitch < 0 ? from.ranges(read) : from.rows(rows.count, rows.src_pitch);
  if (from.is_global()) from.alignment = 1;
  if (!copy.issue()) return false;
  for (int64_t row = 0; row < rows.count; ++row)
    std::memmove(copy.data(to) + row * rows.dst_pitch, copy.data(from) + row * rows.src_pitch, rows.bytes);
  return true;
}

bool check_shape(const Instruction& copy, const MatrixCopy& shape, int64_t element) {
  const bool has_strides = !shape.has_small_c0;
  return check_range(copy, shape.is_by_columns ? "dnNum" : "ndNum", shape.matrices, 0, 4095) &&
         check_range(copy, "nValue", shape.rows, 0, 16384) &&
         check_range(copy, "dValue", shape.columns, 0, shape.has_small_c0 ? kSmallC0 : (1 << 21) - 1) &&
         check_range(copy, "srcDValue", shape.src_pitch / element, 1, kMostPitch) &&
         check_range(copy, shape.is_by_columns ? "srcDnMatrixStride" : "srcNdMatrixStride",
                     shape.src_matrix_pitch / element, 0, kMostPitch) &&
         check_range(copy, "dstNzC0Stride", shape.column_stride, has_strides, 16384) &&
         check_range(copy, "dstNzNStride", shape.row_stride, has_strides, 16384);
}

// Any form of the copy, an element or a block at a time.
template <typename Src>
void gather_matrices(Instruction& copy, const Local& dst, const Src& src, uint32_t element, const MatrixCopy& shape) {
  const int64_t row_bytes = shape.columns * element, blocks = ceil_div(row_bytes, kBlockBytes);
  const int64_t row_pitch = shape.has_small_c0 ? kSmallC0 * element : shape.row_stride * kBlockBytes;
  const int64_t block_pitch = shape.column_stride * kBlockBytes;
  if (!check_range(copy, term("bytes-copied"), shape.matrices * shape.rows * blocks * std::min(row_pitch, kBlockBytes),
                   0, spec_of(Hardware::L1).bytes)) {
    return;
  }
  const int64_t lines = shape.is_by_columns ? shape.columns : shape.rows;
  const int64_t line_bytes = shape.is_by_columns ? shape.rows * element : row_bytes;
  Access& to = copy.add("dst", Use::Write, dst, 0, element);
  Access& from = copy.add("src", Use::Read, src, line_bytes, element).rows(lines, shape.src_pitch);
  if (from.is_global()) from.alignment = 1;
  RangeList written, read;
  for (int64_t matrix = 0; matrix < shape.matrices; ++matrix) {
    const int64_t top = to.start + matrix * shape.dst_matrix_pitch;
    if (shape.has_small_c0) written.add(top, round_up(shape.rows * row_pitch, kBlockBytes));
    for (int64_t i = 0; i < blocks * shape.rows && !shape.has_small_c0; ++i)
      written.add(top + i / shape.rows * block_pitch + i % shape.rows * row_pitch, kBlockBytes);
    for (int64_t line = 0; line < lines && shape.matrices > 1; ++line)
      read.add(from.start + matrix * shape.src_matrix_pitch + line * shape.src_pitch, line_bytes);
  }
  to.ranges(written);
  if (shape.matrices > 1) from.ranges(read);
  const std::array<MatrixLayout, 3> matrices{
      MatrixLayout{shape.rows, shape.columns, row_pitch, kFractalRows * row_pitch, kBlockBytes / element, block_pitch}};
  copy.matrices = &matrices;
  set_cycles(copy, to.bytes() / copy.core.chip.cost.on_chip_bytes_per_cycle);

  const auto pieces = [&](auto move) {
    const int64_t step = shape.is_by_columns ? element : kBlockBytes;
    for (int64_t matrix = 0; matrix < shape.matrices; ++matrix) {
      for (int64_t at = 0; at < row_bytes; at += step) {
        const int64_t out = matrix * shape.dst_matrix_pitch + at / kBlockBytes * block_pitch + at % kBlockBytes;
        const int64_t in =
            matrix * shape.src_matrix_pitch + (shape.is_by_columns ? at / element * shape.src_pitch : at);
        for (int64_t row = 0; row < shape.rows; ++row)
          move(out + row * row_pitch, in + row * (shape.is_by_columns ? element : shape.src_pitch),
               std::min(step, row_bytes - at));
      }
    }
  };
  if (!issue_moving(copy, to, from, pieces)) return;
  for (const Range& range : written) std::memset(copy.core.bytes_of(to.memory) + range.begin, 0, range.size());
  pieces([out = copy.data(to), in = copy.data(from)](int64_t block, int64_t source, int64_t bytes) {
    std::memcpy(out + block, in + source, bytes);
  });
  deliver(copy);
}

bool is_empty(const MatrixCopy& shape) { return shape.matrices == 0 || shape.rows == 0 || shape.columns == 0; }

bool check_steps(const Instruction& load, const AscendC::LoadData2DParamsV2& params) {
  return params.mStep != 0 && params.kStep != 0 && check_range(load, "mStep", params.mStep, 0, kMostSteps) &&
         check_range(load, "kStep", params.kStep, 0, kMostSteps);
}

int64_t first_byte_of(const AscendC::LoadData2DParamsV2& params) {
  return (params.kStartPosition * std::abs(int64_t{params.srcStride}) + params.mStartPosition) * kFractalBytes;
}

}  // namespace

void copy_matrices(const Local& dst, const Global& src, uint32_t element, const MatrixCopy& shape, Site site) {
  Instruction copy("DataCopy", Instruction::Kind::Copy, PIPE_MTE2, site);
  if (is_empty(shape) || !check_shape(copy, shape, element)) return;
  if (shape.is_by_columns || shape.has_small_c0) {
    if (require_memory(copy, "dst", dst, {Hardware::L1})) gather_matrices(copy, dst, src, element, shape);
    return;
  }
  --copy.core.visits[copy.origin];
  copy_to_nz(dst, src, element,
             NdToNz{shape.rows, shape.columns * element, shape.src_pitch, shape.column_stride * kBlockBytes,
                    shape.row_stride * kBlockBytes, shape.matrices, shape.src_matrix_pitch, shape.dst_matrix_pitch},
             site);
}

void copy_matrices(const Local& dst, const Local& src, uint32_t element, const MatrixCopy& shape, Site site) {
  Instruction copy("DataCopy", Instruction::Kind::Copy, PIPE_MTE3, site);
  if (!is_empty(shape) && check_shape(copy, shape, element) && check_range(copy, "ndNum", shape.matrices, 1, 1) &&
      require_memory(copy, "dst", dst, {Hardware::L1}) && require_memory(copy, "src", src, {Hardware::UB})) {
    gather_matrices(copy, dst, src, element, shape);
  }
}

void copy_rows(const char* call, const Local& dst, const Global& src, uint32_t element, PlainRows rows, Site site) {
  Instruction copy(call, Instruction::Kind::Copy, PIPE_MTE2, site);
  if (require_memory(copy, "dst", dst, {Hardware::L1})) move_rows(copy, dst, src, element, rows);
}

void copy_rows_to_ub(const Local& dst, const Local& src, uint32_t element, PlainRows rows, int sub_block, Site site) {
  Instruction copy("DataCopyL1ToUB", Instruction::Kind::Copy, PIPE_MTE1, site);
  if (is_skipped(copy.core) || !require_memory(copy, "dst", dst, {Hardware::UB}) ||
      !require_memory(copy, "src", src, {Hardware::L1}) ||
      !check_range(copy, "subBlockId", sub_block, 0, std::max(copy.core.launch->kernel.vectors_per_block - 1, 0))) {
    return;
  }
  set_cycles(copy, rows.count * rows.bytes / copy.core.chip.cost.on_chip_bytes_per_cycle);
  if (move_rows(copy, dst, src, element, rows)) deliver(copy, sub_block);
}

void load_fractals(const Local& dst, const Local& src, DType dtype, const AscendC::LoadData2DParamsV2& params,
                   Site site) {
  const Instruction call("LoadData", Instruction::Kind::Copy, PIPE_MTE1, site);
  const int64_t c0 = c0_of(dtype);
  // Only whole squares are transposed.
  if (!check_steps(call, params) ||
      (params.ifTranspose && !(check_multiple(call, "mStep", params.mStep, ceil_div(c0, kFractalRows)) &&
                               check_multiple(call, "kStep", params.kStep, ceil_div(kFractalRows, c0))))) {
    return;
  }
  --call.core.visits[call.origin];
  BlockTable table{params.mStep * kFractalRows, params.kStep * c0, {}};
  for (int64_t column = 0; column < params.kStep; ++column)
    table.add({0, column, table.rows, first_byte_of(params) + column * params.srcStride * kFractalBytes});
  load_matrix(dst, src, dtype, table, params.ifTranspose, 1, site, params.dstStride);
}

void load_fractals(const Local& dst, const Global& src, DType dtype, const AscendC::LoadData2DParamsV2& params,
                   Site site) {
  Instruction load("LoadData", Instruction::Kind::Copy, PIPE_MTE2, site);
  if (const Hardware memory = memory_of(load.core, dst); memory == Hardware::L0A || memory == Hardware::L0B)
    refuse_on_950("unsupported.gm-to-l0", load.name, site);
  if (is_skipped(load.core) || !check_steps(load, params) || !require_memory(load, "dst", dst, {Hardware::L1})) return;
  move_rows(
      load, dst, advanced(src, first_byte_of(params)), size_of(dtype),
      {params.kStep, params.mStep * kFractalBytes, params.dstStride * kFractalBytes, params.srcStride * kFractalBytes});
}

Local scales_of(const Local& matrix, Site site) {
  Core& core = core_at(site);
  const bool of_a = memory_of(core, matrix) == Hardware::L0A;
  uint32_t& id = cube_registers(site).scale_buffers[of_a ? 0 : 1];
  const Hardware memory = of_a ? kScalesOfA : kScalesOfB;
  if (id == 0) {
    id = core.buffers.size();
    Buffer all{Buffer::Owner::Static,
               Buffer::State::Held,
               of_a ? TPosition::A2 : TPosition::B2,
               memory,
               {0, spec_of(memory).bytes},
               site};
    all.label = spec_of(memory).name;
    core.add_buffer(all);
  }
  return {matrix.address_ / kNumbersPerScaleByte, 0, id, DType::Float8E8M0};
}

void load_scales(const Local& matrix, const Local& src, const ScaleLoad& shape, Site site) {
  Instruction load("LoadData", Instruction::Kind::Copy, PIPE_MTE1, site);
  if (is_skipped(load.core) || !require_memory(load, "dst", matrix, {Hardware::L0A, Hardware::L0B}) ||
      !require_memory(load, "srcMx", src, {Hardware::L1})) {
    return;
  }
  const PlainRows rows{shape.bands, shape.fractals * kScaleFractalBytes, shape.dst_stride * kScaleFractalBytes,
                       shape.src_stride * kScaleFractalBytes};
  set_cycles(load, rows.count * rows.bytes / load.core.chip.cost.table_bytes_per_cycle);
  move_rows(load, scales_of(matrix, site),
            advanced(src, shape.first_band * rows.src_pitch + shape.first_fractal * kScaleFractalBytes), 1, rows);
}

CopyRegisters& copy_registers(Site site) { return core_at(site).parts.get<CopyRegisters>(); }

}  // namespace ascendc_sim
