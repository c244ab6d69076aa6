#include "checks/cross_core/same_tile.h"

#include "machine/finding.h"

namespace ascendc_sim {

void SameTileCheck::launch_began(const Launch&) {
  bytes_read_.clear();
  stuck_.clear();
}

void SameTileCheck::core_ended(const Core& core) {
  const std::vector<Visits>& all = visits_[core.slot];
  if (std::none_of(all.begin(), all.end(), [](const Visits& visits) { return visits.moves; })) return;
  for (uint32_t origin = 0; origin < all.size(); ++origin) {
    if (all[origin].loads && all[origin].count > 1 && !all[origin].moves) stuck_.try_emplace(origin, all[origin]);
  }
}

void SameTileCheck::append(LaunchListener& in_the_next_part, const Renumbering& numbers) {
  const auto& next = static_cast<SameTileCheck&>(in_the_next_part);
  for (size_t i = 0; i < next.bytes_read_.size(); ++i)
    state_at(bytes_read_, numbers.operands[i]) += next.bytes_read_[i];
  for (auto [origin, visits] : next.stuck_) {
    visits.operand = numbers.operands[visits.operand];
    stuck_.try_emplace(numbers.origins[origin], visits);
  }
}

void SameTileCheck::launch_ended(const Launch& launch) {
  for (const auto& [origin, visits] : stuck_) {
    const Launch::Operand& operand = launch.operands[visits.operand];
    // Reloading a tensor of weights is normal. The slip leaves unread the tiles that the loop should have loaded.
    const int64_t skipped = (visits.count - 1) * visits.first.size();
    if (operand.written || bytes_read_[visits.operand] + skipped > operand.allocation->bytes) continue;
    Finding("unused-input.same-tile", launch.origins[origin].site)
        .with("call", launch.origins[origin].call)
        .with("tensor", *operand.allocation)
        .with("times", visits.count)
        .with("bytes", visits.first.size())
        .with("offset", visits.first.begin);
  }
}

}  // namespace ascendc_sim
