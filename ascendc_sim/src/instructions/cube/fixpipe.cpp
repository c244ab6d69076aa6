// Fixpipe: results leave L0C for global memory, L1 or a Unified Buffer, converted and laid out anew on the way.
#include "instructions/atomics.h"
#include "instructions/cube/cube.h"
#include "instructions/narrow_floats.h"
#include "machine/finding.h"
#include "machine/neighbours.h"

namespace ascendc_sim {
namespace {

using AscendC::FixpipeParamsV220;
using Layout = Drain::Layout;

// clang-format off
constexpr const char* kModeNames[] = {
    "NoQuant", "F322F16", "F322BF16", "DEQF16", "VDEQF16", "QF322B8_PRE", "VQF322B8_PRE", "REQ8", "VREQ8",
    "QF322FP8_PRE", "VQF322FP8_PRE", "QF322HIF8_PRE", "VQF322HIF8_PRE", "QF322HIF8_PRE_HYBRID", "VQF322HIF8_PRE_HYBRID",
    "QS322BF16_PRE"};
// clang-format on

// The documented rate falls to a quarter when the rows of a column lie apart.
constexpr int64_t kStridedSlowdown = 4;

bool has_scale_for_each_column(QuantMode_t mode) { return mode > DEQF16 && (mode - DEQF16) % 2 == 1; }

// A scale packs a float of 19 bits, a right shift, an offset and the sign of an 8-bit result. The 950 has no shift.
float scaled(const uint8_t* sum, DType from, uint64_t scale, bool relu) {
  float value;
  if (from == DType::Int32) {
    const int32_t whole = *reinterpret_cast<const int32_t*>(sum);
    const bool shifts = (scale >> 36 & 1) != 0 && !current_chip().has_950_cube();
    value = shifts ? std::clamp(whole >> ((scale >> 32 & 15) + 1), -32768, 32767) : whole;
  } else {
    value = *reinterpret_cast<const float*>(sum);
  }
  return relu && value < 0 ? 0 : value * bit_cast<float>(static_cast<uint32_t>(scale) & 0xFFFFE000);
}

uint8_t to_byte(float value, uint64_t scale) {
  const int offset = static_cast<int32_t>(scale >> 37 << 23) >> 23;
  const int rounded = value == value ? std::nearbyint(std::clamp(value, -256.0f, 255.0f)) : 0;
  return (scale >> 46 & 1) != 0 ? std::clamp(rounded + offset, -128, 127) : std::clamp(rounded + offset, 0, 255);
}

// Converts up to 16 sums. `scales` moves on by `scale_step` for each.
void convert(uint8_t* out, const uint8_t* in, int64_t count, const Drain& how, const uint64_t* scales,
             int64_t scale_step) {
  using AscendC::RoundMode;
  if (how.mode >= DEQF16) {
    for (int64_t i = 0; i < count; ++i, scales += scale_step) {
      const float value = scaled(in + 4 * i, how.from, *scales, how.relu);
      switch (how.to) {
        case DType::Half: reinterpret_cast<half*>(out)[i] = narrow<half>(std::clamp(value, -65504.0f, 65504.0f)); break;
        case DType::BFloat16: reinterpret_cast<bfloat16_t*>(out)[i] = narrow<bfloat16_t>(value); break;
        case DType::Float: reinterpret_cast<float*>(out)[i] = value; break;
        case DType::Float8E4M3: out[i] = encode(how.to, value, RoundMode::CAST_RINT, true); break;
        case DType::HiFloat8:
          out[i] = encode(how.to, value, how.mode >= QF322HIF8_PRE_HYBRID ? kHybrid : RoundMode::CAST_ROUND, true);
          break;
        default: out[i] = to_byte(value, *scales);
      }
    }
    return;
  }
  // As integers, negative floats are negative too.
  int32_t sums[kFractalRows];
  std::memcpy(sums, in, sizeof sums);
  for (int64_t i = 0; i < kFractalRows && how.relu; ++i) sums[i] = std::max(sums[i], 0);
  float values[kFractalRows];
  std::memcpy(values, sums, sizeof sums);
  switch (how.mode) {
    case F322F16: return narrow(reinterpret_cast<half*>(out), values, kFractalRows);
    case F322BF16: return narrow(reinterpret_cast<bfloat16_t*>(out), values, kFractalRows);
    default: std::memcpy(out, sums, sizeof sums);
  }
}

bool check_mode(const Instruction& drain, const Drain& how) {
  const QuantMode_t needed = quant_mode_for(how.to, how.from);
  const bool per_column = has_scale_for_each_column(how.mode);
  const int single = how.mode - per_column;
  const bool fits = single == needed || single == quant_mode_for(how.to, how.from, true) ||
                    (single == QF322HIF8_PRE_HYBRID && needed == QF322HIF8_PRE);
  if (fits && (!per_column || how.scales != nullptr)) return true;
  Finding(fits ? "bad-parameter.quant-scales" : "bad-parameter.quant-mode", drain)
      .with("from", name_of(how.from))
      .with("to", name_of(how.to))
      .with("needed", kModeNames[needed]);
  return false;
}

bool check_parameters(const Instruction& drain, const Drain& how, bool is_local) {
  const bool is_950 = drain.core.chip.has_950_cube(), is_nz = how.layout == Layout::NZ;
  if (!check_mode(drain, how)) return false;
  if ((how.splits_channels && (how.to != DType::Float || !is_nz)) ||
      (is_local && !is_950 && (!is_nz || how.mode == NoQuant))) {
    Finding(how.splits_channels ? "bad-parameter.channel-split" : "bad-parameter.fixpipe-to-l1", drain);
    return false;
  }
  return check_multiple(drain, "nSize", how.columns,
                        !is_nz                ? 1
                        : how.splits_channels ? 8
                                              : 16) &&
         check_range(drain, "nSize", how.columns, 0, 4095) &&
         check_range(drain, "mSize", how.rows, 0, is_nz || is_950 ? 65535 : 8192) &&
         check_range(drain, "dstStride", how.dst_stride, 1, UINT32_MAX) &&
         check_range(drain, "srcNzC0Stride", how.src_row_stride, 1, UINT16_MAX) &&
         check_range(drain, term("bytes-copied"), how.matrices * how.rows * how.columns * 4, 0,
                     spec_of(Hardware::L0C).bytes);
}

bool check_way_to_ub(const Instruction& drain, const Drain& how) {
  const int vectors = drain.core.launch->kernel.vectors_per_block;
  const int64_t line = how.layout == Layout::DN ? how.rows : how.columns, element = size_of(how.to);
  if (how.layout != Layout::NZ && line * element % kBlockBytes != 0)
    Finding("bad-parameter.ub-rows", drain).with("elements", line).with("unit", kBlockBytes / element);
  if (how.halves == Drain::kWhole) return check_range(drain, "subBlockId", how.sub_block, 0, std::max(vectors - 1, 0));
  if (!check_range(drain, "dualDstCtl", how.halves, 0, 2)) return false;
  if (vectors == 1 || how.layout == Layout::DN || how.mode != NoQuant || how.relu) {
    Finding("bad-parameter.dual-destination", drain);
    return false;
  }
  return how.halves == Drain::kByRows ? check_multiple(drain, "mSize", how.rows, 2)
                                      : check_multiple(drain, "nSize", how.columns, 2 * kFractalRows);
}

int64_t src_at(const Drain& how, int64_t matrix, int64_t row, int64_t column) {
  return matrix * how.src_matrix_bytes +
         (column / kFractalRows * how.src_stride + row * how.src_row_stride) * kResultRowBytes +
         column % kFractalRows * 4;
}

RangeList sums_of(const Drain& how, int64_t start) {
  RangeList read;
  for (int64_t matrix = 0; matrix < how.matrices; ++matrix) {
    for (int64_t column = 0; column < how.columns; column += kFractalRows) {
      const int64_t width = std::min(kFractalRows, how.columns - column);
      const bool whole = width == kFractalRows && how.src_row_stride == 1;
      for (int64_t row = 0; row < (whole ? 1 : how.rows); ++row)
        read.add(start + src_at(how, matrix, row, column), whole ? how.rows * kResultRowBytes : width * 4);
    }
  }
  return read;
}

int64_t cycles_of(const Drain& how, const CostConstants& cost) {
  const double per_cycle = std::min(cost.fixpipe_per_cycle, cost.on_chip_bytes_per_cycle / size_of(how.to));
  // Two halves are written at once.
  return how.matrices * how.rows * how.columns * (how.src_row_stride > 1 ? kStridedSlowdown : 1) / per_cycle /
         (how.halves == Drain::kWhole ? 1 : 2);
}

// All of an instruction, or the half of one that goes to one vector core. `units` is what the whole of it reads.
template <typename Dst>
void write_results(Instruction& drain, const Dst& dst, const Local& src, const Drain& how, const Access& units,
                   bool is_first, bool is_last) {
  const bool per_column = has_scale_for_each_column(how.mode);
  const bool is_nz = how.layout == Layout::NZ, is_dn = how.layout == Layout::DN;
  const int64_t m = how.rows, n = how.columns, pitch = how.dst_stride * how.dst_unit;

  // In NZ, a column of fractals is 16 elements wide; 8 when split, and 32 for bytes while 32 are left.
  const int64_t element = size_of(how.to), step = how.splits_channels ? 8 : kFractalRows;
  const int64_t width = element == 1 ? 32 : step;
  const auto dst_at = [&](int64_t matrix, int64_t row, int64_t column) {
    if (!is_nz)
      return matrix * how.dst_matrix_bytes + (is_dn ? column * pitch + row * element : row * pitch + column * element);
    const int64_t left = column / width * width;
    return column / width * pitch + (row * std::min(width, n - left) + column - left) * element;
  };
  const auto pieces = [&](auto move) {
    for (int64_t matrix = 0; matrix < how.matrices; ++matrix) {
      for (int64_t row = 0; row < m; ++row) {
        for (int64_t column = 0, each = is_dn ? 1 : step; column < n; column += each)
          move(dst_at(matrix, row, column), src_at(how, matrix, row, column), column, std::min(each, n - column));
      }
    }
  };

  const int64_t lines = is_dn ? n : m, line_bytes = (is_dn ? m : n) * element;
  Access& to =
      drain.add("dst", std::is_same_v<Dst, Local> ? Use::Write : use_of_store(drain.core), dst, line_bytes, element);
  const RangeList read = sums_of(how, src.address_);
  const Access& from = drain.add("src", Use::Read, src, 0, 4).ranges(read);
  const Access* scales = per_column ? &drain.add("cbufWorkspace", Use::Read, *how.scales, n * 8, 8) : nullptr;
  RangeList written;
  for (int64_t i = 0; i < how.matrices * lines && !is_nz && how.matrices > 1; ++i)
    written.add(to.start + i / lines * how.dst_matrix_bytes + i % lines * pitch, line_bytes);
  for (int64_t column = 0; column < n && is_nz; column += width)
    written.add(to.start + dst_at(0, 0, column), m * std::min(width, n - column) * element);
  // Plain rows are what the memory view can draw exactly.
  written.empty() ? to.rows(lines, pitch) : to.ranges(written);
  // That has a finding of its own.
  if (to.memory == Hardware::UB && pitch % kBlockBytes != 0) to.alignment = element;
  const std::function<void(const Instruction::Dependency&)> dependencies = [&](const Instruction::Dependency& depends) {
    pieces([&](int64_t out, int64_t in, int64_t column, int64_t count) {
      const Range results{to.start + out, to.start + out + count * element};
      depends(results, from, {from.start + in, from.start + in + count * 4});
      if (per_column) depends(results, *scales, {scales->start + column * 8, scales->start + (column + count) * 8});
    });
  };
  drain.dependencies = &dependencies;
  if (!to.is_global()) set_cycles(drain, cycles_of(how, drain.core.chip.cost));

  if (is_first) await_units(drain, units, how.unit_flag);
  const bool possible = drain.issue();
  if (is_last) pass_units(drain, units, how.unit_flag);
  if (!possible) return;
  // The scales are read first, so results in L1 may take their place.
  std::vector<uint64_t> table(per_column ? n : 1, how.scale);
  if (per_column) std::memcpy(table.data(), drain.data(*scales), n * sizeof(uint64_t));
  pieces([&, sums = drain.data(from)](int64_t out, int64_t in, int64_t column, int64_t count) {
    alignas(kResultRowBytes) uint8_t converted[kResultRowBytes], single[kResultRowBytes];
    // A conversion reads a whole row of a fractal.
    if (is_dn) std::memcpy(std::memset(single, 0, sizeof single), sums + in, 4);
    convert(converted, is_dn ? single : sums + in, count, how, &table[column * per_column], per_column);
    store(drain, to, out, converted, count * element);
  });
  if (to.memory == Hardware::UB) deliver(drain, how.sub_block);
}

template <typename Dst>
void drain_results(const char* call, const Dst& dst, const Local& src, Drain how, Site site) {
  Instruction drain(call, Instruction::Kind::Copy, PIPE_FIX, site);
  constexpr bool kIsLocal = std::is_same_v<Dst, Local>;
  const bool is_950 = drain.core.chip.has_950_cube();
  if (is_950 && is_skipped(drain.core)) return;
  bool is_to_ub = false;
  if constexpr (kIsLocal) {
    is_to_ub = is_950 && memory_of(drain.core, dst) == Hardware::UB;
    if (is_to_ub && how.target == Drain::Target::L1) return void(Finding("bad-parameter.not-to-ub", drain));
    if (!require_memory(drain, "dst", dst, {is_to_ub || how.target == Drain::Target::UB ? Hardware::UB : Hardware::L1}))
      return;
  }
  if (how.layout == Layout::NZ) how.matrices = 1;
  if (!is_to_ub) how.halves = Drain::kWhole;
  if (const Local& table = cube_registers(site).scales; is_950 && how.scales == nullptr && table.buffer_ != 0)
    how.scales = &table;
  if (how.rows == 0 || how.columns == 0 || how.matrices == 0 || !require_memory(drain, "src", src, {Hardware::L0C}) ||
      !check_parameters(drain, how, kIsLocal) || (is_to_ub && !check_way_to_ub(drain, how))) {
    return;
  }
  if (has_scale_for_each_column(how.mode) &&
      !require_memory(drain, "cbufWorkspace", *how.scales, {Hardware::L1, Hardware::FIXBUF})) {
    return;
  }
  const RangeList all = how.unit_flag != 0 ? sums_of(how, src.address_) : RangeList();
  Access units("src", Use::Read, src.address_, 0, 4);
  units.ranges(all);
  if (how.halves == Drain::kWhole) return write_results(drain, dst, src, how, units, true, true);

  const bool by_rows = how.halves == Drain::kByRows;
  (by_rows ? how.rows : how.columns) /= 2;
  how.sub_block = 0;
  write_results(drain, dst, src, how, units, true, false);
  --drain.core.visits[drain.origin];
  Instruction second(call, Instruction::Kind::Copy, PIPE_FIX, site);
  how.sub_block = 1;
  write_results(second, dst, advanced(src, src_at(how, 0, by_rows ? how.rows : 0, by_rows ? 0 : how.columns)), how,
                units, false, true);
}

int64_t matrix_stride_unit() { return current_chip().has_950_cube() ? kResultRowBytes : kResultFractalBytes; }

Drain drain_of(Conversion how, const FixpipeParamsV220& params) {
  const int64_t element = size_of(how.to);
  return {how.to,
          how.from,
          how.to_nd ? Layout::ND : Layout::NZ,
          params.mSize,
          params.nSize,
          params.srcStride,
          params.dstStride,
          how.to_nd ? element : kBlockBytes,
          params.quantPre,
          params.deqScalar,
          how.scales,
          params.reluEn,
          params.isChannelSplit,
          params.unitFlag,
          params.ndNum,
          params.srcNdStride * matrix_stride_unit(),
          params.dstNdStride * element,
          1,
          Drain::Target::Either};
}

// DataCopy is the same instruction, with some of its parameters in registers.
template <typename Dst>
void drain_with_registers(const Dst& dst, const Local& src, Conversion types,
                          const AscendC::DataCopyCO12DstParams& given, Site site) {
  Drain how = drain_of(types, {given.nSize, given.mSize, given.srcStride, given.dstStride, given.reluPre != 0,
                               given.quantPre, 0, 1, 0, 0, given.unitFlag, given.channelSplit});
  if (core_at(site).chip.has_950_cube()) how.dst_unit = size_of(how.to);
  if (take_from_registers(how, site)) drain_results("DataCopy", dst, src, how, site);
}

}  // namespace

QuantMode_t quant_mode_for(DType to, DType from, bool scales) {
  scales = scales && current_chip().has_950_cube();
  if (from == DType::Int32)
    return to == from ? NoQuant : to == DType::Half ? DEQF16 : to == DType::BFloat16 ? QS322BF16_PRE : REQ8;
  switch (to) {
    case DType::Float: return scales ? QF322F32_PRE : NoQuant;
    case DType::Half: return scales ? QF322F16_PRE : F322F16;
    case DType::BFloat16: return scales ? QF322BF16_PRE : F322BF16;
    case DType::Float8E4M3: return QF322FP8_PRE;
    case DType::HiFloat8: return QF322HIF8_PRE;
    default: return QF322B8_PRE;
  }
}

bool take_from_registers(Drain& how, Site site) {
  const CubeRegisters& registers = cube_registers(site);
  how.scale = registers.scale;
  if (registers.scales.buffer_ != 0) how.scales = &registers.scales;
  if (how.layout == Layout::NZ) return true;
  if (!registers.nz_to_nd) {
    Finding("bad-parameter.nz2nd-not-set", site);
    return false;
  }
  how.matrices = registers.nz_to_nd->count;
  how.src_matrix_bytes = registers.nz_to_nd->src_stride * matrix_stride_unit();
  how.dst_matrix_bytes = registers.nz_to_nd->dst_stride * size_of(how.to);
  return true;
}

void drain(const char* call, const Global& dst, const Local& src, const Drain& how, Site site) {
  drain_results(call, dst, src, how, site);
}

void drain(const char* call, const Local& dst, const Local& src, const Drain& how, Site site) {
  drain_results(call, dst, src, how, site);
}

void fixpipe(const Global& dst, const Local& src, Conversion how, const FixpipeParamsV220& params, Site site) {
  drain("Fixpipe", dst, src, drain_of(how, params), site);
}

void fixpipe(const Local& dst, const Local& src, Conversion how, const FixpipeParamsV220& params, Site site) {
  drain("Fixpipe", dst, src, drain_of(how, params), site);
}

void fixpipe(const Global& dst, const Local& src, Conversion how, const AscendC::DataCopyCO12DstParams& params,
             Site site) {
  drain_with_registers(dst, src, how, params, site);
}

void fixpipe(const Local& dst, const Local& src, Conversion how, const AscendC::DataCopyCO12DstParams& params,
             Site site) {
  drain_with_registers(dst, src, how, params, site);
}

void configure_fixpipe(const Local& scales, bool clears_unit_flags, Site site) {
  CubeRegisters& registers = cube_registers(site);
  if (memory_of(core_at(site), scales) != Hardware::L0C) registers.scales = scales;
  for (CubeRegisters::Unit& unit : registers.units) unit.full &= !clears_unit_flags;
}

}  // namespace ascendc_sim

namespace AscendC {

using namespace ascendc_sim;

void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, uint32_t dstNdStride, Site site) {
  const bool is_wide = core_at(site).chip.has_950_cube();
  cube_registers(site).nz_to_nd = {ndNum, srcNdStride, is_wide ? dstNdStride : static_cast<uint16_t>(dstNdStride)};
}

void SetFixpipePreQuantFlag(uint64_t config, Site site) { cube_registers(site).scale = config; }

}  // namespace AscendC
