// One bit for each byte of a memory.
#pragma once

#include <cstring>
#include <vector>

#include "base/range_set.h"

namespace ascendc_sim {

class ByteBits {
 public:
  bool empty() const { return words_.empty(); }
  uint64_t* words() { return words_.data(); }
  void clear() { words_.clear(); }
  void set_all(int64_t bytes, bool value) { words_.assign(bytes / 64 + 1, value ? kAll : 0); }

  bool any(Range range) const {
    if (range.size() <= 0) return false;
    const Words at(range);
    uint64_t found = (words_[at.first] & at.head) | (words_[at.last] & at.tail);
    Four four = {};
    int64_t word = at.first + 1;
    for (; word + 4 <= at.last; word += 4) four |= *reinterpret_cast<const Four*>(&words_[word]);
    for (; word < at.last; ++word) found |= words_[word];
    return (found | four[0] | four[1] | four[2] | four[3]) != 0;
  }

  void assign(Range range, bool value) {
    if (range.size() <= 0) return;
    const Words at(range);
    const uint64_t bits = value ? kAll : 0;
    words_[at.first] = (words_[at.first] & ~at.head) | (bits & at.head);
    words_[at.last] = (words_[at.last] & ~at.tail) | (bits & at.tail);
    if (at.last > at.first + 1) std::memset(&words_[at.first + 1], value ? 0xFF : 0, (at.last - at.first - 1) * 8);
  }

  // Visits each longest stretch of set bits.
  template <typename Visit>
  void for_each_set(Range range, Visit visit) const {
    for (int64_t begin = next(range.begin, range.end, 0); begin < range.end;) {
      const int64_t end = next(begin, range.end, kAll);
      visit(Range{begin, end});
      begin = next(end, range.end, 0);
    }
  }

 private:
  static constexpr uint64_t kAll = ~uint64_t{0};
  typedef uint64_t Four __attribute__((vector_size(32), aligned(8), may_alias));

  struct Words {
    explicit Words(Range range)
        : first(range.begin >> 6),
          last((range.end - 1) >> 6),
          head(kAll << (range.begin & 63)),
          tail(kAll >> (-range.end & 63)) {
      if (first == last) head = tail = head & tail;
    }
    int64_t first, last;
    uint64_t head, tail;
  };

  // The first byte from `at` whose bit differs from those of `same`.
  int64_t next(int64_t at, int64_t end, uint64_t same) const {
    for (; at < end; at = (at | 63) + 1) {
      const uint64_t differing = (words_[at >> 6] ^ same) >> (at & 63);
      if (differing != 0) return std::min(end, at + __builtin_ctzll(differing));
    }
    return end;
  }

  std::vector<uint64_t> words_;
};

}  // namespace ascendc_sim
