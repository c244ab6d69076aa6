// A load that is overwritten unread. That is legal, so the check keeps to the pattern that is nearly always a slip.
#pragma once

#include "machine/events.h"
#include "machine/instruction.h"

namespace ascendc_sim {

class LostLoadCheck final : public Listener {
 public:
  static bool hears(const Instruction& instruction) {
    return instruction.is_on_chip && instruction.kind != Instruction::Kind::Print;
  }

  void core_began(const Core&) override { count_ = 0; }

  void instruction(const Core&, const Instruction& instruction) override {
    // Sources first: working in place reads what it overwrites.
    for (const Access* access = instruction.end(); access-- != instruction.begin();) {
      if (access->contained && access->memory == Hardware::UB) note_use(instruction, *access);
    }
  }

 private:
  struct Unread {
    Range hull;
    uint32_t origin;
  };

  void note_use(const Instruction& instruction, const Access& access) {
    const bool loads = instruction.pipe == PIPE_MTE2;
    for (size_t i = count_; i-- > 0;) {
      if (!unread_[i].hull.overlaps(access.hull)) continue;
      if (access.use == Use::Write && !loads) report_if_start_is_lost(unread_[i], instruction, access);
      unread_[i] = unread_[--count_];
    }
    if (loads && &access == instruction.begin() && count_ < unread_.size())
      unread_[count_++] = {access.hull, instruction.origin};
  }

  static void report_if_start_is_lost(const Unread& load, const Instruction& instruction, const Access& access);

  std::array<Unread, 8> unread_;
  size_t count_ = 0;
};

}  // namespace ascendc_sim
