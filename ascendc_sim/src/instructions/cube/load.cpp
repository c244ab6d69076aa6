// LoadData in its forms, and Fill: everything that writes L0A and L0B.
#include "instructions/cube/cube.h"
#include "instructions/cube/squares.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

void set_load_cycles(Instruction& load, const Access& to, int64_t fractals, bool of_squares = false) {
  const CostConstants& cost = load.core.chip.cost;
  const double to_l0b = of_squares ? cost.l0b_square_bytes_per_cycle : cost.l0b_bytes_per_cycle;
  const double bytes_per_cycle = to.memory == Hardware::L0B ? to_l0b : cost.l0a_bytes_per_cycle;
  set_cycles(load, fractals * kFractalBytes / bytes_per_cycle);
}

// `elements` calls back with (dst index, src index) for each element moved.
template <typename Elements>
bool issue_permuting(Instruction& load, const Access& to, const Access& from, int64_t bits, const Elements& elements) {
  return issue_moving(load, to, from, [&](auto move) {
    elements([&](int64_t out, int64_t in) { move(out * bits / 8, in * bits / 8, to.element); });
  });
}

template <typename Elements>
void permute(uint8_t* dst, const uint8_t* src, int64_t bits, const Elements& elements) {
  const auto whole = [&](auto bytes) {
    elements([=](int64_t out, int64_t in) { std::memcpy(dst + out * bytes, src + in * bytes, bytes); });
  };
  switch (bits) {
    case 8: return whole(std::integral_constant<int64_t, 1>());
    case 16: return whole(std::integral_constant<int64_t, 2>());
    case 32: return whole(std::integral_constant<int64_t, 4>());
    default:
      elements([=](int64_t out, int64_t in) {
        const int shift = out % 2 * 4;
        dst[out / 2] = (dst[out / 2] & ~(15 << shift)) | (src[in / 2] >> in % 2 * 4 & 15) << shift;
      });
  }
}

// Units of one or more whole fractals, a stride apart in the source.
template <typename Params>
int64_t source_unit(const Params& params, int64_t repeat) {
  return params.startIndex + (params.addrMode != 0 ? -repeat : repeat) * params.srcStride;
}

template <typename Src>
void load_whole_fractals(Instruction& load, const Local& dst, const Src& src, DType dtype,
                         const AscendC::LoadData2DParams& params) {
  if (params.repeatTimes == 0) return;
  const int64_t dst_pitch = (1 + params.dstGap) * kFractalBytes;
  const Access& to =
      load.add("dst", Use::Write, dst, kFractalBytes, size_of(dtype)).rows(params.repeatTimes, dst_pitch);
  Access& from = load.add("src", Use::Read, src, 0, size_of(dtype));
  RangeList read;
  for (int64_t i = 0; i < params.repeatTimes; ++i)
    read.add(from.start + source_unit(params, i) * kFractalBytes, kFractalBytes);
  from.ranges(read);
  set_load_cycles(load, to, params.repeatTimes);
  if (!load.issue()) return;
  for (int64_t i = 0; i < params.repeatTimes; ++i)
    std::memcpy(load.data(to) + i * dst_pitch, load.data(from) + source_unit(params, i) * kFractalBytes, kFractalBytes);
}

// A square is as many fractals as make its sides equal. Narrow types stack them; floats put them side by side.
int64_t side_of_square(DType dtype) { return std::max(c0_of(dtype), kFractalRows); }
int64_t fractals_in_square(DType dtype) { return side_of_square(dtype) / std::min(c0_of(dtype), kFractalRows); }

SquareLoad in_fractals(const AscendC::LoadData2dTransposeParams& params, DType dtype) {
  const int64_t fractals = fractals_in_square(dtype);
  return {params.startIndex * fractals,
          params.repeatTimes,
          (source_unit(params, 1) - params.startIndex) * fractals,
          1 + params.dstGap,
          1,
          1 + params.dstFracGap};
}

