// A loop that loads one tile again and again. That is legal, so the check keeps to the pattern that is nearly always
// a slip.
#pragma once

#include "machine/events.h"
#include "machine/instruction.h"

namespace ascendc_sim {

class SameTileCheck final : public LaunchListener {
 public:
  static bool hears(const Instruction& instruction) { return instruction.works_on_global_memory(); }

  void core_began(const Core& core) override { state_of(visits_, core).clear(); }
  void core_ended(const Core& core) override;

  void instruction(const Core& core, const Instruction& instruction) override {
    const Access& access = *instruction.global;
    const uint32_t operand = access.allocation->slot;
    Visits& visits = state_at(visits_[core.slot], instruction.origin);
    if (visits.count++ == 0) visits = {operand, access.hull, 1, false, instruction.pipe == PIPE_MTE2};
    visits.moves |= visits.operand != operand || visits.first.begin != access.hull.begin;
    if (!access.writes() && (visits.count == 1 || visits.moves)) state_at(bytes_read_, operand) += access.hull.size();
  }

 private:
  // What one call has touched of global memory on one core.
  struct Visits {
    uint32_t operand = 0;
    Range first = {};
    uint32_t count = 0;
    bool moves = false;
    bool loads = false;
  };

  void launch_began(const Launch&) override;
  void launch_ended(const Launch& launch) override;
  void append(LaunchListener& in_the_next_part, const Renumbering& numbers) override;

  std::vector<std::vector<Visits>> visits_;  // by core and origin
  std::vector<int64_t> bytes_read_;          // by allocation: at least as many as the distinct bytes read
  std::map<uint32_t, Visits> stuck_;
};

}  // namespace ascendc_sim
