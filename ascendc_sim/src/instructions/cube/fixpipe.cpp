// Fixpipe: results leave L0C for global memory or L1, converted and laid out as ND or NZ on the way.
#include "instructions/atomics.h"
#include "instructions/cube/cube.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

using AscendC::FixpipeParamsV220;

constexpr const char* kModeNames[] = {"NoQuant",     "F322F16",      "F322BF16", "DEQF16", "VDEQF16",
                                      "QF322B8_PRE", "VQF322B8_PRE", "REQ8",     "VREQ8"};

bool has_scale_for_each_column(QuantMode_t mode) { return mode == VDEQF16 || mode == VQF322B8_PRE || mode == VREQ8; }

// A scale packs a float of 19 bits, a right shift, an offset and the sign of an 8-bit result.
float scaled(const uint8_t* sum, DType from, uint64_t scale, bool relu) {
  float value;
  if (from == DType::Int32) {
    const int32_t whole = *reinterpret_cast<const int32_t*>(sum);
    value = (scale >> 36 & 1) != 0 ? std::clamp(whole >> ((scale >> 32 & 15) + 1), -32768, 32767) : whole;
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
void convert(uint8_t* out, const uint8_t* in, int64_t count, Conversion how, const FixpipeParamsV220& params,
             const uint64_t* scales, int64_t scale_step) {
  if (params.quantPre >= DEQF16) {
    for (int64_t i = 0; i < count; ++i, scales += scale_step) {
      const float value = scaled(in + 4 * i, how.from, *scales, params.reluEn);
      if (how.to == DType::Half) {
        reinterpret_cast<half*>(out)[i] = narrow<half>(std::clamp(value, -65504.0f, 65504.0f));
      } else {
        out[i] = to_byte(value, *scales);
      }
    }
    return;
  }
  // As integers, negative floats are negative too.
  int32_t sums[kFractalRows];
  std::memcpy(sums, in, sizeof sums);
  for (int64_t i = 0; i < kFractalRows && params.reluEn; ++i) sums[i] = std::max(sums[i], 0);
  float values[kFractalRows];
  std::memcpy(values, sums, sizeof sums);
  switch (params.quantPre) {
    case F322F16: return narrow(reinterpret_cast<half*>(out), values, kFractalRows);
    case F322BF16: return narrow(reinterpret_cast<bfloat16_t*>(out), values, kFractalRows);
    default: std::memcpy(out, sums, sizeof sums);
  }
}

bool check_parameters(const Instruction& drain, Conversion how, const FixpipeParamsV220& params, bool to_l1) {
  const QuantMode_t needed = quant_mode_for(how.to, how.from);
  const bool per_column = has_scale_for_each_column(params.quantPre);
  if (params.quantPre - per_column != needed || (per_column && how.scales == nullptr)) {
    Finding(params.quantPre - per_column != needed ? "bad-parameter.quant-mode" : "bad-parameter.quant-scales", drain)
        .with("from", name_of(how.from))
        .with("to", name_of(how.to))
        .with("needed", kModeNames[needed]);
    return false;
  }
  if ((params.isChannelSplit && (how.to != DType::Float || how.to_nd)) || (to_l1 && (how.to_nd || needed == NoQuant))) {
    Finding(params.isChannelSplit ? "bad-parameter.channel-split" : "bad-parameter.fixpipe-to-l1", drain);
    return false;
  }
  const int64_t unit = how.to_nd ? 1 : params.isChannelSplit ? 8 : 16;
  if (params.nSize % unit != 0) {
    Finding("bad-parameter.multiple", drain).with("parameter", "nSize").with("value", params.nSize).with("unit", unit);
    return false;
  }
  const int64_t matrices = how.to_nd ? params.ndNum : 1;
  return check_range(drain, "nSize", params.nSize, 0, 4095) &&
         check_range(drain, "mSize", params.mSize, 0, how.to_nd ? 8192 : 65535) &&
         check_range(drain, "dstStride", params.dstStride, 1, UINT32_MAX) &&
         check_range(drain, term("bytes-copied"), matrices * params.mSize * params.nSize * 4, 0,
                     spec_of(Hardware::L0C).bytes);
}

template <typename Dst>
void drain_results(const char* call, const Dst& dst, const Local& src, Conversion how, const FixpipeParamsV220& params,
                   Site site) {
  Instruction drain(call, Instruction::Kind::Copy, PIPE_FIX, site);
  constexpr bool kToL1 = std::is_same_v<Dst, Local>;
  const int64_t m = params.mSize, n = params.nSize, matrices = how.to_nd ? params.ndNum : 1;
  if constexpr (kToL1) {
    if (!require_memory(drain, "dst", dst, {Hardware::L1})) return;
  }
  if (m == 0 || n == 0 || matrices == 0 || !require_memory(drain, "src", src, {Hardware::L0C}) ||
      !check_parameters(drain, how, params, kToL1)) {
    return;
  }
  const bool per_column = has_scale_for_each_column(params.quantPre);
  if (per_column && !require_memory(drain, "cbufWorkspace", *how.scales, {Hardware::L1, Hardware::FIXBUF})) return;

  // In NZ, a column of fractals is 16 elements wide; 8 when split, and 32 for bytes while 32 are left.
  const int64_t element = size_of(how.to), step = params.isChannelSplit ? 8 : kFractalRows;
  const auto dst_at = [&](int64_t matrix, int64_t row, int64_t column) {
    if (how.to_nd) return (matrix * params.dstNdStride + row * params.dstStride + column) * element;
    const int64_t width = element == 1 ? 32 : step, left = column / width * width;
    return column / width * params.dstStride * kBlockBytes +
           (row * std::min(width, n - left) + column - left) * element;
  };
  const auto src_at = [&](int64_t matrix, int64_t row, int64_t column) {
    return matrix * params.srcNdStride * kResultFractalBytes +
           (column / kFractalRows * params.srcStride + row) * kResultRowBytes + column % kFractalRows * 4;
  };
  const auto pieces = [&](auto move) {
    for (int64_t matrix = 0; matrix < matrices; ++matrix) {
      for (int64_t row = 0; row < m; ++row) {
        for (int64_t column = 0; column < n; column += step)
          move(dst_at(matrix, row, column), src_at(matrix, row, column), column, std::min(step, n - column));
      }
    }
  };

  Access& to = drain.add("dst", kToL1 ? Use::Write : use_of_store(drain.core), dst, n * element, element);
  Access& from = drain.add("src", Use::Read, src, 0, 4);
  const Access* scales = per_column ? &drain.add("cbufWorkspace", Use::Read, *how.scales, n * 8, 8) : nullptr;
  RangeList written, read;
  for (int64_t matrix = 0; matrix < matrices; ++matrix) {
    for (int64_t column = 0; column < n; column += kFractalRows) {
      const bool whole = n - column >= kFractalRows;
      for (int64_t row = 0; row < (whole ? 1 : m); ++row)
        read.add(from.start + src_at(matrix, row, column), whole ? m * kResultRowBytes : (n - column) * 4);
    }
    for (int64_t row = 0; row < m && how.to_nd; ++row) written.add(to.start + dst_at(matrix, row, 0), n * element);
  }
  for (int64_t column = 0, width = element == 1 ? 32 : step; column < n && !how.to_nd; column += width)
    written.add(to.start + dst_at(0, 0, column), m * std::min(width, n - column) * element);
  from.ranges(read);
  // Plain rows are what the memory view can draw exactly.
  how.to_nd&& matrices == 1 ? to.rows(m, params.dstStride * element) : to.ranges(written);
  const std::function<void(const Instruction::Dependency&)> dependencies = [&](const Instruction::Dependency& depends) {
    pieces([&](int64_t out, int64_t in, int64_t column, int64_t count) {
      const Range results{to.start + out, to.start + out + count * element};
      depends(results, from, {from.start + in, from.start + in + count * 4});
      if (per_column) depends(results, *scales, {scales->start + column * 8, scales->start + (column + count) * 8});
    });
  };
  drain.dependencies = &dependencies;
  set_cycles(drain, matrices * m * n / drain.core.chip.cost.fixpipe_per_cycle);

  await_units(drain, from, params.unitFlag);
  const bool possible = drain.issue();
  pass_units(drain, from, params.unitFlag);
  if (!possible) return;
  // The scales are read first, so results in L1 may take their place.
  std::vector<uint64_t> table(per_column ? n : 1, params.deqScalar);
  if (per_column) std::memcpy(table.data(), drain.data(*scales), n * sizeof(uint64_t));
  pieces([&, sums = drain.data(from)](int64_t out, int64_t in, int64_t column, int64_t count) {
    alignas(kResultRowBytes) uint8_t converted[kResultRowBytes];
    convert(converted, sums + in, count, how, params, &table[column * per_column], per_column);
    store(drain, to, out, converted, count * element);
  });
}

// DataCopy is the same instruction, with some of its parameters in registers.
template <typename Dst>
void drain_with_registers(const Dst& dst, const Local& src, Conversion how, const AscendC::DataCopyCO12DstParams& given,
                          Site site) {
  const CubeRegisters& registers = cube_registers(site);
  if (how.to_nd && !registers.nz_to_nd) {
    Finding("bad-parameter.nz2nd-not-set", site);
    return;
  }
  const FixpipeParamsV220 nd = registers.nz_to_nd.value_or(FixpipeParamsV220());
  FixpipeParamsV220 params(given.nSize, given.mSize, given.srcStride, given.dstStride, given.reluPre != 0,
                           given.quantPre, registers.scale, nd.ndNum, nd.srcNdStride, nd.dstNdStride, given.unitFlag);
  params.isChannelSplit = given.channelSplit;
  if (registers.scales.buffer_ != 0) how.scales = &registers.scales;
  drain_results("DataCopy", dst, src, how, params, site);
}

}  // namespace

QuantMode_t quant_mode_for(DType to, DType from) {
  if (to == from) return NoQuant;
  if (from == DType::Int32) return to == DType::Half ? DEQF16 : REQ8;
  return to == DType::Half ? F322F16 : to == DType::BFloat16 ? F322BF16 : QF322B8_PRE;
}

void fixpipe(const Global& dst, const Local& src, Conversion how, const FixpipeParamsV220& params, Site site) {
  drain_results("Fixpipe", dst, src, how, params, site);
}

void fixpipe(const Local& dst, const Local& src, Conversion how, const FixpipeParamsV220& params, Site site) {
  drain_results("Fixpipe", dst, src, how, params, site);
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

void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, uint16_t dstNdStride, Site site) {
  cube_registers(site).nz_to_nd = FixpipeParamsV220(0, 0, 0, 0, false, NoQuant, 0, ndNum, srcNdStride, dstNdStride, 0);
}

void SetFixpipePreQuantFlag(uint64_t config, Site site) { cube_registers(site).scale = config; }

}  // namespace AscendC
