#include "simt/order.h"

namespace ascendc_sim::simt {
namespace {

bool is_before(Mark access, const Releases::Fence& fence) {
  if (access.time() < fence.time_of_block) return true;
  if (access.thread() / kLanes != fence.warp) return false;
  return access.time() < ((fence.lanes >> access.thread() % kLanes & 1) != 0 ? fence.time : fence.time_of_warp);
}

// Neighbours mostly know the same.
Knowledge joined_over(Releases& releases, Thread* first, size_t count, Knowledge Thread::* part, Knowledge all) {
  Knowledge previous = 0;
  for (Thread* thread = first; thread != first + count; ++thread) {
    const Knowledge own = std::exchange(thread->*part, 0);
    if (own != 0 && own != std::exchange(previous, own)) all = releases.joined(all, own);
  }
  return all;
}

}  // namespace

Knowledge Releases::add(const Fence& fence, Knowledge earlier) {
  nodes_.push_back({fence, earlier, 0});
  return nodes_.size() - 1;
}

// A thread that polls acquires the same again and again.
Knowledge Releases::joined(Knowledge first, Knowledge second) {
  const Knowledge later = std::max(first, second), earlier = std::min(first, second);
  const Node& node = nodes_[later];
  if (earlier == 0 || earlier == later || (node.fence.lanes == 0 && (node.first == earlier || node.second == earlier)))
    return later;
  nodes_.push_back({{}, first, second});
  return nodes_.size() - 1;
}

void Releases::publish(int64_t address, Knowledge released, bool keeps_earlier) {
  Knowledge& there = by_address_[address];
  there = keeps_earlier ? joined(there, released) : released;
}

bool Releases::cover(Mark access, uint32_t core, Knowledge own, Knowledge of_block) {
  if (search_.asker != std::tuple(core, own, of_block)) {
    search_ = {};
    search_.asker = {core, own, of_block};
    for (const uint64_t root : {own, of_block}) search_.waiting.push(2 * root);
  }
  for (auto [found, end] = search_.by_core.equal_range(access.core()); found != end; ++found) {
    if (is_before(access, nodes_[found->second].fence)) return true;
  }
  // The newest first, so that a node's duplicates come together.
  while (!search_.waiting.empty()) {
    const uint64_t next = search_.waiting.top();
    search_.waiting.pop();
    if (next < 2 || next / 2 == std::exchange(search_.latest, next / 2)) continue;
    const Node& node = nodes_[next / 2];
    const bool is_global = next % 2 != 0 || node.fence.is_global, is_fence = node.fence.lanes != 0;
    if (is_fence && !is_global && node.fence.core != core) continue;
    for (const uint64_t earlier : {node.first, node.second}) search_.waiting.push(2 * earlier + is_global);
    if (!is_fence) continue;
    search_.by_core.emplace(node.fence.core, next / 2);
    if (node.fence.core == access.core() && is_before(access, node.fence)) return true;
  }
  return false;
}

void BlockOrder::begin(uint32_t core, size_t warps, uint32_t time, Releases& releases) {
  if (time == 0) known_ = released_ = 0;
  core_ = core;
  has_run_out_ = false;
  barrier_time_ = after(time);
  warps_.assign(warps, {barrier_time_, barrier_time_});
  releases_ = &releases;
}

uint32_t BlockOrder::latest_time() const {
  uint32_t latest = barrier_time_;
  for (const Times& warp : warps_) latest = std::max(latest, warp.now);
  return latest;
}

uint32_t BlockOrder::after(uint32_t time) {
  has_run_out_ |= time + 1 == Mark::kTimes;
  return std::min(time + 1, Mark::kTimes - 1);
}

bool BlockOrder::has_met_in_warp(Mark earlier, const Thread& thread) const {
  if (earlier.thread() / kLanes != thread.number / kLanes) return false;
  const Times& warp = warps_[thread.number / kLanes];
  const uint32_t lane = earlier.thread() % kLanes, pair = thread.bit() | 1u << lane;
  return earlier.time() < warp.all_met || ((warp.latest_lanes & pair) == pair && earlier.time() < warp.latest_time) ||
         (!warp.by_pair.empty() && earlier.time() < warp.by_pair[thread.lane() * kLanes + lane]);
}

void BlockOrder::meet(Thread* first, uint32_t lanes, bool is_whole_warp) {
  if ((lanes & (lanes - 1)) == 0) return;
  Times& warp = warps_[first->number / kLanes];
  warp.now = after(warp.now);
  if (is_whole_warp) {
    warp.all_met = warp.now;
  } else {
    if ((warp.latest_lanes & ~lanes) != 0 && warp.latest_time > warp.all_met) {
      warp.by_pair.resize(kLanes * kLanes);
      for_each_lane(warp.latest_lanes, [&](uint32_t one) {
        for_each_lane(warp.latest_lanes,
                      [&](uint32_t other) { warp.by_pair[one * kLanes + other] = warp.latest_time; });
      });
    }
    warp.latest_lanes = lanes;
    warp.latest_time = warp.now;
  }
  Knowledge known = 0, previous = 0;
  for_each_lane(lanes, [&](uint32_t lane) {
    const Knowledge own = first[lane].known;
    if (own != 0 && own != std::exchange(previous, own)) known = releases_->joined(known, own);
  });
  if (known != 0) for_each_lane(lanes, [&](uint32_t lane) { first[lane].known = known; });
}

// The lanes have met, and so know the same.
void BlockOrder::fence(Thread* first, uint32_t lanes, bool is_global) {
  const uint32_t number = first->number / kLanes;
  Times& warp = warps_[number];
  warp.now = after(warp.now);
  const Thread& one = first[__builtin_ctz(lanes)];
  const Knowledge fenced = releases_->add({core_, number, lanes, warp.now, warp.all_met, barrier_time_, is_global},
                                          releases_->joined(one.known, known_));
  // A global fence says all that the earlier ones of its lanes did.
  const Knowledge released = is_global ? fenced : releases_->joined(fenced, one.released);
  for_each_lane(lanes, [&](uint32_t lane) {
    first[lane].released = released;
    first[lane].is_after_fence = true;
  });
}

void BlockOrder::barrier(Thread* first, size_t threads) {
  barrier_time_ = after(latest_time());
  for (Times& warp : warps_) warp.now = warp.all_met = barrier_time_;
  if (releases_->size() == 1) return;
  known_ = joined_over(*releases_, first, threads, &Thread::known, known_);
  released_ = joined_over(*releases_, first, threads, &Thread::released, released_);
}

}  // namespace ascendc_sim::simt
