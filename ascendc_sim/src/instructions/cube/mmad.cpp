// Mmad: C = A x B + C, with A in L0A as Zz (on Ascend 950 as Nz), B in L0B as Zn and C in L0C as Nz.
#include "instructions/cube/cube.h"
#include "instructions/cube/product.h"
#include "instructions/cube/squares.h"
#include "instructions/narrow_floats.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

using AscendC::MmadParams;

constexpr int64_t kMostExtent = 4095;
constexpr int64_t kExactDepth = 1008;  // a float holds any sum of this many int8 products exactly

// Below this many result fractals, the next Mmad can start before this one has written them.
constexpr int64_t kFractalsThatHideLatency = 10;

enum class Form { Fractals, Vector, Sparse };

// An operand as `rows` rows (M for A, N for B) of `depth` elements along K.
struct Operand {
  DType dtype;
  int64_t rows, depth;
  int64_t row_step, depth_step;  // bytes from one fractal to the next
  const Access* scales = nullptr;

  int64_t blocks() const { return ceil_div(depth, c0_of(dtype)); }
  int64_t offset(int64_t row, int64_t block) const {
    return row / kFractalRows * row_step + row % kFractalRows * kBlockBytes + block * depth_step;
  }
  int64_t bytes_in(int64_t block) const {
    return std::min(kBlockBytes, ceil_div(depth * bits_of(dtype), 8) - block * kBlockBytes);
  }

  int64_t scale_offset(int64_t row, int64_t k) const {
    const int64_t fractal = row / kFractalRows * ceil_div(depth, kScaleFractalDepth) + k / kScaleFractalDepth;
    return fractal * kScaleFractalBytes + row % kFractalRows * 2 + k / kScaledTogether % 2;
  }

  RangeList scale_ranges(int64_t start) const {
    RangeList list;
    for (int64_t top = 0; top < rows; top += kFractalRows) {
      for (int64_t k = 0; k < depth; k += kScaleFractalDepth)
        list.add(start + scale_offset(top, k), 2 * std::min(kFractalRows, rows - top));
    }
    return list;
  }

  MatrixLayout layout(bool is_transposed) const {
    return {rows, depth, kBlockBytes, row_step, c0_of(dtype), depth_step, dtype, is_transposed};
  }

  // Only what takes part, since the padding of a fractal may never have been written.
  RangeList ranges(int64_t start) const {
    RangeList list;
    const int64_t across = ceil_div(rows, kFractalRows), deep = blocks();
    const bool is_whole = rows % kFractalRows == 0 && bytes_in(deep - 1) == kBlockBytes;
    if (is_whole && offset(rows - 1, deep - 1) + kBlockBytes == across * deep * kFractalBytes) {
      list.add(start, across * deep * kFractalBytes);
      return list;
    }
    for (int64_t i = 0; i < across * deep; ++i) {
      const bool depth_first = depth_step < row_step;
      const int64_t top = (depth_first ? i / deep : i % across) * kFractalRows,
                    block = depth_first ? i % deep : i / across;
      const int64_t height = std::min(kFractalRows, rows - top), bytes = bytes_in(block);
      for (int64_t row = 0; row < (bytes == kBlockBytes ? 1 : height); ++row)
        list.add(start + offset(top + row, block), bytes == kBlockBytes ? height * bytes : bytes);
    }
    return list;
  }
};

float to_hf32(float value, int dropped, bool ties_to_zero) {
  const auto bits = bit_cast<uint32_t>(value);
  const uint32_t bias = (1 << (dropped - 1)) - 1 + (ties_to_zero ? 0 : bits >> dropped & 1);
  return std::isfinite(value) ? bit_cast<float>((bits + bias) >> dropped << dropped) : value;
}