void transpose_squares(Instruction& load, const Local& dst, const Local& src, DType dtype, const SquareLoad& shape) {
  if (shape.count == 0) return;
  const int64_t c0 = c0_of(dtype), side = side_of_square(dtype), per_fractal = c0 * kFractalRows;
  const int64_t fractals = fractals_in_square(dtype);
  const auto dst_fractal = [&](int64_t square, int64_t fractal) {
    return square * shape.dst_stride + fractal * shape.dst_fractal_stride;
  };
  const auto src_fractal = [&](int64_t square, int64_t fractal) {
    return shape.first + square * shape.src_stride + fractal * shape.src_fractal_stride;
  };
  Access& to = load.add("dst", Use::Write, dst, 0, size_of(dtype));
  Access& from = load.add("src", Use::Read, src, 0, size_of(dtype));
  RangeList written, read;
  for (int64_t i = 0; i < shape.count; ++i) {
    for (int64_t fractal = 0; fractal < fractals; ++fractal) {
      read.add(from.start + src_fractal(i, fractal) * kFractalBytes, kFractalBytes);
      written.add(to.start + dst_fractal(i, fractal) * kFractalBytes, kFractalBytes);
    }
  }
  set_load_cycles(load, to, shape.count * fractals, true);

  const auto elements = [&](auto move) {
    for (int64_t i = 0; i < shape.count; ++i) {
      for (int64_t fractal = 0; fractal < fractals; ++fractal) {
        const int64_t top = c0 < side ? 0 : fractal * kFractalRows, left = c0 < side ? fractal * c0 : 0;
        for (int64_t row = 0; row < kFractalRows; ++row) {
          const int64_t out = dst_fractal(i, fractal) * per_fractal + row * c0;
          for (int64_t first = 0; first < c0; first += kFractalRows) {
            const int64_t in =
                src_fractal(i, (top + row) / c0 + first / kFractalRows) * per_fractal + (top + row) % c0 + left * c0;
            for (int64_t column = 0; column < std::min(c0, kFractalRows); ++column)
              move(out + first + column, in + column * c0);
          }
        }
      }
    }
  };
  if (issue_permuting(load, to.ranges(written), from.ranges(read), bits_of(dtype), elements))
    permute(load.data(to), load.data(from), bits_of(dtype), elements);
}

bool require_l1_to_l0(const Instruction& load, const Local& dst, const Local& src) {
  return require_memory(load, "dst", dst, {Hardware::L0A, Hardware::L0B}) &&
         require_memory(load, "src", src, {Hardware::L1});
}

}  // namespace

void load_2d(const Local& dst, const Local& src, DType dtype, const AscendC::LoadData2DParams& params, Site site) {
  // Ascend 950 has only the newer instruction, and takes the repeats for its steps along K.
  if (core_at(site).chip.has_950_cube() && (!params.ifTranspose || bits_of(dtype) == 16)) {
    return load_fractals(dst, src, dtype,
                         {0, params.startIndex, 1, params.repeatTimes, static_cast<int16_t>(params.srcStride),
                          static_cast<uint16_t>(params.dstGap + 1), params.ifTranspose, 0},
                         site);
  }
  Instruction load("LoadData", Instruction::Kind::Copy, PIPE_MTE1, site);
  if (!require_l1_to_l0(load, dst, src)) return;
  if (!params.ifTranspose) return load_whole_fractals(load, dst, src, dtype, params);
  if (bits_of(dtype) != 16) {
    Finding("bad-parameter.load-transpose", load);
    return;
  }
  transpose_squares(
      load, dst, src, dtype,
      in_fractals({params.startIndex, params.repeatTimes, params.srcStride, params.dstGap, 0, params.addrMode}, dtype));
}

void load_2d(const Local& dst, const Global& src, DType dtype, const AscendC::LoadData2DParams& params, Site site) {
  Instruction load("LoadData", Instruction::Kind::Copy, PIPE_MTE2, site);
  if (!require_memory(load, "dst", dst, {Hardware::L1, Hardware::L0A, Hardware::L0B})) return;
  if (memory_of(load.core, dst) != Hardware::L1) refuse_on_950("unsupported.gm-to-l0", load.name, site);
  if (params.ifTranspose) Finding("bad-parameter.load-transpose", load);
  load_whole_fractals(load, dst, src, dtype, params);
}

