// Sets of byte ranges.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace ascendc_sim {

struct Range {
  int64_t begin;
  int64_t end;

  int64_t size() const { return end - begin; }
  bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
  bool covers(Range other) const { return begin <= other.begin && other.end <= end; }
  Range clipped_to(Range other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
};

inline Range addresses_of(const void* pointer, int64_t bytes) {
  return {reinterpret_cast<int64_t>(pointer), reinterpret_cast<int64_t>(pointer) + bytes};
}

class RangeSet {
 public:
  RangeSet() = default;
  RangeSet(const RangeSet& other) : ranges_(other.ranges_) {}
  RangeSet(RangeSet&& other) noexcept : ranges_(std::move(other.ranges_)) {}

  void add(Range range) {
    // Kernels mostly carry on where they stopped.
    if (recent_ != ranges_.end() && recent_->second == range.begin && range.begin < range.end &&
        range.end < after_recent_) {
      recent_->second = range.end;
    } else if (range.size() > 0) {
      add_elsewhere(range);
    }
  }

  void add(const RangeSet& other) {
    for (const auto& [begin, end] : other.ranges_) add({begin, end});
  }

  // Visits the parts of `range` that are not in the set.
  template <typename Visit>
  void for_each_gap(Range range, Visit visit) const {
    auto next = ranges_.upper_bound(range.begin);
    if (next != ranges_.begin()) range.begin = std::max(range.begin, std::prev(next)->second);
    for (; range.size() > 0; ++next) {
      if (next == ranges_.end() || next->first >= range.end) return visit(range);
      visit(Range{range.begin, next->first});
      range.begin = next->second;
    }
  }

  bool covers(Range range) const {
    if (recent_ != ranges_.end() && recent_->first <= range.begin && range.end <= recent_->second) return true;
    const auto next = ranges_.upper_bound(range.begin);
    return range.size() <= 0 || (next != ranges_.begin() && std::prev(next)->second >= range.end);
  }

  bool empty() const { return ranges_.empty(); }
  const std::map<int64_t, int64_t>& ranges() const { return ranges_; }

 private:
  void add_elsewhere(Range range);

  std::map<int64_t, int64_t> ranges_;
  std::map<int64_t, int64_t>::iterator recent_ = ranges_.end();
  int64_t after_recent_ = 0;  // where the next range begins
};

}  // namespace ascendc_sim
