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
}

void MeetingOrder::acquire(const Core& core, const Meeting& meeting) {
  const std::vector<Clocks>& channel = channels_[meeting.channel];
  join(cores_[core.slot].others, channel);
  if (core.id < channel.size()) cores_[core.slot].own->learn(PIPE_S, channel[core.id]);
}

}  // namespace ascendc_sim
