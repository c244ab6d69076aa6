#include "timing/banks.h"

namespace ascendc_sim {
namespace {

constexpr int kGroups = 16;

int group_of(int64_t block) { return block & (kGroups - 1); }
int bank_of(int64_t block) { return (block >> 11 & 3) * kGroups + group_of(block); }

// Up to the last enabled lane of a repeat.
uint32_t lanes_spanned(const Repeats& repeats) {
  if (repeats.mask[1] != 0) return 128 - __builtin_clzll(repeats.mask[1]);
  return 64 - __builtin_clzll(repeats.mask[0] | 1);
}

struct Blocks {
  void add_repeat(const Access& operand, uint32_t repeat, uint32_t lanes) {
    for (int i = 0; i * kBlockBytes < lanes * operand.element && count < 24; ++i) {
      const int64_t block = operand.start / kBlockBytes + repeat * operand.stride.repeat + i * operand.stride.block;
      if (std::find(blocks, blocks + count, block) != blocks + count) continue;
      blocks[count++] = block;
      most_in_a_group = std::max(most_in_a_group, ++in_group[group_of(block)]);
      banks |= uint64_t{1} << bank_of(block);
    }
  }

  int64_t blocks[24];
  int count = 0;
  int in_group[kGroups] = {};
  int most_in_a_group = 1;
  uint64_t banks = 0;
};

// Two reads or two writes collide in one group; a read and a write collide in one bank. The hardware writes a
// repeat's result while it reads the next repeat's sources.
double count_conflicts(const Instruction& instruction) {
  const uint32_t sampled = std::min<uint32_t>(instruction.repeats.count, kGroups);
  const uint32_t lanes = lanes_spanned(instruction.repeats);
  double cycles = 0;
  for (uint32_t repeat = 0; repeat < sampled; ++repeat) {
    Blocks reads, writes;
    for (const Access& operand : instruction) {
      if (operand.off_lane) continue;
      operand.writes() ? writes.add_repeat(operand, repeat, lanes) : reads.add_repeat(operand, repeat + 1, lanes);
    }
    cycles += std::max<double>(std::max(reads.most_in_a_group, writes.most_in_a_group),
                               (reads.banks & writes.banks) != 0 ? instruction.core.chip.cost.read_write_conflict : 1);
  }
  return cycles / sampled;
}

}  // namespace

double BankConflicts::cycles_of(const Instruction& instruction) {
  if (!instruction.lanewise) return 1;
  // A loop uses the same few layouts again and again.
  uint64_t layout = std::min<uint32_t>(instruction.repeats.count, kGroups) << 8 | lanes_spanned(instruction.repeats);
  for (const Access& operand : instruction) {
    layout =
        (layout ^ layout >> 29) * 0x9E3779B97F4A7C15 + (operand.start << 40 | uint64_t{operand.element} << 32 |
                                                        uint64_t{operand.stride.block} << 16 | operand.stride.repeat);
  }
  auto& [key, cycles] = known_[layout * 0x9E3779B97F4A7C15 >> 56];
  if (std::exchange(key, layout) != layout) cycles = count_conflicts(instruction);
  return cycles;
}

}  // namespace ascendc_sim
