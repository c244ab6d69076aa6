#include "checks/cross_core/meeting_order.h"

namespace ascendc_sim {

void MeetingOrder::attach(const Core& core, Order& own) {
  State& state = state_of(cores_, core);
  state.own = &own;
  state.others.clear();
  state.published = 0;
  state.by_pipe.reset();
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
  if (const auto& by_pipe = cores_[core.slot].by_pipe) join(channel, *by_pipe->known[meeting.pipe]);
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
  if (state.by_pipe) join(finished, *state.by_pipe->known[store.pipe]);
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
  State& state = cores_[core.slot];
  if (core.id < channel.size()) state.own->learn(meeting.pipe, channel[core.id]);
  if (meeting.pipe == PIPE_S) return join(state.others, channel);
  if (!state.by_pipe) state.by_pipe = std::make_shared<ByPipe>();
  state.by_pipe->learn(meeting.pipe, channel);
}

void MeetingOrder::ByPipe::learn(pipe_t pipe, const std::vector<Clocks>& news) {
  auto both = std::make_shared<std::vector<Clocks>>(*known[pipe]);
  join(*both, news);
  known[pipe] = std::move(both);
}

void MeetingOrder::signal(const Core& core, const Handoff& handoff) {
  if (const auto& by_pipe = cores_[core.slot].by_pipe) by_pipe->handoffs[handoff.id] = by_pipe->known[handoff.from];
}

void MeetingOrder::wait(const Core& core, const Handoff& handoff) {
  State& state = cores_[core.slot];
  if (!state.by_pipe || !state.by_pipe->handoffs[handoff.id]) return;
  const std::vector<Clocks>& news = *state.by_pipe->handoffs[handoff.id];
  handoff.to == PIPE_S ? join(state.others, news) : state.by_pipe->learn(handoff.to, news);
}

void MeetingOrder::barrier(const Core& core, pipe_t pipe, Site) {
  State& state = cores_[core.slot];
  if (!state.by_pipe || pipe != PIPE_ALL) return;
  for (const Knowledge& known : state.by_pipe->known) join(state.others, *known);
  state.by_pipe.reset();
}

}  // namespace ascendc_sim
