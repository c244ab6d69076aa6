// Estimates a launch's time: it records each core, and then plays them together.
#pragma once

#include "machine/observers.h"
#include "timing/replay.h"

namespace ascendc_sim {

class CostModel final : public LaunchListener, public Clock {
 public:
  void core_began(const Core& core) override;
  void core_ended(const Core& core) override;
  void buffer_made(const Core& core, const Buffer& buffer) override;
  void publish(const Core& core, const Meeting& meeting) override;
  void acquire(const Core& core, const Meeting& meeting) override;

  void instruction(const Core& core, const Instruction& instruction) override {
    Recorder& recorder = *recorders_[core.slot];
    recorder.add(instruction);
    if (recorder.steps_kept() > most_steps_) play_early();
  }

  void signal(const Core& core, const Handoff& handoff) override { add(core, Op::Signal, handoff); }
  void wait(const Core& core, const Handoff& handoff) override { add(core, Op::Wait, handoff); }
  void barrier(const Core& core, pipe_t pipe, Site site) override {
    recorders_[core.slot]->add(TimedStep(Op::Barrier, pipe).called("PipeBarrier", site));
  }
  void scalar_work(const Core& core, float cycles) override {
    recorders_[core.slot]->add(TimedStep(Op::Think).taking(cycles));
  }

  int64_t read_ticks(const Core& core) override;
  double last_launch_us() const override { return last_launch_us_; }

 private:
  using Op = TimedStep::Op;

  void launch_began(const Launch& launch) override;
  void launch_ended(const Launch& launch) override;
  void append(LaunchListener& in_the_next_part, const Renumbering&) override;
  void account(const Launch&, Json& json) override { replay_.account(json); }
  void describe(const Launch&, Json& json) override { replay_.describe(json); }

  [[gnu::always_inline]] void add(const Core& core, Op op, const Handoff& handoff) {
    static_assert(Handoff::kCount <= 1 << TimedStep::kSyncIdBits);
    const TimedStep step(op, handoff.from, handoff.id, handoff.to, handoff.streams);
    recorders_[core.slot]->add(step.called(handoff.call, handoff.site, handoff.queue));
  }
  void play_early();

  Replay replay_;
  std::vector<std::unique_ptr<Recorder>> recorders_;  // by slot
  std::vector<Recorder*> live_;
  std::vector<Recording::Attendance> channels_;  // the meeting that each holds
  uint32_t meetings_ = 0;
  size_t most_steps_ = 0;  // on the tape of one core
  int64_t room_ = 0;       // for the tapes of a part, which are all kept until it ends
  double last_launch_us_ = 0, earlier_launches_us_ = 0;
};

}  // namespace ascendc_sim
