// State for the lines of the scalar cache, kept in flat pages so that a scalar loop looks nothing up.
#pragma once

#include <map>

#include "machine/core.h"

namespace ascendc_sim {

template <typename Line>
class LineTable {
 public:
  LineTable() = default;
  LineTable(LineTable&&) = default;

  bool empty() const { return pages_.empty(); }
  void clear() {
    pages_.clear();
    recent_ = {};
  }

  // Of the line that holds this address. One that is not in the table is added.
  Line& operator[](int64_t address) {
    Page* page = find(address / kPageBytes);
    if (page == nullptr) page = &add(address / kPageBytes);
    const int64_t index = address % kPageBytes / kCacheLineBytes;
    if ((page->present >> index & 1) == 0) page->lines[index] = {};
    page->present |= uint64_t{1} << index;
    return page->lines[index];
  }

  // Visits (address, line) for the lines in the table that these addresses touch, and removes those that give true.
  template <typename Visit>
  void sweep(Range addresses, Visit visit) {
    const int64_t first = addresses.begin / kPageBytes;
    if (addresses.end <= (first + 1) * kPageBytes) {
      if (Page* page = find(first)) sweep(*page, first * kPageBytes, addresses, visit);
      return;
    }
    for (auto page = pages_.lower_bound(first); page != pages_.end() && page->first * kPageBytes < addresses.end;) {
      sweep(page->second, page->first * kPageBytes, addresses, visit);
      if (page->second.present == 0) recent_for(page->first) = {};
      page = page->second.present == 0 ? pages_.erase(page) : std::next(page);
    }
  }

 private:
  static constexpr int64_t kLines = 64, kPageBytes = kLines * kCacheLineBytes;

  struct Page {
    uint64_t present = 0;  // a bit for each line
    std::array<Line, kLines> lines;
  };

  struct Recent {
    int64_t number = -1;
    Page* page = nullptr;  // null if there is none
  };

  Recent& recent_for(int64_t number) { return recent_[number * 0x9E3779B97F4A7C15 >> 58]; }

  Page* find(int64_t number) {
    Recent& recent = recent_for(number);
    if (recent.number != number) look_up(number);
    return recent.page;
  }

  [[gnu::noinline]] void look_up(int64_t number) {
    const auto found = pages_.find(number);
    recent_for(number) = {number, found != pages_.end() ? &found->second : nullptr};
  }

  [[gnu::noinline]] Page& add(int64_t number) { return *(recent_for(number) = {number, &pages_[number]}).page; }

  template <typename Visit>
  static void sweep(Page& page, int64_t base, Range addresses, Visit& visit) {
    const Range part = addresses.clipped_to({base, base + kPageBytes});
    const uint64_t first = uint64_t(part.begin - base) / kCacheLineBytes;
    const uint64_t last = uint64_t(part.end - 1 - base) / kCacheLineBytes;
    for (uint64_t bits = page.present >> first << first & ~uint64_t{0} >> (63 - last); bits != 0; bits &= bits - 1) {
      const int index = __builtin_ctzll(bits);
      if (visit(base + index * kCacheLineBytes, page.lines[index])) page.present &= ~(uint64_t{1} << index);
    }
  }

  std::map<int64_t, Page> pages_;
  std::array<Recent, 64> recent_;
};

}  // namespace ascendc_sim
