#include "timing/banks.h"

#include "machine/register_work.h"

namespace ascendc_sim {
namespace {

constexpr int kGroups = BankConflicts::kGroups;

int group_of(int64_t block) { return block & (kGroups - 1); }
int bank_of(int64_t block) { return (block >> 11 & 3) * kGroups + group_of(block); }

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

int cycles_in_groups(const Blocks& reads, const Blocks& writes) {
  BankGroups groups;
  for (int i = 0; i < reads.count; ++i) groups.add(reads.blocks[i], false);
  for (int i = 0; i < writes.count; ++i) groups.add(writes.blocks[i], true);
  return groups.cycles();
}

}  // namespace

// Two reads or two writes collide in one group; a read and a write collide in one bank. The hardware writes a
// repeat's result while it reads the next repeat's sources.
double BankConflicts::count_conflicts(const Instruction& instruction) {
  const uint32_t sampled = std::min<uint32_t>(instruction.repeats.count, kGroups);
  const uint32_t lanes = lanes_spanned(instruction.repeats);
  double cycles = 0;
  for (uint32_t repeat = 0; repeat < sampled; ++repeat) {
    Blocks reads, writes;
    for (const Access& operand : instruction) {
      if (operand.off_lane) continue;
      operand.writes() ? writes.add_repeat(operand, repeat, lanes) : reads.add_repeat(operand, repeat + 1, lanes);
    }
    if (instruction.core.chip.has_registers) {
      cycles += cycles_in_groups(reads, writes);
      continue;
    }
    cycles += std::max<double>(std::max(reads.most_in_a_group, writes.most_in_a_group),
                               (reads.banks & writes.banks) != 0 ? instruction.core.chip.cost.read_write_conflict : 1);
  }
  return cycles / sampled;
}

}  // namespace ascendc_sim
