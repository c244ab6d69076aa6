// Bank conflicts in the Unified Buffer.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

class BankConflicts {
 public:
  // The mean number of cycles that a repeat of this vector instruction needs to move its operands.
  double cycles_of(const Instruction& instruction) {
    if (!instruction.lanewise) return 1;
    // A loop uses the same few layouts again and again.
    uint64_t layout = std::min(instruction.repeats.count, kGroups) << 8 | lanes_spanned(instruction.repeats);
    for (const Access& operand : instruction) {
      layout =
          (layout ^ layout >> 29) * 0x9E3779B97F4A7C15 + (operand.start << 40 | uint64_t{operand.element} << 32 |
                                                          uint64_t{operand.stride.block} << 16 | operand.stride.repeat);
      layout ^= uint64_t{operand.off_lane} << 63 | uint64_t{operand.writes()} << 62;
    }
    auto& [key, cycles] = known_[layout * 0x9E3779B97F4A7C15 >> 56];
    if (std::exchange(key, layout) != layout) cycles = count_conflicts(instruction);
    return cycles;
  }

  static constexpr uint32_t kGroups = 16;

 private:
  // Up to the last enabled lane of a repeat.
  static uint32_t lanes_spanned(const Repeats& repeats) {
    if (repeats.mask[1] != 0) return 128 - __builtin_clzll(repeats.mask[1]);
    return 64 - __builtin_clzll(repeats.mask[0] | 1);
  }

  static double count_conflicts(const Instruction& instruction);

  std::array<std::pair<uint64_t, double>, 256> known_ = {};  // by the hash of a layout
};

}  // namespace ascendc_sim
