#include "timing/player.h"

namespace ascendc_sim {

using Op = TimedStep::Op;

Player::Player(Stage& stage, std::unique_ptr<Recording> recording, double start)
    : stage_(stage),
      recording_(std::move(recording)),
      lane_(stage.timeline.lane_of(recording_->core)),
      is_cube_(stage.launch->kind_of_core(recording_->core) == CoreKind::Cube),
      begin_(start),
      time_(start),
      scalar_(start) {
  spend(stage.cost.core_start);
  scalar_work_told_ = scalar_work_;
}

void Player::catch_up_with_sources() {
  for (size_t id = sources_.size(); id < recording_->sources.size(); ++id) {
    const Recording::Source& source = recording_->sources[id];
    sources_.push_back({stage_.launch->index_of(source.origin),
                        source.bytes < 0 ? nullptr : &stage_.memory.area_of(source.allocation, source.bytes)});
  }
}

bool Player::open_next_tape() {
  if (recording_->tapes.empty()) return false;
  for (Pipe& pipe : pipes_) {
    if (pipe.held_at != nullptr) pipe.held_at = &(pipe.held_at_copy = *pipe.held_at);
  }
  tape_ = std::move(recording_->tapes.front());
  recording_->tapes.pop_front();
  reader_.open(tape_);
  catch_up_with_sources();
  count_tape();
  return true;
}

inline double Player::cycles_of_sync(const TimedStep& step) const {
  return step.sync_id() >= Handoff::kFirstOfBuffers ? stage_.cost.queue_call : stage_.cost.flag;
}

// All of the profile that does not depend on when a step is played. So a loop is counted once.
void Player::count_tape() {
  Profile& profile = stage_.profile;
  double thinking = 0;  // of a library, which goes to its next instruction
  tape_.for_each_step([&](const TimedStep& step, int64_t times) {
    if (step.op() == Op::Think) return void(thinking += times * double{step.cycles()});
    if (step.is_sync()) {
      Profile::Row& row = profile[profile.row_of({step.call(), step.site()}, is_cube_, PIPE_S)];
      if (step.op() != Op::Publish && step.op() != Op::Acquire) row.issuing += times * cycles_of_sync(step);
      return;
    }
    const RowId row = profile.row_of(recording_->sources[step.id()].origin, is_cube_, step.pipe());
    sources_[step.id()].rows[step.pipe()] = row;
    profile[row].issuing += std::exchange(thinking, 0);
    count_instruction(step, profile[row], times);
  });
}

void Player::count_instruction(const TimedStep& step, Profile::Row& row, int64_t times) {
  MemorySystem::Area* area = sources_[step.id()].area;
  if (step.op() == Op::Scalar) {
    row.count += times * step.count();
    row.bytes += times * step.missed_bytes();
    if (area != nullptr) area->missed_by_scalar[step.is_special()] += times * step.missed_bytes();
    return;
  }
  if (step.op() == Op::Traffic) {
    const int64_t bytes = times * step.count() * step.row_bytes();
    row.bytes += bytes;
    area->copied[step.is_special()] += bytes;
    return;
  }
  row.count += times * (step.op() == Op::Compute ? step.count() : 1);
  row.issuing += times * stage_.cost.issue;
  if (step.op() == Op::Compute) {
    row.operations += times * step.operations();
    row.needed += times * double{step.needed_cycles()};
    row.conflicts += times * double{step.conflict_cycles()};
  } else {
    const int64_t bytes = times * step.count() * step.row_bytes();
    row.bytes += bytes;
    area->copied[step.op() == Op::Store] += bytes;
  }
}

inline Profile::Wait& Player::count_wait(RowId row, const TimedStep& at, RowId cause, double cycles) {
  std::vector<Profile::Wait>& waits = stage_.profile[row].waits;
  auto wait = waits.begin();
  while (wait != waits.end() && !(wait->at == at && wait->cause == cause)) ++wait;
  if (__builtin_expect(wait == waits.end(), 0)) {
    wait = waits.insert(wait, Profile::Wait{at, cause});
    if (at.queue() != 0 && at.queue() < recording_->queues.size()) wait->queue = recording_->queues[at.queue()];
  }
  wait->cycles += cycles;
  ++wait->count;
  return *wait;
}

inline double Player::finished(pipe_t pipe) const {
  return pipe == PIPE_S ? scalar_ : std::max(scalar_, std::max(pipes_[pipe].done, pipes_[pipe].held_until));
}

double Player::drained() const {
  double end = scalar_;
  for (const Pipe& pipe : pipes_) end = std::max(end, pipe.done);
  return end;
}

// What ends last, of all that the pipe has been given.
inline Profile::RowId Player::last_work_of(pipe_t which) const {
  const Pipe& pipe = pipes_[which];
  if (scalar_ > std::max(pipe.held_until, pipe.done)) return pipes_[PIPE_S].latest;
  return pipe.held_until > pipe.done ? pipe.held_for : pipe.latest;
}

inline void Player::hold(pipe_t which, double until, pipe_t by, const TimedStep& at, RowId cause) {
  Pipe& pipe = pipes_[which];
  if (until <= (which == PIPE_S ? scalar_ : pipe.held_until)) return;
  pipe.held_by = by;
  if (which == PIPE_S) return hold_scalar(until, at, cause);
  pipe.held_until = until;
  pipe.held_at = &at;
  pipe.held_for = cause;
}

void Player::hold_scalar(double until, const TimedStep& at, RowId cause) {
  scalar_waited_ = until - std::exchange(scalar_, until);
  pipes_[PIPE_S].latest = cause;
  const RowId row = stage_.profile.row_of({at.call(), at.site()}, is_cube_, PIPE_S);
  Profile::Wait& wait = count_wait(row, at, cause, scalar_waited_);
  if (at.op() == Op::Acquire) wait.flag_of_cores = next_meeting().flag;
  if (std::exchange(has_worked_since_those_, false)) last_scalar_waits_.clear();
  last_scalar_waits_.push_back({row, size_t(&wait - stage_.profile[row].waits.data()), scalar_waited_});
}

inline void Player::signal(const TimedStep& step) {
  spend(cycles_of_sync(step));
  const uint32_t id = step.sync_id();
  handoffs_[id] = finished(step.pipe());
  work_before_handoffs_[id] = last_work_of(step.pipe());
  if (step.is_special())
    stream_starts_[id - Handoff::kFirstOfUnits] = pipes_[step.pipe()].started + stage_.cost.vector_start;
}

inline void Player::wait(const TimedStep& step) {
  spend(cycles_of_sync(step));
  const uint32_t id = step.sync_id();
  const double until = step.is_special() ? stream_starts_[id - Handoff::kFirstOfUnits] : handoffs_[id];
  hold(step.to(), until, step.pipe(), step, work_before_handoffs_[id]);
  if (step.is_special()) pipes_[step.to()].fed_until = std::max(pipes_[step.to()].fed_until, handoffs_[id]);
}

inline void Player::barrier(const TimedStep& step) {
  spend(stage_.cost.flag);
  const pipe_t pipe = step.pipe();
  if (pipe != PIPE_ALL) return hold(pipe, finished(pipe), pipe, step, last_work_of(pipe));
  const auto last = std::max_element(pipes_.begin(), pipes_.end(), [](auto& a, auto& b) { return a.done < b.done; });
  hold(PIPE_S, last->done, PIPE_ALL, step, last->latest);
}

// `busy` is the part of the event that does not overlap the pipe's previous one.
[[gnu::always_inline]] inline void Player::note(const TimedStep& step, Timeline::Event event, double busy) {
  const Source& source = sources_[step.id()];
  stage_.profile[pipes_[step.pipe()].latest = source.rows[step.pipe()]].busy += busy;
  has_worked_since_those_ = true;
  if (lane_ == nullptr) return;
  lane_->busy[step.pipe()] += busy;
  lane_->total += step.op() == Op::Scalar ? step.count() : 1;
  if (lane_->events.size() == recording_->visits.size()) return;
  event.pipe = step.pipe();
  event.waited_for = pipes_[step.pipe()].held_by;
  event.origin = source.origin;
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
  Source& source = sources_[step.id()];
  double latency = 0;
  if (step.op() == Op::Compute) {
    pipe.free = start + step.cycles();
  } else {
    pipe.free = stage_.memory.transfer(step, *source.area, source.address += step.advance(), recording_->core, start);
    latency = step.op() == Op::Load ? stage_.cost.load_latency : stage_.cost.store_latency;
  }
  pipe.free = std::max(pipe.free, pipe.fed_until);
  const double end = pipe.free + latency;
  const double idle_from = std::min(start, std::max(ready, pipe.done));
  if (idle_from < start) count_wait(source.rows[step.pipe()], *pipe.held_at, pipe.held_for, start - idle_from);
  note(step, {idle_from, start, end, scalar_}, end - std::max(start, pipe.done));
  pipe.started = start;
  pipe.done = std::max(pipe.done, end);
}

// The threads' own time is in the computation that follows, which cannot end before their data has passed.
void Player::carry_traffic(const TimedStep& step, double start) {
  Source& source = sources_[step.id()];
  const TimedStep moved =
      TimedStep(step.is_special() ? Op::Store : Op::Load).moving(step.count(), step.row_bytes(), step.pitch(), 0);
  pipes_[PIPE_V].fed_until =
      stage_.memory.share(moved, *source.area, source.address += step.advance(), recording_->core, start);
}

Stage::Meeting& Player::next_meeting() const {
  return state_at(stage_.meetings, recording_->first_meeting + recording_->meetings[meetings_].meeting);
}

bool Player::can_meet() const { return next_meeting().published >= recording_->meetings[meetings_].published; }

void Player::publish(const TimedStep& step) {
  Stage::Meeting& meeting = next_meeting();
  if (const double arrival = finished(step.pipe()) + stage_.cost.store_latency; arrival > meeting.time) {
    meeting.time = arrival;
    meeting.cause = last_work_of(step.pipe());
  }
  meeting.flag = int(step.sync_id()) - 1;
  ++meeting.published;
  ++meetings_;
}

void Player::acquire(const TimedStep& step) {
  hold(step.pipe(), next_meeting().time, PIPE_ALL, step, next_meeting().cause);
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
      case Op::Barrier: barrier(step); break;
      case Op::Publish:
        publish(step);
        reader_.next();
        return Pause::Published;
      case Op::Acquire:
        if (!can_meet()) return Pause::Meeting;
        acquire(step);
        break;
      case Op::Traffic: {
        const double start = std::max({pipes_[PIPE_V].free, pipes_[PIPE_V].held_until, scalar_});
        if (start > horizon) {
          time_ = start;
          return Pause::Horizon;
        }
        carry_traffic(step, start);
        break;
      }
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
  if (recording_->has_worked) stage_.profile.count_working_core(is_cube_);
  if (has_worked_since_those_) last_scalar_waits_.clear();
  for (const ScalarWait& last : last_scalar_waits_) {
    Profile::Wait& wait = stage_.profile[last.row].waits[last.wait];
    wait.cycles -= last.cycles;
    --wait.count;
  }
  if (lane_ == nullptr) return;
  lane_->index = recording_->index;
  lane_->cube = is_cube_;
  lane_->begin = begin_;
  lane_->end = end();
  if (recording_->has_worked) lane_->busy[PIPE_S] += scalar_work_;
}

}  // namespace ascendc_sim
