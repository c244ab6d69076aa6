#include "checks/cross_core/meeting_order.h"

namespace ascendc_sim {

void MeetingOrder::attach(const Core& core, Order& own) {
  State& state = state_of(cores_, core);
  state.own = &own;
  state.others.clear();
  state.published = 0;
}

void MeetingOrder::join(std::vector<Clocks>& into, const std::vector<Clocks>& from) {
  if (into.size() < from.size()) into.resize(from.size());
  for (size_t id = 0; id < from.size(); ++id) into[id].join(from[id]);
}

void MeetingOrder::publish(const Core& core, const Meeting& meeting) {
  if (channels_.size() <= meeting.channel) channels_.resize(meeting.channel + 1);
  std::vector<Clocks>& channel = channels_[meeting.channel];
  if (meeting.opens) channel.clear();
  join(channel, cores_[core.slot].others);
  if (channel.size() <= core.id) channel.resize(core.id + 1);
  channel[core.id].join(cores_[core.slot].own->after_all_of(core, meeting.pipe));
  cores_[core.slot].published = core.clock;
  if (meeting.flag >= 0) flags_[core.id].push_back({core.clock, meeting.flag, meeting.pipe, meeting.site});
}

void MeetingOrder::launch_began(const Launch&) {
  flags_.clear();
  stores_.clear();
}

const MeetingOrder::Flag* MeetingOrder::flag_after(const Stamp& earlier, const Core& core) const {
  const std::vector<Clocks>& known = cores_[core.slot].others;
  const auto flags = flags_.find(earlier.core);
  if (flags == flags_.end() || earlier.core >= known.size()) return nullptr;
  const auto first = std::partition_point(flags->second.begin(), flags->second.end(),
                                          [&](const Flag& each) { return each.time < earlier.time; });
  const bool was_awaited = first != flags->second.end() && first->time <= known[earlier.core][PIPE_S];
  return was_awaited && first->pipe != earlier.pipe ? &*first : nullptr;
}

void MeetingOrder::note_store(const Instruction& store) {
  const Core& core = store.core;
  State& state = cores_[core.slot];
  std::vector<Clocks>& finished = stores_[{core.id, store.time}] = state.others;
  if (finished.size() <= core.id) finished.resize(core.id + 1);
  finished[core.id].join(state.own->before_next_of(core, store.pipe));
  state.published = core.clock;
}

void MeetingOrder::learn_from_store(const Core& core, const Stamp& store) {
  const auto finished = stores_.find({store.core, store.time});
  if (finished != stores_.end()) join(cores_[core.slot].others, finished->second);
}

void MeetingOrder::acquire(const Core& core, const Meeting& meeting) {
  const std::vector<Clocks>& channel = channels_[meeting.channel];
  join(cores_[core.slot].others, channel);
  if (core.id < channel.size()) cores_[core.slot].own->learn(PIPE_S, channel[core.id]);
}

}  // namespace ascendc_sim
