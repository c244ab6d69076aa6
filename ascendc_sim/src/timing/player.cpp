#include "timing/player.h"

namespace ascendc_sim {

using Op = TimedStep::Op;

Player::Player(Stage& stage, std::unique_ptr<Recording> recording, double start)
    : stage_(stage),
      recording_(std::move(recording)),
      lane_(stage.timeline.lane_of(recording_->core)),
      begin_(start),
      time_(start),
      scalar_(start) {
  spend(stage.cost.core_start);
  scalar_work_told_ = scalar_work_;
}

void Player::catch_up_with_sources() {
  for (size_t id = sources_.size(); id < recording_->sources.size(); ++id) {
    const Recording::Source& source = recording_->sources[id];
    sources_.push_back({stage_.timeline.count_origin(stage_.launch->index_of(source.origin)),
                        source.bytes < 0 ? nullptr : stage_.memory.lines_of(source.allocation, source.bytes), 0});
  }
}

bool Player::open_next_tape() {
  if (recording_->tapes.empty()) return false;
  tape_ = std::move(recording_->tapes.front());
  recording_->tapes.pop_front();
  reader_.open(tape_);
  catch_up_with_sources();
  return true;
}

inline double Player::finished(pipe_t pipe) const {
  return pipe == PIPE_S ? scalar_ : std::max(scalar_, std::max(pipes_[pipe].done, pipes_[pipe].held_until));
}

double Player::drained() const {
  double end = scalar_;
  for (const Pipe& pipe : pipes_) end = std::max(end, pipe.done);
  return end;
}

inline void Player::hold(pipe_t which, double until, pipe_t cause) {
  Pipe& pipe = pipes_[which];
  if (until <= (which == PIPE_S ? scalar_ : pipe.held_until)) return;
  pipe.held_by = cause;
  if (which == PIPE_S) {
    scalar_waited_ = until - std::exchange(scalar_, until);
  } else {
    pipe.held_until = until;
  }
}

inline void Player::signal(const TimedStep& step) {
  spend(step.id() >= Handoff::kFirstOfBuffers ? stage_.cost.queue_call : stage_.cost.flag);
  handoffs_[step.id()] = finished(step.pipe());
  if (step.is_special())
    stream_starts_[step.id() - Handoff::kFirstOfUnits] = pipes_[step.pipe()].started + stage_.cost.vector_start;
}

inline void Player::wait(const TimedStep& step) {
  spend(step.id() >= Handoff::kFirstOfBuffers ? stage_.cost.queue_call : stage_.cost.flag);
  if (!step.is_special()) return hold(step.to(), handoffs_[step.id()], step.pipe());
  hold(step.to(), stream_starts_[step.id() - Handoff::kFirstOfUnits], step.pipe());
  pipes_[step.to()].fed_until = std::max(pipes_[step.to()].fed_until, handoffs_[step.id()]);
}

// `busy` is the part of the event that does not overlap the pipe's previous one.
[[gnu::always_inline]] inline void Player::note(const TimedStep& step, Timeline::Event event, double busy) {
  const uint32_t origin = sources_[step.id()].origin;
  stage_.timeline.add_to_origin(origin, busy);
  if (lane_ == nullptr) return;
  lane_->busy[step.pipe()] += busy;
  lane_->total += step.op() == Op::Scalar ? step.count() : 1;
  if (lane_->events.size() == recording_->visits.size()) return;
  event.pipe = step.pipe();
  event.waited_for = pipes_[step.pipe()].held_by;
  event.origin = origin;
  event.visit = recording_->visits[lane_->events.size()];
  event.issuing = scalar_work_ - std::exchange(scalar_work_told_, scalar_work_);
  lane_->events.push_back(event);
}

inline void Player::run_scalar(const TimedStep& step) {
  const double ready = scalar_ - std::exchange(scalar_waited_, 0), start = scalar_;
  scalar_ += step.cycles();
  note(step, {ready, start, scalar_, ready}, step.cycles());
}

[[gnu::always_inline]] inline void Player::run_on_pipe(const TimedStep& step, double ready, double start) {
  Pipe& pipe = pipes_[step.pipe()];
  double latency = 0;
  if (step.op() == Op::Compute) {
    pipe.free = start + step.cycles();
  } else {
    Source& source = sources_[step.id()];
    pipe.free = stage_.memory.transfer(step, source.lines, source.address += step.advance(), recording_->core, start);
    latency = step.op() == Op::Load ? stage_.cost.load_latency : stage_.cost.store_latency;
  }
  pipe.free = std::max(pipe.free, pipe.fed_until);
  const double end = pipe.free + latency;
  note(step, {std::min(start, std::max(ready, pipe.done)), start, end, scalar_}, end - std::max(start, pipe.done));
  pipe.started = start;
  pipe.done = std::max(pipe.done, end);
}

Stage::Meeting& Player::next_meeting() const {
  return state_at(stage_.meetings, recording_->first_meeting + recording_->meetings[meetings_].meeting);
}

bool Player::can_meet() const { return next_meeting().published >= recording_->meetings[meetings_].published; }

void Player::publish(pipe_t pipe) {
  Stage::Meeting& meeting = next_meeting();
  meeting = {std::max(meeting.time, finished(pipe) + stage_.cost.store_latency), meeting.published + 1};
  ++meetings_;
}

Player::Pause Player::play(double horizon) {
  for (;; reader_.next()) {
    while (reader_.step() == nullptr) {
      if (!open_next_tape()) return Pause::OutOfTape;
    }
    const TimedStep& step = *reader_.step();
    switch (step.op()) {
      case Op::Signal: signal(step); break;
      case Op::Wait: wait(step); break;
      case Op::Think: spend(step.cycles()); break;
      case Op::Scalar: run_scalar(step); break;
      case Op::Barrier:
        spend(stage_.cost.flag);
        step.pipe() == PIPE_ALL ? hold(PIPE_S, drained(), PIPE_ALL)
                                : hold(step.pipe(), finished(step.pipe()), step.pipe());
        break;
      case Op::Publish:
        publish(step.pipe());
        reader_.next();
        return Pause::Published;
      case Op::Acquire:
        if (!can_meet()) return Pause::Meeting;
        hold(PIPE_S, next_meeting().time, PIPE_ALL);
        ++meetings_;
        break;
      case Op::Compute:
      case Op::Load:
      case Op::Store: {
        const Pipe& pipe = pipes_[step.pipe()];
        const double ready = std::max(pipe.free, scalar_ + stage_.cost.issue), start = std::max(ready, pipe.held_until);
        if (step.op() != Op::Compute && start > horizon) {
          time_ = start;
          return Pause::Horizon;
        }
        spend(stage_.cost.issue);
        run_on_pipe(step, ready, start);
      }
    }
  }
}

double Player::end() const { return recording_->has_worked ? drained() : begin_; }

void Player::leave() {
  if (lane_ == nullptr) return;
  lane_->index = recording_->index;
  lane_->cube = stage_.launch->kind_of_core(recording_->core) == CoreKind::Cube;
  lane_->begin = begin_;
  lane_->end = end();
  if (recording_->has_worked) lane_->busy[PIPE_S] += scalar_work_;
}

}  // namespace ascendc_sim