void widen_blocks(float* out, const uint8_t* in, int64_t blocks, DType dtype, const CubeRegisters& registers) {
  const int64_t count = blocks * c0_of(dtype);
  switch (dtype) {
    case DType::Half: return widen(out, reinterpret_cast<const half*>(in), count);
    case DType::BFloat16: return widen(out, reinterpret_cast<const bfloat16_t*>(in), count);
    case DType::Int8: return void(std::copy_n(reinterpret_cast<const int8_t*>(in), count, out));
    case DType::Int4:
      for (int64_t i = 0; i < count; ++i) out[i] = static_cast<int8_t>(in[i / 2] << (i % 2 == 0 ? 4 : 0)) >> 4;
      return;
    case DType::Float: {
      std::memcpy(out, in, count * sizeof(float));
      const int dropped = current_chip().has_950_cube() ? 13 : 12;
      for (int64_t i = 0; i < count && registers.hf32; ++i)
        out[i] = to_hf32(out[i], dropped, registers.hf32_ties_to_zero);
      return;
    }
    default:
      const float* values = values_of(dtype).data();
      if (!has_four_bits(dtype))
        return void(std::transform(in, in + count, out, [=](uint8_t code) { return values[code]; }));
      for (int64_t i = 0; i < count / 2; ++i) out[2 * i] = values[in[i] & 15], out[2 * i + 1] = values[in[i] >> 4];
  }
}

// Of the first `rows` rows of one fractal. Scales are powers of two, so this is exact within the range of a float.
void apply_scales(float* fractal, const Operand& operand, int64_t top, int64_t rows, int64_t block) {
  const uint8_t* codes = running_core->bytes_of(operand.scales->memory) + operand.scales->start;
  const float* values = values_of(DType::Float8E8M0).data();
  const int64_t c0 = c0_of(operand.dtype);
  for (int64_t k = 0; k < c0; k += kScaledTogether) {
    const uint8_t* code = codes + operand.scale_offset(top, block * c0 + k);
    for (int64_t row = 0; row < rows; ++row) {
      const float scale = values[code[2 * row]];
      for (int64_t i = 0; i < kScaledTogether; ++i) fractal[row * c0 + k + i] *= scale;
    }
  }
}

// The instruction's operands as floats: A in panels, and B as columns of 16, each with a row for each K.
class Unpacked {
 public:
  void take_a(const uint8_t* data, const Operand& a, const CubeRegisters& registers) {
    const int64_t c0 = c0_of(a.dtype), blocks = a.blocks();
    pitch_ = blocks * c0 * kFractalRows;
    rows_ = round_up(a.rows, kProductRows);
    a_.resize(ceil_div(a.rows, kFractalRows) * pitch_);
    for (int64_t top = 0; top < a.rows; top += kFractalRows) {
      const int64_t height = std::min(kFractalRows, a.rows - top);
      float* panel = &a_[top / kFractalRows * pitch_];
      if (height < kFractalRows) std::fill(fractal_ + height * c0, fractal_ + kFractalRows * c0, 0.0f);
      for (int64_t block = 0; block < blocks; ++block) {
        widen_blocks(fractal_, data + a.offset(top, block), height, a.dtype, registers);
        if (a.scales != nullptr) apply_scales(fractal_, a, top, height, block);
        for (int64_t i = 0; i < c0; i += kPanelDepth, panel += kPanelFloats) {
          for (int64_t row = 0; row < kFractalRows; ++row)
            std::memcpy(panel + row * kPanelDepth, fractal_ + row * c0 + i, kPanelDepth * sizeof(float));
        }
      }
    }
  }

  // With an index, each pair of values stands for four, of which the other two are zero.
  void take_b(const uint8_t* data, const Operand& b, int64_t first_column, const uint8_t* index,
              const CubeRegisters& registers) {
    const int64_t c0 = c0_of(b.dtype), blocks = b.blocks();
    b_.resize(2 * blocks * c0 * kFractalRows);
    if (index != nullptr) std::fill(b_.begin(), b_.end(), 0.0f);
    for (int64_t block = 0; block < blocks; ++block) {
      const int64_t offset = b.offset(first_column, block);
      float* out = &b_[block * c0 * kFractalRows * (index != nullptr ? 2 : 1)];
      if (c0 == kFractalRows) {
        alignas(64) uint8_t turned[kFractalBytes];
        transpose_square<uint16_t>(turned, data + offset);
        widen_blocks(out, turned, kFractalRows, b.dtype, registers);
        continue;
      }
      widen_blocks(fractal_, data + offset, kFractalRows, b.dtype, registers);
      if (b.scales != nullptr) apply_scales(fractal_, b, first_column, kFractalRows, block);
      for (int64_t k = 0; k < c0 && index == nullptr; ++k) {
        for (int64_t column = 0; column < kFractalRows; ++column)
          out[k * kFractalRows + column] = fractal_[column * c0 + k];
      }
      for (int64_t i = 0; i < c0 * kFractalRows && index != nullptr; ++i) {
        const int64_t position = std::min<int64_t>((index[(offset + i) / 4] >> i % 4 * 2 & 3) + i % 2, 3);
        out[(i % c0 / 2 * 4 + position) * kFractalRows + i / c0] += fractal_[i];
      }
    }
  }

