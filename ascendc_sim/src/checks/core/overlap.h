// How the destination of a vector instruction may overlap its sources: within a repeat exactly or not at all,
// and no repeat may read what an earlier one wrote.
#pragma once

#include "machine/events.h"
#include "machine/instruction.h"

namespace ascendc_sim {

class OverlapCheck final : public Listener {
 public:
  static bool hears(const Instruction& instruction) { return instruction.begin() != instruction.end(); }

  void instruction(const Core&, const Instruction& instruction) override {
    const Access& dst = *instruction.begin();
    if (!instruction.lanewise) {
      if (dst.count > 1 && instruction.pipe != PIPE_V) check_rows(instruction);
      return;
    }
    if (dst.stride.block == 0) check_zero_stride(instruction);
    for (const Access* source = &dst + 1; source != instruction.end(); ++source) {
      if (source->hull.overlaps(dst.hull)) check_source(instruction, *source);
    }
  }

 private:
  static void check_rows(const Instruction& instruction);
  static void check_zero_stride(const Instruction& instruction);
  static void check_source(const Instruction& instruction, const Access& source);
};

}  // namespace ascendc_sim
