// The accesses to one allocation that a later one could still race with. They are kept by page, with the hull of each
// list, so that a kernel that streams scans nothing.
#pragma once

#include "checks/byte_bits.h"
#include "checks/races.h"
#include "machine/events.h"

namespace ascendc_sim {

// Bytes of a page.
struct Span {
  uint16_t begin = UINT16_MAX;
  uint16_t end = 0;

  bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
  void include(Span other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
  Span whole_lines() const {
    return {static_cast<uint16_t>(begin / kCacheLineBytes * kCacheLineBytes),
            static_cast<uint16_t>(round_up(end, kCacheLineBytes))};
  }
};

class History {
 public:
  static constexpr int64_t kPageBytes = 4096;

  struct Record {
    Stamp stamp;
    Span span;
    uint32_t next;
  };

  // Of one page and one use, newest first.
  struct List {
    uint32_t head = 0;
    Span hull;
    uint32_t length = 0;
    uint8_t compactions = 0;
    bool has_scalar = false;
    bool is_mixed = false;  // it has held more than one core's scalar accesses, or another pipe's
  };

  // Keeps its memory for another allocation.
  void reset(const Allocation& allocation);
  const Allocation* allocation() const { return allocation_; }

  // Reads race with nothing until there is a store, and most inputs never have one. So they are only noted, a whole
  // loop at a time. False once that has ended. `published` is when the core last told another of its progress.
  bool note_read(const Instruction& instruction, uint32_t published) {
    if (is_filed_) return false;
    const Access& access = *instruction.global;
    if (instruction.origin < latest_.size() && latest_[instruction.origin] != 0) {
      Loop& loop = loops_[latest_[instruction.origin] - 1];
      if (loop.is_continued_by(instruction, access, published)) return ++loop.count;
    }
    return begin_loop(instruction, published);
  }

  // Puts the noted reads in their pages' lists.
  void file_reads();
  bool is_filed() const { return is_filed_; }

  template <typename Visit>
  static void for_each_page(Range range, Visit visit) {
    while (range.size() > 0) {
      const uint64_t page = uint64_t(range.begin) / kPageBytes, base = page * kPageBytes;
      const auto end = static_cast<uint16_t>(std::min<int64_t>(range.end - base, kPageBytes));
      visit(page, Span{static_cast<uint16_t>(range.begin - base), end});
      range.begin = base + end;
    }
  }

  // Null if there has been no such use.
  List* list(Use use, int64_t page) {
    std::vector<List>& lists = lists_[static_cast<int>(use)];
    return lists.empty() ? nullptr : &lists[page];
  }

  // Such accesses are in program order, and so cannot race.
  bool has_only_scalars_of(const List& list, uint32_t core) const {
    return !list.is_mixed && records_[list.head].stamp.core == core;
  }

  void remember(Use use, int64_t page, Span span, const Stamp& now, uint32_t published) {
    List* known = list(use, page);
    if (now.pipe == PIPE_S && known != nullptr && known->head != 0) {
      // A scalar loop becomes one record, as long as no other core could tell its steps apart.
      Record& last = records_[known->head];
      if (last.stamp.core == now.core && last.stamp.origin == now.origin && span.begin <= last.span.end &&
          last.span.begin <= span.end && last.stamp.time > published) {
        known->hull.include(span);
        last.span.include(span);
        last.stamp.time = now.time;
        return;
      }
    }
    add_record(use, page, span, now);
  }

  // Unlinks the records for which `drop` is true.
  template <typename Drop>
  void sweep(List& list, Drop drop) {
    list.hull = {};
    for (uint32_t* link = &list.head; *link != 0;) {
      Record& record = records_[*link];
      if (drop(record)) {
        const uint32_t next = std::exchange(record.next, spare_);
        spare_ = std::exchange(*link, next);
        --list.length;
      } else {
        list.hull.include(record.span);
        link = &record.next;
      }
    }
  }

  bool has_stored(uint32_t core, int64_t address);

  // Of two threads' histories: neither has stored where the other has been.
  bool is_apart_from(History& other);

 private:
  // Reads of one shape from one call, with a constant step in time and in address.
  struct Loop {
    Stamp first;
    uint32_t published, rows;
    int64_t begin, row_bytes, pitch;
    uint32_t count = 1, time_step = 0;
    int64_t step = 0;

    bool is_continued_by(const Instruction& next, const Access& access, uint32_t now_published) {
      if (first.core != next.core.id || first.pipe != next.pipe || published != now_published || rows != access.count ||
          access.list != nullptr ||
          (rows == 1 ? row_bytes != access.hull.size() : row_bytes != access.row_bytes || pitch != access.pitch)) {
        return false;
      }
      if (count == 1) time_step = next.time - first.time, step = access.hull.begin - begin;
      return next.time == first.time + count * time_step && access.hull.begin == begin + count * step;
    }
  };

  bool begin_loop(const Instruction& instruction, uint32_t published);
  void add_record(Use use, int64_t page, Span span, Stamp now);
  void compact(List& list);
  bool has_stores() const;
  bool stores_meet(History& other, int64_t page);

  const Allocation* allocation_ = nullptr;
  bool is_filed_ = false;
  std::vector<Loop> loops_;
  std::vector<uint32_t> latest_;            // by origin: its last loop, plus one
  std::array<std::vector<List>, 3> lists_;  // by use and page
  Range pages_ = {};                        // that have a list
  std::vector<Record> records_;             // 0 ends a list
  uint32_t spare_ = 0;
  ByteBits page_bits_;
};

}  // namespace ascendc_sim
