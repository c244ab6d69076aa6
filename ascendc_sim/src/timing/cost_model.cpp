#include "timing/cost_model.h"

#include "machine/attempt.h"
#include "machine/machine.h"
#include "timing/launch_costs.h"

namespace ascendc_sim {
namespace {

// With a quarter of the arrays' size on top. Only long work that never repeats itself fills it.
constexpr int64_t kRoomForTapes = 128 << 20;
constexpr uint32_t kMostNamedQueues = 256;

int64_t cores_at_once(const Launch& launch) { return launch.blocks_at_once() * launch.cores_per_block(); }

}  // namespace

void CostModel::launch_began(const Launch& launch) {
  replay_.reset(launch);
  channels_.clear();
  meetings_ = 0;
  const int64_t room = kRoomForTapes + launch.operand_bytes() / 4;
  most_steps_ = room / cores_at_once(launch) / sizeof(TimedStep);
  room_ = room * launch.own_blocks().size() / launch.blocks;
}

void CostModel::core_began(const Core& core) {
  std::unique_ptr<Recorder>& recorder = state_of(recorders_, core);
  if (recorder == nullptr) recorder = std::make_unique<Recorder>();
  auto recording = std::make_unique<Recording>(Recording{core.id, core.index});
  const int64_t lanes = cores_at_once(*core.launch);
  recorder->begin(*recording, core.chip.cost, core.id < lanes ? core.launch->machine.settings.trace_events / lanes : 0);
  replay_.add(std::move(recording));
  live_.push_back(recorder.get());
}

void CostModel::core_ended(const Core& core) {
  Recorder& recorder = *recorders_[core.slot];
  live_.erase(std::find(live_.begin(), live_.end(), &recorder));
  room_ -= recorder.flush();
  recorder.recording().is_complete = true;
  recorder.recording().has_worked |= core.clock > 0;
  if (core.launch->attempt == nullptr) return replay_.play();
  if (room_ < 0) gives_up_part();
}

void CostModel::buffer_made(const Core& core, const Buffer& buffer) {
  if (buffer.owner == Buffer::Owner::Queue && buffer.copy == 0 && buffer.queue < kMostNamedQueues)
    state_at(recorders_[core.slot]->recording().queues, buffer.queue) = buffer;
}

void CostModel::publish(const Core& core, const Meeting& meeting) {
  Recording::Attendance& held = state_at(channels_, meeting.channel);
  if (meeting.opens) held = {meetings_++, 0};
  ++held.published;
  recorders_[core.slot]->recording().meetings.push_back(held);
  recorders_[core.slot]->add(TimedStep(Op::Publish, meeting.pipe, meeting.flag + 1).called(meeting.call, meeting.site));
}

void CostModel::acquire(const Core& core, const Meeting& meeting) {
  recorders_[core.slot]->recording().meetings.push_back(channels_[meeting.channel]);
  recorders_[core.slot]->add(TimedStep(Op::Acquire, meeting.pipe).called(meeting.call, meeting.site));
}

void CostModel::play_early() {
  if (gives_up_part()) return;
  for (Recorder* recorder : live_) {
    if (recorder->has_news()) recorder->flush();
  }
  replay_.play_early();
}

int64_t CostModel::read_ticks(const Core& core) {
  scalar_work(core, core.chip.cost.issue);
  recorders_[core.slot]->recording().has_worked = true;
  play_early();
  const double microseconds = earlier_launches_us_ + replay_.scalar_time_of(core.id) / core.chip.megahertz;
  return microseconds * core.chip.cost.system_ticks_per_us;
}

void CostModel::append(LaunchListener& in_the_next_part, const Renumbering&) {
  auto& next = static_cast<CostModel&>(in_the_next_part);
  for (std::unique_ptr<Recording>& recording : next.replay_.take_recordings()) {
    recording->first_meeting = meetings_;
    replay_.add(std::move(recording));
  }
  meetings_ += next.meetings_;
}

void CostModel::launch_ended(const Launch& launch) {
  const Chip& chip = launch.machine.chip;
  replay_.play();
  last_launch_us_ = costs_of(launch).task_us + replay_.end() / chip.megahertz;
  if (!launch.must_repeat) earlier_launches_us_ += last_launch_us_;
}

}  // namespace ascendc_sim