  void add_to(float* c, int64_t depth) const { add_product(c, a_.data(), pitch_, b_.data(), rows_, depth); }

  void add_to(int32_t* c, int64_t depth) {
    for (int64_t k = 0; k < depth; k += kExactDepth) {
      sums_.assign(rows_ * kFractalRows, 0);
      add_product(sums_.data(), &a_[k * kFractalRows], pitch_, &b_[k * kFractalRows], rows_,
                  std::min(kExactDepth, depth - k));
      for (size_t i = 0; i < sums_.size(); ++i)
        c[i] = std::clamp<int64_t>(int64_t{c[i]} + static_cast<int32_t>(sums_[i]), INT32_MIN, INT32_MAX);
    }
  }

 private:
  std::vector<float> a_, b_, sums_;
  int64_t rows_ = 0, pitch_ = 0;
  float fractal_[2 * kFractalBytes];
};

// A sum depends on its row of A, its column of B, and what it started from.
void list_dependencies(const Instruction::Dependency& depends, const Instruction& mmad, const Operand& a,
                       const Operand& b, const Access* initial) {
  const Access &c = mmad.begin()[0], &left = mmad.begin()[1], &right = mmad.begin()[2];
  const int64_t column_pitch = round_up(a.rows, kFractalRows) * kResultRowBytes;
  const auto sum_at = [&](int64_t row, int64_t column) {
    return c.start + column / kFractalRows * column_pitch + row * kResultRowBytes + column % kFractalRows * 4;
  };
  const auto along_k = [&](Range written, const Access& access, const Operand& operand, int64_t row) {
    bool matters = false;
    for (int64_t block = 0; block < operand.blocks() && access.contained; ++block) {
      const int64_t begin = access.start + operand.offset(row, block), end = begin + operand.bytes_in(block);
      // In two parts, since equal numbers of elements would be taken to go one to one.
      matters |= depends(written, access, {begin, begin + access.element});
      matters |= depends(written, access, {begin + access.element, end});
    }
    for (int64_t k = 0; k < operand.depth && operand.scales != nullptr; k += kScaledTogether) {
      const int64_t at = operand.scales->start + operand.scale_offset(row, k);
      matters |= depends(written, *operand.scales, {at, at + 1});
    }
    return matters;
  };
  // Rows that only pad A are common. A sound column of B is therefore looked at once, and not for every row.
  std::vector<bool> column_matters(b.rows, true);
  for (int64_t row = 0; row < a.rows; ++row) {
    bool row_matters = true;
    for (int64_t column = 0; column < b.rows; ++column) {
      const int64_t at = sum_at(row, column);
      if (column_matters[column]) column_matters[column] = along_k({at, at + 4}, right, b, column);
      if (column % kFractalRows != 0) continue;
      const Range sums{at, at + std::min(kFractalRows, b.rows - column) * 4};
      if (row_matters) row_matters = along_k({at, at + 4}, left, a, row);
      if (row_matters && sums.size() > 4) along_k(sums, left, a, row);
      if (initial == nullptr) continue;
      const int64_t from = initial->start + (initial->memory == Hardware::BIAS ? column * 4 : at - c.start);
      depends(sums, *initial, {from, from + sums.size()});
    }
  }
}

int64_t cycles_of(const Operand& a, const Operand& b, bool hf32) {
  const int64_t passes = a.dtype == DType::Float && !hf32 ? current_chip().cost.float_passes : 1;
  return ceil_div(a.rows, kFractalRows) * ceil_div(b.rows, kFractalRows) * b.blocks() * passes;
}

