#include "checks/order.h"

namespace ascendc_sim {

void Order::core_began(const Core& core) {
  State& state = state_of(cores_, core);
  state.known = {};
  state.others.clear();
  state.published = 0;
}

Order::Clocks Order::after_all_of(const Core& core, pipe_t pipe) const {
  // Whole-vector operations: storing one lane and loading all of them would stall.
  constexpr Clock kLanes = {0, 1, 2, 3, 4, 5, 6, 7};
  Clocks clocks = cores_[core.slot].known[pipe];
  clocks.time = kLanes == static_cast<uint32_t>(pipe) ? Clock{} + core.last_issued[pipe] : clocks.time;
  clocks.time = kLanes == 0 ? Clock{} + core.clock : clocks.time;
  return clocks;
}

void Order::learn(const Core& core, pipe_t pipe, const Clocks& clocks) {
  State& state = cores_[core.slot];
  if (pipe != PIPE_S) return state.known[pipe].join(clocks);
  // The scalar unit issues every instruction, so all pipes wait while it does.
  for (Clocks& known : state.known) known.join(clocks);
}

void Order::signal(const Core& core, const Handoff& handoff) {
  cores_[core.slot].handoffs[handoff.id] = after_all_of(core, handoff.from);
}

void Order::wait(const Core& core, const Handoff& handoff) {
  learn(core, handoff.to, cores_[core.slot].handoffs[handoff.id]);
}

void Order::barrier(const Core& core, pipe_t pipe, Site) {
  if (pipe != PIPE_ALL) return learn(core, pipe, after_all_of(core, pipe));
  for (uint8_t each = PIPE_S; each < PIPE_ALL; ++each) learn(core, PIPE_S, after_all_of(core, pipe_t{each}));
}

void Order::join(std::vector<Clocks>& into, const std::vector<Clocks>& from) {
  if (into.size() < from.size()) into.resize(from.size());
  for (size_t id = 0; id < from.size(); ++id) into[id].join(from[id]);
}

void Order::publish(const Core& core, const Meeting& meeting) {
  if (channels_.size() <= meeting.channel) channels_.resize(meeting.channel + 1);
  std::vector<Clocks>& channel = channels_[meeting.channel];
  if (meeting.opens) channel.clear();
  join(channel, cores_[core.slot].others);
  if (channel.size() <= core.id) channel.resize(core.id + 1);
  channel[core.id].join(after_all_of(core, meeting.pipe));
  cores_[core.slot].published = core.clock;
}

void Order::acquire(const Core& core, const Meeting& meeting) {
  const std::vector<Clocks>& channel = channels_[meeting.channel];
  join(cores_[core.slot].others, channel);
  if (core.id < channel.size()) learn(core, PIPE_S, channel[core.id]);
}

}  // namespace ascendc_sim
