// Conflicting accesses of two threads that nothing orders.
#pragma once

#include "simt/requests.h"

namespace ascendc_sim::simt {

class Races {
 public:
  void begin(Core& core, Grid& grid, BlockOrder& order, dim3 threads);
  Shadow& shadow_of_shared_memory() { return shared_; }
  // The scalar unit has begun to order the threads, which this cannot follow.
  void ignore_shared_memory() { ignores_shared_ = true; }

  // For the thread that runs from now on.
  void enter(Thread& thread) {
    thread_ = &thread;
    mark_ = order_->mark_of(thread);
  }

  // Before the access is made, unless it is known to have changed its bytes.
  [[gnu::always_inline]] void check(const Tally& tally, int64_t offset, bool has_changed = false) {
    if (!grid_->checks_races) return;
    // Mostly, an array is only loaded or only stored, each element by one thread.
    const Shadow::Page& page = tally.region->shadow->page_of(offset);
    const int plane = tally.touch == Touch::Load ? Shadow::kLoad : Shadow::kStore;
    if (tally.touch <= Touch::Store && page.in_use == 1 << plane && tally.bytes == 1u << page.shift &&
        (offset & (tally.bytes - 1)) == 0 && !thread_->is_after_fence) {
      Mark& mark = page.planes[plane][(offset & (Shadow::kPageBytes - 1)) >> page.shift];
      if (!mark.is_of_another_thread_than(mark_)) return void(mark = mark_.at(tally.origin));
    }
    check_fully(tally, offset, has_changed);
  }

  // Before another thread runs, or this one synchronises.
  void settle() {
    if (!rewrites_.empty() || peek_ || racing_load_) give_verdicts();
  }
  // The running thread means to share this address.
  void excuse(int64_t address);

  void require_room(Site site, uint32_t origin);

 private:
  struct Conflict {
    const Tally* tally;
    int64_t offset;
    Mark other;
    bool other_wrote;

    int64_t address() const { return tally->region->base + offset; }
  };

  // A store over an unordered store. It is harmless if it changes nothing.
  struct Rewrite {
    Conflict conflict;
    std::vector<uint8_t> before;
    bool is_volatile;
  };

  struct Element;

  void check_fully(const Tally& tally, int64_t offset, bool has_changed);
  void check_load(const Element& element);
  void check_store(const Element& element, bool has_changed);
  void check_atomic(const Element& element);
  void remember(const Element& element, int plane);
  Mark unordered_among(const Element& element, int plane);
  bool is_unordered(Mark earlier, const Tally& tally);
  bool is_before_a_meeting(Mark earlier) const;
  void give_verdicts();
  void report(const char* code, const Conflict& conflict);
  void report_race(const Conflict& conflict);

  Core* core_ = nullptr;
  Grid* grid_ = nullptr;
  BlockOrder* order_ = nullptr;
  dim3 threads_;
  Thread* thread_ = nullptr;
  Mark mark_;
  MarkArena arena_;
  Shadow shared_;
  bool ignores_shared_ = false;
  std::vector<Rewrite> rewrites_;
  // A plain load of what others change on purpose. The first load of a compare-and-swap loop is one, and is right.
  std::optional<Conflict> peek_;
  // A store to the same element may follow, and make it an update.
  std::optional<Conflict> racing_load_;
};

}  // namespace ascendc_sim::simt
