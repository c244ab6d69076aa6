#include "checks/core/lost_loads.h"

#include "machine/finding.h"

namespace ascendc_sim {

// Overwriting only the end of a load is how padding is cleared.
void LostLoadCheck::report_if_start_is_lost(const Unread& load, const Instruction& instruction, const Access& access) {
  bool lost = false;
  access.for_each_range([&](Range range) { lost = lost || range.covers({load.hull.begin, load.hull.begin + 1}); });
  // A call may read its source and then use it as temporary space.
  const auto reads = [&](const Access& other) { return !other.writes() && other.hull.overlaps(load.hull); };
  if (!lost || std::any_of(instruction.begin(), instruction.end(), reads)) return;
  Finding("unused-input.overwritten", instruction)
      .with("buffer", *access.buffer)
      .with("other", instruction.core.launch->origins[load.origin]);
}

}  // namespace ascendc_sim