void load_squares(const Local& dst, const Local& src, DType dtype, const AscendC::LoadData2dTransposeParams& params,
                  Site site) {
  load_squares(dst, src, dtype, in_fractals(params, dtype), site);
}

void load_squares(const Local& dst, const Local& src, DType dtype, const SquareLoad& shape, Site site) {
  Instruction load("LoadDataWithTranspose", Instruction::Kind::Copy, PIPE_MTE1, site);
  if (memory_of(load.core, dst) == Hardware::L0A) refuse_on_950("unsupported.transpose-to-l0a", load.name, site);
  if (require_l1_to_l0(load, dst, src) && (dtype != DType::Int4 || require_memory(load, "dst", dst, {Hardware::L0B})))
    transpose_squares(load, dst, src, dtype, shape);
}

void load_sparse(const Local& dst, const Local& src, const Local& index, const AscendC::LoadData2DParams& params,
                 Site site) {
  Instruction load("LoadDataWithSparse", Instruction::Kind::Copy, PIPE_MTE1, site);
  refuse_on_950("unsupported.sparse", load.name, site);
  if (!require_memory(load, "dst", dst, {Hardware::L0B}) || !require_memory(load, "src", src, {Hardware::L1}) ||
      !require_memory(load, "idx", index, {Hardware::L1})) {
    return;
  }
  const int64_t skipped = params.startIndex * kFractalBytes, bytes = params.repeatTimes * kFractalBytes;
  const Access& to = load.add("dst", Use::Write, dst, bytes, 1);
  const Access& from = load.add("src", Use::Read, advanced(src, skipped), bytes, 1);
  const Access& positions = load.add("idx", Use::Read, advanced(index, skipped / 4), bytes / 4, 1);
  set_load_cycles(load, to, params.repeatTimes);
  if (!load.issue()) return;
  std::memcpy(load.data(to), load.data(from), bytes);
  std::vector<uint8_t>& table = cube_registers(site).sparse_index;
  table.resize(spec_of(Hardware::L0B).bytes / 4);
  std::memcpy(table.data() + to.start / 4, load.data(positions), bytes / 4);
}