// The bias table's first address, for an Mmad that asks for the bias without naming it.
Local whole_bias_table(const Core& core) {
  for (size_t id = core.buffers.size(); --id > 0;) {
    if (core.buffers[id].memory == Hardware::BIAS && core.buffers[id].extent.begin == 0)
      return {0, 0, static_cast<uint32_t>(id)};
  }
  return {};
}

void multiply(const Local& c, const Local& a, const Local& b, const Local* bias, Factors factors,
              const MmadParams& params, Form form, Site site) {
  Instruction mmad(form == Form::Sparse ? "MmadWithSparse"
                   : factors.are_scaled ? "MmadMx"
                                        : "Mmad",
                   Instruction::Kind::Cube, PIPE_M, site);
  const DType dtype = factors.a;
  const int64_t m = params.m, n = params.n, k = params.k;
  if (m == 0 || n == 0 || k == 0 || !check_range(mmad, "m", m, 0, kMostExtent) ||
      !check_range(mmad, "n", n, 0, kMostExtent) || !check_range(mmad, "k", k, 0, kMostExtent) ||
      !require_memory(mmad, "dst", c, {Hardware::L0C}) || !require_memory(mmad, "fm", a, {Hardware::L0A}) ||
      !require_memory(mmad, "filter", b, {Hardware::L0B})) {
    return;
  }
  const bool from_zero = params.cmatrixInitVal && !params.isBias;
  if (from_zero && bias != nullptr) Finding("bad-parameter.mmad-bias", mmad);
  const Local initial = bias != nullptr ? *bias : params.cmatrixSource ? whole_bias_table(mmad.core) : c;
  if (!from_zero && !require_memory(mmad, "bias", initial, {Hardware::BIAS, Hardware::L0C})) return;
  const bool from_bias = !from_zero && memory_of(mmad.core, initial) == Hardware::BIAS;

  CubeRegisters& registers = cube_registers(site);
  const int64_t columns = ceil_div(n, kFractalRows), column_pitch = round_up(m, kFractalRows) * kResultRowBytes;
  const int64_t padded_k = dtype == DType::Float && params.kDirectionAlign ? round_up(k, 16) : k;
  const bool is_nz = mmad.core.chip.has_950_cube();
  Operand left{dtype, m, k, is_nz ? kFractalBytes : ceil_div(padded_k, c0_of(dtype)) * kFractalBytes,
               form == Form::Vector ? kBlockBytes : (is_nz ? ceil_div(m, kFractalRows) : 1) * kFractalBytes};
  Operand right{factors.b, n, form == Form::Sparse ? ceil_div(k, 2) : k, kFractalBytes, columns * kFractalBytes};
  const bool is_scaled = factors.are_scaled && !is_skipped(mmad.core);
  const Local scales_a = is_scaled ? scales_of(a, site) : Local(), scales_b = is_scaled ? scales_of(b, site) : Local();

  Access& sums = mmad.add("dst", Use::Write, c, m * kResultRowBytes, 4).rows(columns, column_pitch);
  sums.alignment = kResultFractalBytes;
  sums.dtype = sum_type_of(dtype);
  const RangeList left_ranges = left.ranges(a.address_), right_ranges = right.ranges(b.address_);
  Access& fm = mmad.add("fm", Use::Read, a, 0, size_of(dtype)).ranges(left_ranges);
  Access& filter = mmad.add("filter", Use::Read, b, 0, size_of(dtype)).ranges(right_ranges);
  const Access* start = from_bias ? &mmad.add("bias", Use::Read, initial, n * 4, 4)
                        : from_zero
                            ? nullptr
                            : &mmad.add("dst", Use::Read, c, m * kResultRowBytes, 4).rows(columns, column_pitch);
  RangeList left_scales, right_scales;
  if (is_scaled) {
    fm.alignment = filter.alignment = kScaleFractalDepth / c0_of(dtype) * kFractalBytes;
    left.scales =
        &mmad.add("scaleA", Use::Read, scales_a, 0, 1).ranges(left_scales = left.scale_ranges(scales_a.address_));
    right.scales =
        &mmad.add("scaleB", Use::Read, scales_b, 0, 1).ranges(right_scales = right.scale_ranges(scales_b.address_));
  }
  const std::function<void(const Instruction::Dependency&)> dependencies = [&](const Instruction::Dependency& depends) {
    list_dependencies(depends, mmad, left, right, start);
  };
  mmad.dependencies = &dependencies;
  set_cycles(mmad, cycles_of(left, right, registers.hf32));
  mmad.products = m * n * k;
  const std::array matrices{
      MatrixLayout{m, n, kResultRowBytes, kResultFractalBytes, kFractalRows, column_pitch, sums.dtype},
      left.layout(false), right.layout(true)};
  mmad.matrices = &matrices;

  await_units(mmad, sums, params.unitFlag);
  const bool possible = mmad.issue();
  pass_units(mmad, sums, params.unitFlag);
  // The arithmetic works on whole fractals, which only aligned operands are sure to have.
  const bool is_aligned =
      std::all_of(mmad.begin(), mmad.end(), [](const Access& each) { return each.start % each.alignment == 0; });
  // After the arithmetic, since the stepper reads a result at the next event.
  const auto hide_latency = [&] {
    if (m / kFractalRows * (n / kFractalRows) >= kFractalsThatHideLatency) pipe_barrier(PIPE_M, site);
  };
  if (!possible || !is_aligned) return hide_latency();

  Unpacked& operands = mmad.core.slot_parts.get<Unpacked>();
  operands.take_a(mmad.data(fm), left, registers);
  if (form == Form::Sparse) registers.sparse_index.resize(spec_of(Hardware::L0B).bytes / 4);
  const uint8_t* index = form == Form::Sparse ? &registers.sparse_index[filter.start / 4] : nullptr;
  for (int64_t column = 0; column < columns; ++column) {
    uint8_t* out = mmad.data(sums) + column * column_pitch;
    if (from_zero) std::memset(out, 0, m * kResultRowBytes);
    for (int64_t row = 0; row < m && from_bias; ++row)
      std::memcpy(out + row * kResultRowBytes, mmad.data(*start) + column * kResultRowBytes, kResultRowBytes);
    operands.take_b(mmad.data(filter), right, column * kFractalRows, index, registers);
    sum_type_of(dtype) == DType::Int32 ? operands.add_to(reinterpret_cast<int32_t*>(out), k)
                                       : operands.add_to(reinterpret_cast<float*>(out), k);
  }
  hide_latency();
}

}  // namespace

