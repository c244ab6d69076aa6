// DataCopy between the ND and NZ layouts, and into the cube's small tables.
#include "instructions/atomics.h"
#include "instructions/cube/cube.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

// The bytes that DataCopyParams counts in, on the way to one of the tables.
int64_t unit_of_table(const Local& dst, Site site) {
  const Core& core = core_at(site);
  return (memory_of(core, dst) == Hardware::FIXBUF ? 128 : 64) / (core.chip.has_950_cube() ? 2 : 1);
}

PlainRows rows_of(const AscendC::DataCopyParams& blocks, int64_t unit, int64_t growth) {
  const int64_t bytes = blocks.blockLen * unit;
  return {blocks.blockCount, bytes, bytes * growth + blocks.dstGap * unit, bytes + blocks.srcGap * kBlockBytes};
}

}  // namespace

void copy_rows_to_table(const Local& dst, const Local& src, uint32_t element, PlainRows rows, bool widens, Site site) {
  const bool is_bias = memory_of(core_at(site), dst) != Hardware::FIXBUF;
  Instruction copy("DataCopy", Instruction::Kind::Copy, is_bias ? PIPE_MTE1 : PIPE_FIX, site);
  if (!require_memory(copy, "dst", dst, {Hardware::BIAS, widens ? Hardware::BIAS : Hardware::FIXBUF}) ||
      !require_memory(copy, "src", src, {Hardware::L1}) || rows.count == 0 || rows.bytes == 0) {
    return;
  }
  const int64_t growth = widens ? 2 : 1;
  const int64_t dst_pitch = rows.dst_pitch, src_pitch = rows.src_pitch;
  Access& to = copy.add("dst", Use::Write, dst, rows.bytes * growth, element * growth).rows(rows.count, dst_pitch);
  const Access& from = copy.add("src", Use::Read, src, rows.bytes, element).rows(rows.count, src_pitch);
  if (!is_bias) to.alignment = 128;
  set_cycles(copy, rows.count * rows.bytes / copy.core.chip.cost.table_bytes_per_cycle);
  if (!copy.issue()) return;
  for (int64_t row = 0; row < rows.count; ++row) {
    uint8_t* out = copy.data(to) + row * dst_pitch;
    const uint8_t* in = copy.data(from) + row * src_pitch;
    if (widens && src.dtype_ == DType::BFloat16) {
      widen(reinterpret_cast<float*>(out), reinterpret_cast<const bfloat16_t*>(in), rows.bytes / element);
    } else if (widens) {
      widen(reinterpret_cast<float*>(out), reinterpret_cast<const half*>(in), rows.bytes / element);
    } else {
      std::memcpy(out, in, rows.bytes);
    }
  }
  // The scales reach the Fixpipe buffer on the pipe that uses them, ahead of it.
  if (!is_bias) pipe_barrier(PIPE_FIX, site);
}

void copy_to_nz(const Local& dst, const Global& src, uint32_t element, const NdToNz& shape, Site site) {
  Instruction copy("DataCopy", Instruction::Kind::Copy, PIPE_MTE2, site);
  if (!require_memory(copy, "dst", dst, {Hardware::L1, Hardware::UB})) return;
  const int64_t columns = ceil_div(shape.row_bytes, kBlockBytes);
  const int64_t last_block = (shape.matrices - 1) * shape.dst_matrix_pitch + (columns - 1) * shape.block_pitch +
                             (shape.rows - 1) * shape.row_pitch;
  Access& to = copy.add("dst", Use::Write, dst, last_block + kBlockBytes, element);
  Access& from = copy.add("src", Use::Read, src, shape.row_bytes, element).rows(shape.rows, shape.src_pitch);
  from.alignment = 1;

  // A copy that cannot fit is not listed block by block: its hull tells the fault.
  RangeList written, read;
  const int64_t capacity = spec_of(to.memory).bytes;
  if (!check_range(copy, term("bytes-copied"), shape.matrices * shape.rows * columns * kBlockBytes, 0, capacity))
    return;
  const bool dense = shape.row_pitch == kBlockBytes;
  for (int64_t matrix = 0; matrix < shape.matrices; ++matrix) {
    for (int64_t column = 0; column < columns; ++column) {
      const int64_t top = to.start + matrix * shape.dst_matrix_pitch + column * shape.block_pitch;
      for (int64_t row = 0; row < (dense ? 1 : shape.rows); ++row)
        written.add(top + row * shape.row_pitch, (dense ? shape.rows : 1) * kBlockBytes);
    }
    for (int64_t row = 0; row < shape.rows && shape.matrices > 1; ++row)
      read.add(from.start + matrix * shape.src_matrix_pitch + row * shape.src_pitch, shape.row_bytes);
  }
  to.ranges(written);
  if (shape.matrices > 1) from.ranges(read);
  const std::array<MatrixLayout, 3> matrices{MatrixLayout{shape.rows, shape.row_bytes / element, shape.row_pitch,
                                                          kFractalRows * shape.row_pitch, kBlockBytes / element,
                                                          shape.block_pitch}};
  copy.matrices = &matrices;

  const auto pieces = [&](auto move) {
    for (int64_t matrix = 0; matrix < shape.matrices; ++matrix) {
      for (int64_t row = 0; row < shape.rows; ++row) {
        int64_t out = matrix * shape.dst_matrix_pitch + row * shape.row_pitch;
        const int64_t in = matrix * shape.src_matrix_pitch + row * shape.src_pitch;
        for (int64_t at = 0; at < shape.row_bytes; at += kBlockBytes, out += shape.block_pitch)
          move(out, in + at, std::min(kBlockBytes, shape.row_bytes - at));
      }
    }
  };
  if (!issue_moving(copy, to, from, pieces)) return;
  pieces([out = copy.data(to), in = copy.data(from)](int64_t block, int64_t source, int64_t bytes) {
    if (bytes == kBlockBytes) {
      std::memcpy(out + block, in + source, kBlockBytes);
    } else {
      std::memset(out + block, 0, kBlockBytes);
      std::memcpy(out + block, in + source, bytes);
    }
  });
}