void load_matrix(const Local& dst, const Local& src, DType dtype, const BlockTable& table, bool transposed,
                 int64_t depth_unit, Site site, std::optional<int64_t> stride, const char* call) {
  Instruction load(call, Instruction::Kind::Copy, PIPE_MTE1, site);
  if (!require_l1_to_l0(load, dst, src)) return;
  const int64_t bits = bits_of(dtype), c0 = c0_of(dtype), columns = ceil_div(table.columns, c0);
  const bool is_zz = memory_of(load.core, dst) == Hardware::L0A && !load.core.chip.has_950_cube();
  const int64_t outer = ceil_div(transposed ? table.columns : table.rows, kFractalRows);
  const int64_t deep = ceil_div(round_up(transposed ? table.rows : table.columns, is_zz ? depth_unit : 1), c0);
  // Where a row's block of K goes, in blocks: Zz keeps the fractals along K together, and Nz and Zn the others.
  const int64_t outer_step = (is_zz ? deep : 1) * kFractalRows;
  const int64_t deep_step = (is_zz ? 1 : stride.value_or(outer)) * kFractalRows;
  const auto block_at = [=](uint64_t row, int64_t depth) -> int64_t {
    return row / kFractalRows * outer_step + row % kFractalRows + depth * deep_step;
  };

  const Access& to = load.add("dst", Use::Write, dst, outer * kFractalBytes, size_of(dtype))
                         .rows(deep, stride.value_or(outer) * kFractalBytes);
  Access& from = load.add("src", Use::Read, src, 0, size_of(dtype));
  RangeList read;
  int64_t given = 0;
  for (const BlockTable::Run& run : table.runs) {
    read.add(from.start + run.offset, run.rows * kBlockBytes);
    given += run.rows;
  }
  from.ranges(read);
  set_load_cycles(load, to, outer * deep);

  // Visits the part of each run that lies in one fractal.
  const auto pieces = [&](auto visit) {
    for (BlockTable::Run run : table.runs) {
      for (int64_t end = run.row + run.rows; run.row < end; run.row += run.rows, run.offset += run.rows * kBlockBytes) {
        run.rows = std::min(end, (run.row | (kFractalRows - 1)) + 1) - run.row;
        visit(run);
      }
    }
  };
  const auto blocks = [&](auto move) {
    pieces([&](const BlockTable::Run& piece) {
      move(block_at(piece.row, piece.column) * kBlockBytes, piece.offset, piece.rows * kBlockBytes);
    });
  };
  const int shift = __builtin_ctz(c0);
  const auto elements_of = [&](const BlockTable::Run& piece, auto move) {
    const int64_t width = std::min(c0, table.columns - piece.column * c0);
    for (int64_t row = piece.row, in = piece.offset / kBlockBytes * c0; row < piece.row + piece.rows; ++row, in += c0) {
      for (int64_t first = 0; first < width; first += kFractalRows) {
        const int64_t out = block_at(piece.column * c0 + first, row >> shift) * c0 + (row & (c0 - 1));
        for (int64_t i = 0, end = std::min(kFractalRows, width - first); i < end; ++i)
          move(out + i * c0, in + first + i);
      }
    }
  };
  const auto elements = [&](auto move) { pieces([&](const BlockTable::Run& piece) { elements_of(piece, move); }); };
  if (!(transposed ? issue_permuting(load, to, from, bits, elements) : issue_moving(load, to, from, blocks))) return;

  uint8_t* out = load.data(to);
  const uint8_t* in = load.data(from);
  const bool padded = given < table.rows * columns;
  if (padded || table.rows * table.columns * bits / 8 < to.bytes()) {
    to.for_each_range([&, filler = padded ? cube_registers(site).image_padding : 0](Range range) {
      std::fill_n(reinterpret_cast<uint32_t*>(out + range.begin - to.start), range.size() / 4, filler);
    });
  }
  if (!transposed)
    return blocks([&](int64_t block, int64_t source, int64_t bytes) { std::memcpy(out + block, in + source, bytes); });
  pieces([&](const BlockTable::Run& piece) {
    if (bits == 16 && piece.rows == kFractalRows && (piece.column + 1) * c0 <= table.columns) {
      transpose_square<uint16_t>(out + block_at(piece.column * c0, piece.row >> shift) * kBlockBytes,
                                 in + piece.offset);
    } else {
      permute(out, in, bits, [&](auto move) { elements_of(piece, move); });
    }
  });
}

void fill_cube_memory(const Local& dst, uint32_t repeats, uint32_t blocks, uint32_t gap, const void* value,
                      uint32_t element, Site site) {
  const bool in_l1 = memory_of(core_at(site), dst) == Hardware::L1;
  Instruction fill("Fill", Instruction::Kind::Copy, in_l1 ? PIPE_MTE2 : PIPE_MTE1, site);
  if (const Hardware memory = memory_of(fill.core, dst); memory == Hardware::L0A || memory == Hardware::L0B)
    refuse_on_950("unsupported.fill-l0", fill.name, site);
  if (repeats == 0 || blocks == 0 || !require_memory(fill, "dst", dst, {Hardware::L1, Hardware::L0A, Hardware::L0B}))
    return;
  const int64_t unit = in_l1 ? kBlockBytes : kFractalBytes;
  Access& to = fill.add("dst", Use::Write, dst, blocks * unit, element).rows(repeats, (blocks + gap) * unit);
  to.content = Access::Content::Given;
  set_load_cycles(fill, to, ceil_div(unit * repeats * blocks, kFractalBytes));
  if (!fill.issue()) return;
  to.for_each_range([&](Range range) {
    for (int64_t at = range.begin; at < range.end; at += element)
      std::memcpy(fill.core.bytes_of(to.memory) + at, value, element);
  });
}

}  // namespace ascendc_sim
