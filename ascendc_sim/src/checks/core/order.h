// Happens-before order on one core, as vector clocks: what each pipe knows the others to have finished.
#pragma once

#include "machine/events.h"

namespace ascendc_sim {

struct Clocks {
  using Times = uint32_t __attribute__((vector_size(kPipes * sizeof(uint32_t)), aligned(4)));

  uint32_t operator[](pipe_t pipe) const { return time[pipe]; }
  void join(const Clocks& other) { time = time > other.time ? time : other.time; }

  Times time = {};
};

class Order final : public Listener {
 public:
  // Whether what `earlier` was given at `time` must be finished before the next instruction on `pipe` can start.
  bool finished(pipe_t earlier, uint32_t time, pipe_t pipe) const {
    if (earlier == PIPE_S) return true;
    // The compiler orders vector after vector, and the scalar unit after everything.
    if ((pipe == PIPE_S || (earlier == PIPE_V && pipe == PIPE_V)) && auto_sync_) return true;
    return known_[pipe][earlier] >= time;
  }

  // Without auto-sync, what the scalar unit has stored on the chip needs a wait like any other result.
  bool sees_scalar_store(uint32_t time, pipe_t pipe) const {
    return pipe == PIPE_S || known_[pipe][kScalarStores] >= time;
  }

  // A flag from `earlier` that `pipe` has waited for since `time`, but that was set before it.
  const Site* flag_set_before(pipe_t earlier, uint32_t time, pipe_t pipe) const {
    const Passage& latest = passages_[earlier][pipe];
    return latest.set_time < time && time <= latest.wait_time ? &latest.set_at : nullptr;
  }

  // What is finished when the next instruction on `pipe` starts, and when all that it has been given has ended.
  Clocks before_next_of(const Core& core, pipe_t pipe) const;
  Clocks after_all_of(const Core& core, pipe_t pipe) const;
  void learn(pipe_t pipe, const Clocks& clocks);

  void core_began(const Core& core) override {
    known_ = {};
    if (std::exchange(has_passages_, false)) passages_ = {};
    auto_sync_ = core.auto_sync;
  }
  void signal(const Core& core, const Handoff& handoff) override;
  void wait(const Core& core, const Handoff& handoff) override;
  void barrier(const Core& core, pipe_t pipe, Site) override;

 private:
  static constexpr pipe_t kScalarStores = PIPE_ALL;  // the lane that no pipe has

  struct Passage {
    Site set_at;
    uint32_t set_time;
    uint32_t wait_time;
  };

  bool auto_sync_ = true;
  bool has_passages_ = false;
  std::array<Passage, kFlags> sets_;
  std::array<std::array<Passage, kPipes>, kPipes> passages_ = {};  // the latest flag between two pipes
  std::array<Clocks, kPipes> known_;
  std::array<Clocks, Handoff::kCount> handoffs_;
};

inline Clocks Order::before_next_of(const Core& core, pipe_t pipe) const {
  Clocks clocks = known_[pipe];
  clocks.time[PIPE_S] = core.clock;
  return clocks;
}

inline Clocks Order::after_all_of(const Core& core, pipe_t pipe) const {
  // Whole-vector operations: storing one lane and loading all of them would stall.
  constexpr Clocks::Times kLanes = {0, 1, 2, 3, 4, 5, 6, 7};
  Clocks clocks = known_[pipe];
  clocks.time = kLanes == static_cast<uint32_t>(pipe) ? Clocks::Times{} + core.last_issued[pipe] : clocks.time;
  const uint32_t also = pipe == PIPE_S ? kScalarStores : PIPE_S;
  clocks.time = ((kLanes == 0) | (kLanes == also)) ? Clocks::Times{} + core.clock : clocks.time;
  return clocks;
}

inline void Order::learn(pipe_t pipe, const Clocks& clocks) {
  if (pipe != PIPE_S) return known_[pipe].join(clocks);
  // The scalar unit issues every instruction, so all pipes wait while it does.
  for (Clocks& known : known_) known.join(clocks);
}

inline void Order::signal(const Core& core, const Handoff& handoff) {
  handoffs_[handoff.id] = after_all_of(core, handoff.from);
  if (handoff.id < kFlags) sets_[handoff.id] = {handoff.site, core.clock, 0};
}

inline void Order::wait(const Core& core, const Handoff& handoff) {
  learn(handoff.to, handoffs_[handoff.id]);
  if (handoff.id >= kFlags) return;
  (passages_[handoff.from][handoff.to] = sets_[handoff.id]).wait_time = core.clock;
  has_passages_ = true;
}

inline void Order::barrier(const Core& core, pipe_t pipe, Site) {
  if (pipe != PIPE_ALL) return learn(pipe, after_all_of(core, pipe));
  for (uint8_t each = PIPE_S; each < PIPE_ALL; ++each) learn(PIPE_S, after_all_of(core, pipe_t{each}));
}

}  // namespace ascendc_sim
