// A loop that loads one tile again and again. That is legal, so the check keeps to the pattern that is nearly always
// a slip.
#include "checks/cross_core/checks.h"
#include "machine/finding.h"
#include "machine/instruction.h"

namespace ascendc_sim {
namespace {

// What one call has touched of global memory on one core.
struct Visits {
  const Allocation* allocation = nullptr;
  Range first = {};
  uint32_t count = 0;
  bool moves = false;
  bool loads = false;
};

class SameTileCheck : public LaunchListener {
  void launch_began(const Launch&) override {
    bytes_read_.clear();
    stuck_.clear();
  }

  void core_began(const Core& core) override { state_of(visits_, core).clear(); }

  void instruction(const Core& core, const Instruction& instruction) override {
    if (instruction.kind == Instruction::Kind::Print) return;
    for (const Access* access = instruction.end(); access-- != instruction.begin();) {
      if (access->contained && access->is_global()) note_visit(visits_[core.slot], instruction, *access);
    }
  }

  void note_visit(std::vector<Visits>& all, const Instruction& instruction, const Access& access) {
    if (instruction.origin >= all.size()) all.resize(instruction.origin + 1);
    Visits& visits = all[instruction.origin];
    if (visits.count++ == 0) visits = {access.allocation, access.hull, 1, false, instruction.pipe == PIPE_MTE2};
    visits.moves |= visits.allocation != access.allocation || visits.first.begin != access.hull.begin;
    if (!access.writes() && (visits.count == 1 || visits.moves))
      state_of(bytes_read_, *access.allocation) += access.hull.size();
  }

  void core_ended(const Core& core) override {
    const std::vector<Visits>& all = visits_[core.slot];
    if (std::none_of(all.begin(), all.end(), [](const Visits& visits) { return visits.moves; })) return;
    for (uint32_t origin = 0; origin < all.size(); ++origin) {
      if (all[origin].loads && all[origin].count > 1 && !all[origin].moves) stuck_.try_emplace(origin, all[origin]);
    }
  }

  void launch_ended(const Launch& launch) override {
    for (const auto& [origin, visits] : stuck_) {
      const Allocation& tensor = *visits.allocation;
      // Reloading a tensor of weights is normal. The slip leaves unread the tiles that the loop should have loaded.
      const int64_t skipped = (visits.count - 1) * visits.first.size();
      if (launch.operands[tensor.slot].written || bytes_read_[tensor.slot] + skipped > tensor.bytes) continue;
      Finding("unused-input.same-tile", launch.origins[origin].site)
          .with("call", launch.origins[origin].call)
          .with("tensor", tensor)
          .with("times", visits.count)
          .with("bytes", visits.first.size())
          .with("offset", visits.first.begin);
    }
  }

  std::vector<std::vector<Visits>> visits_;  // by core and origin
  std::vector<int64_t> bytes_read_;          // by allocation: at least as many as the distinct bytes read
  std::map<uint32_t, Visits> stuck_;
};

}  // namespace

std::unique_ptr<LaunchListener> make_same_tile_check() { return std::make_unique<SameTileCheck>(); }

}  // namespace ascendc_sim
