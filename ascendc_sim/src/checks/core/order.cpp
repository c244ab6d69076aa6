#include "checks/core/order.h"

namespace ascendc_sim {

Clocks Order::before_next_of(const Core& core, pipe_t pipe) const {
  Clocks clocks = known_[pipe];
  clocks.time[PIPE_S] = core.clock;
  return clocks;
}

Clocks Order::after_all_of(const Core& core, pipe_t pipe) const {
  // Whole-vector operations: storing one lane and loading all of them would stall.
  constexpr Clocks::Times kLanes = {0, 1, 2, 3, 4, 5, 6, 7};
  Clocks clocks = known_[pipe];
  clocks.time = kLanes == static_cast<uint32_t>(pipe) ? Clocks::Times{} + core.last_issued[pipe] : clocks.time;
  const uint32_t also = pipe == PIPE_S ? kScalarStores : PIPE_S;
  clocks.time = ((kLanes == 0) | (kLanes == also)) ? Clocks::Times{} + core.clock : clocks.time;
  return clocks;
}

void Order::learn(pipe_t pipe, const Clocks& clocks) {
  if (pipe != PIPE_S) return known_[pipe].join(clocks);
  // The scalar unit issues every instruction, so all pipes wait while it does.
  for (Clocks& known : known_) known.join(clocks);
}

void Order::signal(const Core& core, const Handoff& handoff) {
  handoffs_[handoff.id] = after_all_of(core, handoff.from);
  if (handoff.id < kFlags) sets_[handoff.id] = {handoff.site, core.clock, 0};
}

void Order::wait(const Core& core, const Handoff& handoff) {
  learn(handoff.to, handoffs_[handoff.id]);
  if (handoff.id >= kFlags) return;
  (passages_[handoff.from][handoff.to] = sets_[handoff.id]).wait_time = core.clock;
  has_passages_ = true;
}

void Order::barrier(const Core& core, pipe_t pipe, Site) {
  if (pipe != PIPE_ALL) return learn(pipe, after_all_of(core, pipe));
  for (uint8_t each = PIPE_S; each < PIPE_ALL; ++each) learn(PIPE_S, after_all_of(core, pipe_t{each}));
}

}  // namespace ascendc_sim
