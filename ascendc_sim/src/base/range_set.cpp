#include "base/range_set.h"

namespace ascendc_sim {

void RangeSet::add_elsewhere(Range range) {
  // Cores that take tiles in turn go on to the next range.
  if (recent_ != ranges_.end() && recent_->second < range.begin) ++recent_;
  if (recent_ == ranges_.end() || range.begin < recent_->first || recent_->second < range.begin) {
    recent_ = ranges_.upper_bound(range.begin);
    if (recent_ != ranges_.begin() && std::prev(recent_)->second >= range.begin) {
      --recent_;
    } else {
      recent_ = ranges_.emplace_hint(recent_, range.begin, range.begin);
    }
  }
  recent_->second = std::max(recent_->second, range.end);
  auto next = std::next(recent_);
  for (; next != ranges_.end() && next->first <= recent_->second; next = ranges_.erase(next))
    recent_->second = std::max(recent_->second, next->second);
  after_recent_ = next != ranges_.end() ? next->first : INT64_MAX;
}

}  // namespace ascendc_sim