void copy_to_nz(const Local& dst, const Global& src, uint32_t element, const AscendC::Nd2NzParams& params, Site site) {
  if (params.ndNum == 0 || params.nValue == 0 || params.dValue == 0) return;
  const Instruction call("DataCopy", Instruction::Kind::Copy, PIPE_MTE2, site);
  --call.core.visits[call.origin];
  if (!check_range(call, "ndNum", params.ndNum, 0, 4095) || !check_range(call, "nValue", params.nValue, 0, 16384) ||
      !check_range(call, "srcDValue", params.srcDValue, 1, 65535) ||
      !check_range(call, "dstNzC0Stride", params.dstNzC0Stride, 1, 16384) ||
      !check_range(call, "dstNzNStride", params.dstNzNStride, 1, 16384)) {
    return;
  }
  const int64_t size = element;
  copy_to_nz(dst, src, element,
             NdToNz{params.nValue, params.dValue * size, params.srcDValue * size, params.dstNzC0Stride * kBlockBytes,
                    params.dstNzNStride * kBlockBytes, params.ndNum, params.srcNdMatrixStride * size,
                    params.dstNzMatrixStride * size},
             site);
}

void copy_from_nz(const Global& dst, const Local& src, uint32_t element, const AscendC::Nz2NdParamsFull& params,
                  Site site) {
  Instruction copy("DataCopy", Instruction::Kind::Copy, PIPE_MTE3, site);
  const int64_t piece = kFractalRows * element, columns = params.dValue / kFractalRows;
  if (params.dValue % kFractalRows != 0) {
    Finding("bad-parameter.multiple", copy).with("parameter", "dValue").with("value", params.dValue).with("unit", 16);
    return;
  }
  if (params.ndNum == 0 || !require_memory(copy, "src", src, {Hardware::UB}) ||
      !check_range(copy, "nValue", params.nValue, 1, 8192) || !check_range(copy, "dValue", params.dValue, 1, 8192) ||
      !check_range(copy, term("bytes-copied"), params.ndNum * columns * params.nValue * piece, 0, ub_bytes())) {
    return;
  }
  const auto pieces = [&](auto move) {
    for (int64_t matrix = 0; matrix < params.ndNum; ++matrix) {
      for (int64_t row = 0; row < params.nValue; ++row) {
        for (int64_t column = 0; column < columns; ++column) {
          move((matrix * params.dstNdMatrixStride + row * params.dstDStride) * element + column * piece,
               (matrix * params.srcNdMatrixStride * kFractalRows + column * params.srcNStride + row) * piece, piece);
        }
      }
    }
  };
  Access& to = copy.add("dst", use_of_store(copy.core), dst, 0, element);
  Access& from = copy.add("src", Use::Read, src, 0, element);
  RangeList written, read;
  pieces([&](int64_t out, int64_t in, int64_t bytes) {
    written.add(to.start + out, bytes);
    read.add(from.start + in, bytes);
  });
  if (!issue_moving(copy, to.ranges(written), from.ranges(read), pieces)) return;
  pieces([&](int64_t out, int64_t in, int64_t bytes) { store(copy, to, out, copy.data(from) + in, bytes); });
}

void copy_to_table(const Local& dst, const Local& src, uint32_t element, const AscendC::DataCopyParams& blocks,
                   Site site) {
  copy_rows_to_table(dst, src, element, rows_of(blocks, unit_of_table(dst, site), 1), false, site);
}

void copy_widening_bias(const Local& dst, const Local& src, const AscendC::DataCopyParams& blocks, Site site) {
  copy_rows_to_table(dst, src, sizeof(half), rows_of(blocks, unit_of_table(dst, site), 2), true, site);
}

void copy_to_table(const Local& dst, const Local& src, uint32_t element, int64_t bytes, bool widens, Site site) {
  copy_rows_to_table(dst, src, element, {1, bytes, bytes * (widens ? 2 : 1), bytes}, widens, site);
}

}  // namespace ascendc_sim
