// For each element of a memory, the accesses of threads that a later one could race with.
#pragma once

#include <memory>

#include "simt/thread.h"

namespace ascendc_sim::simt {

// Who made an access, when and where. 0 is none.
class Mark {
 public:
  enum class Store : uint8_t { Plain, Fenced, Volatile };
  static constexpr uint32_t kOrigins = 1 << 11, kTimes = 1 << 23;

  Mark() = default;
  Mark(uint64_t core, uint64_t thread, uint64_t time) : bits_(core << 47 | thread << 36 | time << 13) {}
  Mark at(uint32_t origin, Store store = Store::Plain) const {
    Mark made;
    made.bits_ = bits_ | origin << 2 | static_cast<uint32_t>(store);
    return made;
  }

  explicit operator bool() const { return bits_ != 0; }
  uint32_t core() const { return bits_ >> 47; }
  uint32_t thread() const { return bits_ >> 36 & 2047; }
  uint32_t time() const { return bits_ >> 13 & (kTimes - 1); }
  uint32_t origin() const { return bits_ >> 2 & (kOrigins - 1); }
  Store store() const { return static_cast<Store>(bits_ & 3); }

  // 0 for the same thread, 1 within a warp, 2 within a block, and 3 between blocks.
  int distance_to(Mark other) const {
    const uint64_t differing = bits_ ^ other.bits_;
    return (differing >> 36 != 0) + (differing >> 41 != 0) + (differing >> 47 != 0);
  }
  bool is_of_another_thread_than(Mark other) const { return bits_ != 0 && (bits_ ^ other.bits_) >> 36 != 0; }

 private:
  uint64_t bits_ = 0;
};

// Hands out cleared marks, and takes them all back at once.
class MarkArena {
 public:
  Mark* take(size_t count) {
    if (used_ % kChunk + count > kChunk) used_ = round_up(used_, kChunk);
    if (used_ / kChunk == chunks_.size()) chunks_.emplace_back(new Mark[kChunk]);
    Mark* marks = chunks_[used_ / kChunk].get() + used_ % kChunk;
    used_ += count;
    std::fill_n(marks, count, Mark());
    return marks;
  }

  void clear() {
    used_ = 0;
    if (chunks_.size() > kKeptChunks) chunks_.resize(kKeptChunks);
  }
  size_t bytes() const { return used_ * sizeof(Mark); }

 private:
  static constexpr size_t kChunk = 1 << 13, kKeptChunks = 1024;

  std::vector<std::unique_ptr<Mark[]>> chunks_;
  size_t used_ = 0;
};

class Shadow {
 public:
  static constexpr int kPageShift = 12;
  static constexpr int64_t kPageBytes = 1 << kPageShift;

  // The latest store. Of each other kind, the latest, and the one farthest from it that nothing orders before it.
  enum Plane { kStore, kLoad, kFarLoad, kPoll, kFarPoll, kAtomic, kFarAtomic, kPlanes };

  // Its elements are as large as its smallest access so far, and it has only the planes that it needs.
  struct Page {
    Mark mark(int plane, size_t element) const { return planes[plane] != nullptr ? planes[plane][element] : Mark(); }

    std::array<Mark*, kPlanes> planes = {};
    uint8_t shift = 5;
    uint8_t in_use = 0;  // a bit for each plane
  };

  void reset(int64_t bytes, MarkArena& arena) {
    pages_.assign(bytes / kPageBytes + 1, {});
    arena_ = &arena;
  }

  Page& page_of(int64_t offset) { return pages_[offset >> kPageShift]; }

  Mark* plane_of(Page& page, int plane) {
    if (page.planes[plane] == nullptr) page.planes[plane] = arena_->take(kPageBytes >> page.shift);
    page.in_use |= 1 << plane;
    return page.planes[plane];
  }

  void refine(Page& page, int shift) {
    for (Mark*& plane : page.planes) {
      if (plane == nullptr) continue;
      Mark* finer = arena_->take(kPageBytes >> shift);
      for (int64_t i = 0; i < kPageBytes >> shift; ++i) finer[i] = plane[i >> (page.shift - shift)];
      plane = finer;
    }
    page.shift = shift;
  }

 private:
  std::vector<Page> pages_;
  MarkArena* arena_ = nullptr;
};

}  // namespace ascendc_sim::simt
