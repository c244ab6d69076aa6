// A load that is overwritten unread. That is legal, so the check keeps to the pattern that is nearly always a slip.
#include "checks/core/checks.h"
#include "machine/finding.h"
#include "machine/instruction.h"

namespace ascendc_sim {
namespace {

constexpr size_t kMostUnread = 8;

struct Unread {
  Range hull;
  uint32_t origin;
};

class LostLoadCheck : public Listener {
  void core_began(const Core&) override { unread_.clear(); }

  void instruction(const Core&, const Instruction& instruction) override {
    if (instruction.kind == Instruction::Kind::Print) return;
    // Sources first: working in place reads what it overwrites.
    for (const Access* access = instruction.end(); access-- != instruction.begin();) {
      if (access->contained && access->memory == Hardware::UB) note_use(instruction, *access);
    }
  }

  void note_use(const Instruction& instruction, const Access& access) {
    const bool loads = instruction.pipe == PIPE_MTE2;
    for (size_t i = unread_.size(); i-- > 0;) {
      if (!unread_[i].hull.overlaps(access.hull)) continue;
      if (access.use == Use::Write && !loads) report_if_start_is_lost(unread_[i], instruction, access);
      unread_[i] = unread_.back();
      unread_.pop_back();
    }
    if (loads && &access == instruction.begin() && unread_.size() < kMostUnread)
      unread_.push_back({access.hull, instruction.origin});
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

  std::vector<Unread> unread_;
};

}  // namespace

std::unique_ptr<Listener> make_lost_load_check() { return std::make_unique<LostLoadCheck>(); }

}  // namespace ascendc_sim