void mmad(const Local& c, const Local& a, const Local& b, const Local* bias, Factors factors, const MmadParams& params,
          Site site) {
  const bool is_vector = params.m == 1 && !(params.disableGemv && core_at(site).chip.has_950_cube());
  if (factors.are_scaled) {
    const Instruction call("MmadMx", Instruction::Kind::Cube, PIPE_M, site);
    --call.core.visits[call.origin];
    if (!check_multiple(call, "k", params.k, kScaleFractalDepth)) return;
    if (is_vector) return void(Finding("not-simulated.mx-vector", call));
  }
  multiply(c, a, b, bias, factors, params, is_vector ? Form::Vector : Form::Fractals, site);
}

void mmad_fractals(const Local& c, const Local& a, const Local& b, const Local* bias, Factors factors,
                   const MmadParams& params, Site site) {
  multiply(c, a, b, bias, factors, params, Form::Fractals, site);
}

void mmad_sparse(const Local& c, const Local& a, const Local& b, const MmadParams& params, Site site) {
  refuse_on_950("unsupported.sparse", "MmadWithSparse", site);
  multiply(c, a, b, nullptr, {DType::Int8, DType::Int8, false}, params, Form::Sparse, site);
}

}  // namespace ascendc_sim

namespace AscendC {

using namespace ascendc_sim;

void SetHF32Mode(bool hf32Mode, Site site) { cube_registers(site).hf32 = hf32Mode; }

void SetHF32TransMode(bool tiesToZero, Site site) { cube_registers(site).hf32_ties_to_zero = tiesToZero; }

}  // namespace AscendC
