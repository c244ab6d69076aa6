// Input that cannot reach the result: a load that is overwritten unread, and a loop that loads one tile again and
// again. Both are legal, so both checks keep to the patterns that are nearly always a slip.
#include "checks/checks.h"
#include "machine/instruction.h"
#include "report/report.h"

namespace ascendc_sim {
namespace {

constexpr size_t kMostUnread = 8;

struct Unread {
  Range hull;
  uint32_t origin;
};

// What one call has touched of global memory on one core.
struct Visits {
  const Allocation* allocation = nullptr;
  Range first = {};
  uint32_t count = 0;
  bool moves = false;
  bool loads = false;
};

struct CoreState {
  std::vector<Unread> unread;
  std::vector<Visits> visits;  // by origin
};

class UnusedDataCheck : public Listener {
  void launch_began(const Launch&) override {
    bytes_read_.clear();
    stuck_.clear();
  }

  void core_began(const Core& core) override {
    CoreState& state = state_of(cores_, core);
    state.unread.clear();
    state.visits.clear();
  }

  void instruction(const Core& core, const Instruction& instruction) override {
    if (instruction.kind == Instruction::Kind::Print) return;
    CoreState& state = cores_[core.slot];
    // Sources first: working in place reads what it overwrites.
    for (const Access* access = instruction.end(); access-- != instruction.begin();) {
      if (!access->contained) continue;
      if (access->is_global()) {
        note_visit(state, instruction, *access);
      } else if (access->memory == Hardware::UB) {
        note_use(state.unread, instruction, *access);
      }
    }
  }

  static void note_use(std::vector<Unread>& unread, const Instruction& instruction, const Access& access) {
    const bool loads = instruction.pipe == PIPE_MTE2;
    for (size_t i = unread.size(); i-- > 0;) {
      if (!unread[i].hull.overlaps(access.hull)) continue;
      if (access.use == Use::Write && !loads) report_if_start_is_lost(unread[i], instruction, access);
      unread[i] = unread.back();
      unread.pop_back();
    }
    if (loads && &access == instruction.begin() && unread.size() < kMostUnread)
      unread.push_back({access.hull, instruction.origin});
  }

  // Overwriting only the end of a load is how padding is cleared.
  static void report_if_start_is_lost(const Unread& load, const Instruction& instruction, const Access& access) {
    bool lost = false;
    access.for_each_range([&](Range range) { lost = lost || range.covers({load.hull.begin, load.hull.begin + 1}); });
    // A call may read its source and then use it as temporary space.
    const auto reads = [&](const Access& other) { return !other.writes() && other.hull.overlaps(load.hull); };
    if (!lost || std::any_of(instruction.begin(), instruction.end(), reads)) return;
    Finding("unused-input.overwritten", instruction)
        .with("buffer", *access.buffer)
        .with("other", instruction.core.launch->origins[load.origin]);
  }

  void note_visit(CoreState& state, const Instruction& instruction, const Access& access) {
    if (instruction.origin >= state.visits.size()) state.visits.resize(instruction.origin + 1);
    Visits& visits = state.visits[instruction.origin];
    if (visits.count++ == 0) visits = {access.allocation, access.hull, 1, false, instruction.pipe == PIPE_MTE2};
    visits.moves |= visits.allocation != access.allocation || visits.first.begin != access.hull.begin;
    if (!access.writes() && (visits.count == 1 || visits.moves))
      state_of(bytes_read_, *access.allocation) += access.hull.size();
  }

  void core_ended(const Core& core) override {
    const std::vector<Visits>& all = cores_[core.slot].visits;
    if (std::none_of(all.begin(), all.end(), [](const Visits& visits) { return visits.moves; })) return;
    for (uint32_t origin = 0; origin < all.size(); ++origin) {
      if (all[origin].loads && all[origin].count > 1 && !all[origin].moves) stuck_.try_emplace(origin, all[origin]);
    }
  }

  void launch_ended(Launch& launch) override {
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

  std::vector<CoreState> cores_;
  std::vector<int64_t> bytes_read_;  // by allocation: at least as many as the distinct bytes read
  std::map<uint32_t, Visits> stuck_;
};

}  // namespace

std::unique_ptr<Listener> make_unused_data_check() { return std::make_unique<UnusedDataCheck>(); }

}  // namespace ascendc_sim
