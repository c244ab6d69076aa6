#include "checks/cross_core/history.h"

namespace ascendc_sim {
namespace {

constexpr uint32_t kFirstCompaction = 64;
// Irregular reads take less memory in the lists.
constexpr int64_t kFewLoops = 4096, kBytesForALoop = 1024;

}  // namespace

void History::reset(const Allocation& allocation) {
  allocation_ = &allocation;
  is_filed_ = false;
  loops_.clear();
  latest_.clear();
  for (std::vector<List>& lists : lists_) lists.clear();
  pages_ = {INT64_MAX, 0};
  records_.resize(1);
  spare_ = 0;
}

bool History::begin_loop(const Instruction& instruction, uint32_t published) {
  if (int64_t(loops_.size()) > kFewLoops + allocation_->bytes / kBytesForALoop) return false;
  const Access& access = *instruction.global;
  const Stamp now = stamp_of(instruction);
  if (access.list == nullptr && access.count > 1) {
    loops_.push_back({now, published, access.count, access.hull.begin, access.row_bytes, access.pitch});
  } else {
    access.for_each_range([&](Range range) { loops_.push_back({now, published, 1, range.begin, range.size(), 0}); });
  }
  state_at(latest_, instruction.origin) = loops_.size();
  return true;
}

void History::file_reads() {
  is_filed_ = true;
  for (const Loop& loop : loops_) {
    // Of reads that stay in one place, only the last matters.
    for (uint32_t turn = loop.step == 0 ? loop.count - 1 : 0; turn < loop.count; ++turn) {
      Stamp stamp = loop.first;
      stamp.time += turn * loop.time_step;
      for (int64_t row = 0, begin = loop.begin + turn * loop.step; row < loop.rows; ++row, begin += loop.pitch) {
        for_each_page({begin, begin + loop.row_bytes},
                      [&](int64_t page, Span span) { remember(Use::Read, page, span, stamp, loop.published); });
      }
    }
  }
  loops_.clear();
}

void History::add_record(Use use, int64_t page, Span span, Stamp now) {
  std::vector<List>& lists = lists_[static_cast<int>(use)];
  if (lists.empty()) lists.resize(allocation_->bytes / kPageBytes + 2);
  List& list = lists[page];
  list.hull.include(span);
  list.has_scalar |= now.pipe == PIPE_S;
  list.is_mixed |= now.pipe != PIPE_S || (list.head != 0 && records_[list.head].stamp.core != now.core);
  pages_ = {std::min(pages_.begin, page), std::max(pages_.end, page + 1)};
  if (spare_ == 0) {
    records_.push_back({now, span, list.head});
    list.head = records_.size() - 1;
  } else {
    const uint32_t index = std::exchange(spare_, records_[spare_].next);
    records_[index] = {now, span, std::exchange(list.head, index)};
  }
  if (++list.length >= kFirstCompaction << list.compactions) compact(list);
}

// Of a pipe's accesses to the same bytes only the latest matters.
void History::compact(List& list) {
  const auto key = [&](uint32_t index) {
    const Record& record = records_[index];
    return std::tuple(record.span.begin, record.span.end, record.stamp.core, record.stamp.pipe);
  };
  std::vector<uint32_t> sorted;
  for (uint32_t at = list.head; at != 0; at = records_[at].next) sorted.push_back(at);
  std::sort(sorted.begin(), sorted.end(), [&](uint32_t a, uint32_t b) {
    return key(a) != key(b) ? key(a) < key(b) : records_[a].stamp.time < records_[b].stamp.time;
  });
  for (size_t i = 1; i < sorted.size(); ++i) {
    if (key(sorted[i - 1]) == key(sorted[i])) records_[sorted[i - 1]].span = {};
  }
  sweep(list, [](const Record& record) { return record.span.end == 0; });
  if (2 * list.length >= kFirstCompaction << list.compactions) ++list.compactions;
}

bool History::has_stored(uint32_t core, int64_t address) {
  const List* stores = list(Use::Write, address / kPageBytes);
  const int64_t offset = address % kPageBytes;
  for (uint32_t at = stores != nullptr ? stores->head : 0; at != 0; at = records_[at].next) {
    if (records_[at].stamp.core == core && records_[at].span.begin <= offset && offset < records_[at].span.end)
      return true;
  }
  return false;
}

bool History::has_stores() const { return !lists_[static_cast<int>(Use::Write)].empty(); }

// Atomic stores are left out, since no thread makes one.
bool History::is_apart_from(History& other) {
  if (!has_stores() && !other.has_stores()) return true;
  file_reads();
  other.file_reads();
  const Range shared = pages_.clipped_to(other.pages_);
  for (int64_t page = shared.begin; page < shared.end; ++page) {
    if (stores_meet(other, page) || other.stores_meet(*this, page)) return false;
  }
  return true;
}

bool History::stores_meet(History& other, int64_t page) {
  const List* stores = list(Use::Write, page);
  if (stores == nullptr || stores->head == 0) return false;
  const auto bytes_of = [](Span span) { return Range{span.begin, span.end}; };
  for (const Use use : {Use::Write, Use::Read}) {
    const List* theirs = other.list(use, page);
    if (theirs == nullptr || !theirs->hull.overlaps(stores->hull.whole_lines())) continue;
    // A scalar store collides with any store to its line.
    const bool by_line = use == Use::Write && stores->has_scalar;
    page_bits_.set_all(kPageBytes, false);
    for (uint32_t at = stores->head; at != 0; at = records_[at].next) {
      const Record& store = records_[at];
      page_bits_.assign(bytes_of(by_line && store.stamp.pipe == PIPE_S ? store.span.whole_lines() : store.span), true);
    }
    for (uint32_t at = theirs->head; at != 0; at = other.records_[at].next) {
      if (page_bits_.any(bytes_of(other.records_[at].span))) return true;
    }
  }
  return false;
}

}  // namespace ascendc_sim
