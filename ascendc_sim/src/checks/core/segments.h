// What the race check knows of one on-chip memory.
#pragma once

#include "checks/races.h"

namespace ascendc_sim {

// The last write and each pipe's last read, for stretches of 32-byte blocks. A tile that is used the same way
// again and again stays one segment, so its check costs the same at any size.
class Segments {
 public:
  struct Segment {
    uint32_t end;
    uint8_t readers;  // a bit for each pipe
    Stamp write;
    Range written;  // its bytes, which need not fill the blocks
    Stamp reads[kPipes];
  };

  __attribute__((noinline)) void reset(uint32_t blocks) {
    index_.resize(blocks);
    starts_.assign(blocks / 64 + 1, 0);
    pool_.assign(1, Segment{blocks, 0, {}, {}, {}});
    spare_.clear();
    starts_[0] = 1;
    index_[0] = 0;
  }

  bool in_use() const { return !pool_.empty(); }
  void clear() { pool_.clear(); }

  // The segment that is exactly these blocks, if there is one.
  Segment* exactly(uint32_t begin, uint32_t end) {
    if (!starts_at(begin)) return nullptr;
    Segment& segment = pool_[index_[begin]];
    return segment.end == end ? &segment : nullptr;
  }

  // Visits the segments that make up the blocks. With `merge` they become one, for the caller to overwrite.
  template <typename Visit>
  __attribute__((noinline)) Segment& visit(uint32_t begin, uint32_t end, bool merge, Visit visit_one) {
    split_at(begin);
    if (end < index_.size()) split_at(end);
    Segment& first = pool_[index_[begin]];
    visit_one(first);
    for (uint32_t at = first.end; at < end; at = pool_[index_[at]].end) {
      visit_one(pool_[index_[at]]);
      if (!merge) continue;
      starts_[at / 64] &= ~(uint64_t{1} << at % 64);
      spare_.push_back(index_[at]);
    }
    if (merge) first.end = end;
    return first;
  }

 private:
  bool starts_at(uint32_t block) const { return (starts_[block / 64] >> block % 64 & 1) != 0; }

  void split_at(uint32_t block) {
    if (starts_at(block)) return;
    uint32_t word = block / 64;
    uint64_t earlier = starts_[word] & ((uint64_t{1} << block % 64) - 1);
    while (earlier == 0) earlier = starts_[--word];
    const uint32_t whole = index_[word * 64 + 63 - __builtin_clzll(earlier)];
    if (spare_.empty()) {
      spare_.push_back(pool_.size());
      pool_.emplace_back();
    }
    index_[block] = spare_.back();
    spare_.pop_back();
    pool_[index_[block]] = pool_[whole];
    pool_[whole].end = block;
    starts_[block / 64] |= uint64_t{1} << block % 64;
  }

  std::vector<uint64_t> starts_;
  std::vector<uint32_t> index_;  // by block, where a segment starts
  std::vector<Segment> pool_;
  std::vector<uint32_t> spare_;
};

}  // namespace ascendc_sim
