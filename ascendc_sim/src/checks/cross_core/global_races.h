// Conflicting accesses to global memory that nothing orders: between cores, or between one core's pipes.
#pragma once

#include "checks/cross_core/history.h"
#include "checks/cross_core/meeting_order.h"

namespace ascendc_sim {

class GlobalRaceCheck final : public LaunchListener {
 public:
  explicit GlobalRaceCheck(MeetingOrder& order) : order_(order) {}

  static bool hears(const Instruction& instruction) { return instruction.works_on_global_memory(); }

  void instruction(const Core& core, const Instruction& instruction) override {
    const Access& access = *instruction.global;
    if (access.writes()) rewrites_.settle();
    if (core.launch->kernel.has_waiting_loops) note_signal(instruction, access);
    History& history = history_of(*access.allocation);
    if (access.writes() || !history.note_read(instruction, order_.last_published(core)))
      check(history, instruction, access);
  }

 private:
  void launch_began(const Launch&) override { is_begun_.clear(); }
  void launch_ended(const Launch&) override { rewrites_.settle(); }
  void part_ended(const Launch&) override { rewrites_.settle(); }
  bool is_apart_from(LaunchListener& in_another_part) override;

  History& history_of(const Allocation& allocation) {
    if (!std::exchange(state_of(is_begun_, allocation), true)) state_of(histories_, allocation).reset(allocation);
    return histories_[allocation.slot];
  }

  void note_signal(const Instruction& instruction, const Access& access);
  void check(History& history, const Instruction& instruction, const Access& access);
  void compare(History& history, History::List& list, Use use, const Instruction& instruction, int64_t page, Span span);
  void report(const Instruction& instruction, const Access& access, const Stamp& earlier, Use use, bool shares_bytes,
              Range where);

  MeetingOrder& order_;
  Rewrites rewrites_;
  std::vector<History> histories_;  // by allocation
  std::vector<uint8_t> is_begun_;   // likewise, in this launch
};

}  // namespace ascendc_sim
