// Happens-before order between threads. Barriers and warp functions give times to compare. A fence gives a release,
// which other threads acquire through atomic operations and polls.
#pragma once

#include <queue>
#include <unordered_map>
#include <unordered_set>

#include "simt/shadow.h"

namespace ascendc_sim::simt {

// The releases of a launch. Each refers to what its threads knew, and that graph is searched only for a conflict.
class Releases {
 public:
  // What some lanes of a warp had done at a fence.
  struct Fence {
    uint32_t core, warp, lanes;
    uint32_t time;
    uint32_t time_of_warp, time_of_block;  // before which all of those had met
    bool is_global;
  };

  Knowledge add(const Fence& fence, Knowledge earlier);
  Knowledge joined(Knowledge first, Knowledge second);
  size_t size() const { return nodes_.size(); }

  // What a thread that reads an address learns.
  Knowledge at(int64_t address) const {
    if (by_address_.empty()) return 0;
    const auto found = by_address_.find(address);
    return found == by_address_.end() ? 0 : found->second;
  }
  void publish(int64_t address, Knowledge released, bool keeps_earlier);

  // Whether a thread of this core that knows these two has seen the access.
  bool cover(Mark access, uint32_t core, Knowledge own, Knowledge of_block);

 private:
  struct Node {
    Fence fence;  // without lanes, it only joins
    Knowledge first, second;
  };

  // It goes on where it stopped, since the threads of a block ask one after another.
  struct Search {
    std::tuple<uint32_t, Knowledge, Knowledge> asker;
    std::priority_queue<uint64_t> waiting;  // a node, doubled, plus 1 behind a global fence
    uint64_t latest = 0;
    std::unordered_multimap<uint32_t, Knowledge> by_core;
  };

  std::vector<Node> nodes_ = {Node{}};
  std::unordered_map<int64_t, Knowledge> by_address_;
  Search search_;
};

// Within one block.
class BlockOrder {
 public:
  // `time` is later than any of an earlier call on this core.
  void begin(uint32_t core, size_t warps, uint32_t time, Releases& releases);
  uint32_t latest_time() const;

  Mark mark_of(const Thread& thread) const { return {core_, thread.number, warps_[thread.number / kLanes].now}; }
  bool has_run_out() const { return has_run_out_; }

  // By barriers and warp functions alone.
  bool has_met(Mark earlier, const Thread& thread) const {
    if (earlier.core() != core_) return false;
    return earlier.time() < barrier_time_ || earlier.thread() == thread.number || has_met_in_warp(earlier, thread);
  }
  bool has_acquired(Mark earlier, const Thread& thread) const {
    return (thread.known | known_) != 0 && releases_->cover(earlier, core_, thread.known, known_);
  }

  // `first` is the warp's lane 0.
  void meet(Thread* first, uint32_t lanes, bool is_whole_warp);
  void fence(Thread* first, uint32_t lanes, bool is_global);
  void barrier(Thread* first, size_t threads);

  void acquire(Thread& thread, int64_t address) {
    if (const Knowledge there = releases_->at(address)) thread.known = releases_->joined(thread.known, there);
  }
  void release(Thread& thread, int64_t address, bool keeps_earlier) {
    if ((thread.released | released_) != 0)
      releases_->publish(address, releases_->joined(thread.released, released_), keeps_earlier);
  }

 private:
  struct Times {
    uint32_t now, all_met;
    uint32_t latest_lanes = 0, latest_time = 0;  // of a meeting of only some lanes
    std::vector<uint32_t> by_pair = {};          // the earlier ones
  };

  bool has_met_in_warp(Mark earlier, const Thread& thread) const;
  uint32_t after(uint32_t time);

  uint32_t core_ = 0;
  uint32_t barrier_time_ = 0;
  bool has_run_out_ = false;            // of times
  Knowledge known_ = 0, released_ = 0;  // by any thread, before the latest barrier
  std::vector<Times> warps_;
  Releases* releases_ = nullptr;
};

}  // namespace ascendc_sim::simt
