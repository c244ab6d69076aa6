#include "checks/spoiled_stores.h"

namespace ascendc_sim {

Finding& Blame::describe(Finding&& finding) const {
  buffer ? finding.with("source", *buffer) : finding.with("source", *allocation);
  return finding.with("cause", short_write ? term("short-write").with("at", *short_write) : Phrase(std::string()));
}

void SpoiledStores::add(const Instruction& store, const char* code, const Blame& blame,
                        const std::vector<Range>& ranges) {
  const Access& dst = *store.begin();
  const auto made =
      std::make_shared<const Store>(Store{turns_++, Occasion(store), code, blame, dst.allocation, dst.element});
  for (const Range& range : ranges) {
    replace(*dst.allocation, range);
    by_allocation_[dst.allocation][range.begin] = {range.end, made};
  }
}

void SpoiledStores::replace(const Allocation& allocation, Range range) {
  const auto found = by_allocation_.find(&allocation);
  if (found == by_allocation_.end()) return;
  std::map<int64_t, Stretch>& stretches = found->second;
  auto next = stretches.upper_bound(range.begin);
  if (next != stretches.begin() && std::prev(next)->second.end > range.begin) --next;
  while (next != stretches.end() && next->first < range.end) {
    const auto [begin, stretch] = *next;
    next = stretches.erase(next);
    if (begin < range.begin) stretches[begin] = {range.begin, stretch.store};
    if (stretch.end > range.end) stretches[range.end] = stretch;
  }
  if (stretches.empty()) by_allocation_.erase(found);
}

void SpoiledStores::for_each_in(const Allocation& allocation, Range range,
                                const std::function<void(Range)>& visit) const {
  const auto found = by_allocation_.find(&allocation);
  if (found == by_allocation_.end()) return;
  auto next = found->second.upper_bound(range.begin);
  if (next != found->second.begin()) --next;
  for (; next != found->second.end() && next->first < range.end; ++next) {
    if (const Range part = range.clipped_to({next->first, next->second.end}); part.size() > 0) visit(part);
  }
}

void SpoiledStores::launch_ended(const Launch& launch) {
  std::map<uint64_t, std::pair<const Store*, Range>> first_stretches;
  for (const auto& [allocation, stretches] : by_allocation_) {
    // Nobody reads an operator's workspace afterwards.
    if (allocation->base == launch.operator_context.user_workspace) continue;
    for (const auto& [begin, stretch] : stretches) {
      Range& first = first_stretches.try_emplace(stretch.store->turn, stretch.store.get(), Range{begin, begin})
                         .first->second.second;
      if (first.end == begin) first.end = stretch.end;
    }
  }
  for (const auto& [turn, entry] : first_stretches) {
    const auto& [store, range] = entry;
    if (store->blame.culprit) {
      store->blame.culprit->report(term("reaches-elements")
                                       .with("tensor", *store->target)
                                       .with("first", range.begin / store->element)
                                       .with("last", (range.end - 1) / store->element));
      continue;
    }
    store->blame.describe(Finding(store->code, store->occasion))
        .with("tensor", *store->target)
        .with("first", range.begin / store->element)
        .with("last", (range.end - 1) / store->element);
  }
  by_allocation_.clear();
}

}  // namespace ascendc_sim
