// Conversions that apply what SetDeqScale has set.
#include "ascendc_sim/cast.h"
#include "instructions/lanes.h"
#include "instructions/numbers.h"
#include "instructions/operands.h"
#include "instructions/scalar.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

constexpr int kTableSize = AscendC::VDEQ_TENSOR_SIZE;

// The register's layout: the scale in bits 0 to 31, a 9-bit offset from bit 37, and the sign mode in bit 46.
uint64_t pack(float scale, int16_t offset, bool is_signed) {
  return bit_cast<uint32_t>(scale) | uint64_t{offset & 0x1FFu} << 37 | uint64_t{is_signed} << 46;
}

uint8_t requantised(int16_t value, uint64_t packed) {
  const float scale = bit_cast<float>(static_cast<uint32_t>(packed) & 0xFFFFE000);  // only 10 fraction bits count
  const int64_t offset = static_cast<int64_t>(packed << 18) >> 55;
  const double result = std::nearbyint(static_cast<double>(value) * scale) + offset;
  return (packed >> 46 & 1) != 0 ? saturate<int8_t>(result) : saturate<uint8_t>(result);
}

}  // namespace

void add_dequantise(const Local& dst, const Local& src0, const Local& src1, const Lanes& lanes, Site site) {
  Instruction instruction("AddDeqRelu", Instruction::Kind::Vector, PIPE_V, site);
  instruction.steps = instruction.cycles_per_repeat = 4;
  if (!instruction.core.registers.has_deq_scale) Finding("uninitialized.deq-scale", instruction);
  require_scratch(instruction);
  const LaneLoop loop = [](void* result, const void* a, const void* b, size_t count) {
    const double scale = running_core->registers.deq_scale;
    for (size_t i = 0; i < count; ++i) {
      const int32_t sum = static_cast<const int32_t*>(a)[i] + static_cast<const int32_t*>(b)[i];
      static_cast<half*>(result)[i] = relu(sum * scale);
    }
  };
  run_lanes(instruction, {{"dst", dst, 2}, {"src0", src0, 4}, {"src1", src1, 4}}, lanes, loop, nullptr);
}

// Each block of 16 sources fills one half of a block of the destination.
void requantise(const Local& dst, const Local& src, bool per_lane, bool second_half, const Lanes& lanes, Site site) {
  Instruction instruction("CastDequant", Instruction::Kind::Vector, PIPE_V, site);
  const Registers& registers = instruction.core.registers;
  if (per_lane ? registers.requantisation_table.buffer_ == 0 : !registers.requantisation) {
    Finding("uninitialized.register", instruction)
        .with("setter", per_lane ? "SetDeqScale(vdeq, vdeqInfo)" : "SetDeqScale(scale, offset, signMode)");
    return;
  }
  instruction.repeats = select_lanes(instruction, lanes, 2);
  if (instruction.repeats.count == 0 ||
      !check_range(instruction, "repeatTime", instruction.repeats.count, 0, kAbsurdRepeats))
    return;
  LaneWalk walk(instruction);
  Access& to = instruction.add("dst", Use::Write, dst, 0, 1);
  const Access& from = walk.add("src", Use::Read, src, 2, stride_of(lanes, 1));
  const Access* table =
      per_lane ? &instruction.add("vdeq", Use::Read, registers.requantisation_table, kTableSize * 8, 8) : nullptr;
  if (lanes.mask != nullptr) to.stride = lanes.strides[0];
  const auto for_each_part = [&](auto visit) {
    walk.for_each_stretch(kTableSize, [&](uint32_t repeat, uint32_t lane, uint32_t length) {
      const uint32_t byte = lane / kTableSize * kBlockBytes + second_half * kTableSize + lane % kTableSize;
      visit(bytes_of_lanes(to, repeat, byte, length), bytes_of_lanes(from, repeat, lane, length), lane % kTableSize);
    });
  };
  std::vector<Range> written;
  for_each_part([&](Range part, Range, uint32_t) { append(written, part); });
  to.ranges(written);
  const bool possible = issue_with(instruction, [&](const Instruction::Dependency& depends) {
    for_each_part([&](Range part, Range read, uint32_t) { depends(part, from, read); });
  });
  if (!possible) return;
  uint64_t packed[kTableSize];
  std::fill_n(packed, kTableSize, registers.requantisation.value_or(0));
  if (per_lane) std::memcpy(packed, instruction.data(*table), sizeof packed);
  for_each_part([&](Range part, Range read, uint32_t first) {
    int16_t values[kTableSize];
    std::memcpy(values, instruction.data(from) + read.begin - from.start, read.size());
    for (int64_t i = 0; i < part.size(); ++i)
      instruction.data(to)[part.begin - to.start + i] = requantised(values[i], packed[first + i]);
  });
}

void set_requantisation_table(const Local& table, const AscendC::VdeqInfo& info, Site site) {
  uint64_t packed[kTableSize];
  for (int i = 0; i < kTableSize; ++i) packed[i] = pack(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]);
  if (uint8_t* data = scalar_access("SetDeqScale", Use::Write, table, sizeof packed, site))
    std::memcpy(data, packed, sizeof packed);
  core_at(site).registers.requantisation_table = table;
}

}  // namespace ascendc_sim

namespace AscendC {

VdeqInfo::VdeqInfo(const float scales[], const int16_t offsets[], const bool signModes[]) {
  std::copy_n(scales, VDEQ_TENSOR_SIZE, vdeqScale);
  std::copy_n(offsets, VDEQ_TENSOR_SIZE, vdeqOffset);
  std::copy_n(signModes, VDEQ_TENSOR_SIZE, vdeqSignMode);
}

void SetDeqScale(half scale, ascendc_sim::Site site) {
  ascendc_sim::Registers& registers = ascendc_sim::core_at(site).registers;
  registers.has_deq_scale = true;
  registers.deq_scale = scale;
}

void SetDeqScale(float scale, int16_t offset, bool signMode, ascendc_sim::Site site) {
  ascendc_sim::core_at(site).registers.requantisation = ascendc_sim::pack(scale, offset, signMode);
}

}  // namespace AscendC
