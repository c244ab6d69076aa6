// Plays one core's recording. Each pipe runs its instructions in order, as soon as the scalar unit has issued them and
// its waits are over.
#pragma once

#include <memory>

#include "timing/memory_system.h"
#include "timing/profile.h"
#include "timing/recorder.h"
#include "timing/timeline.h"

namespace ascendc_sim {

// What the cores of a launch have in common as they are played.
struct Stage {
  struct Meeting {
    double time = 0;
    uint32_t published = 0;
    Profile::RowId cause = Profile::kNoRow;  // of the last to arrive
    int flag = -1;
  };

  const Launch* launch = nullptr;
  CostConstants cost = {};
  MemorySystem memory;
  Timeline timeline;
  Profile profile;
  std::vector<Meeting> meetings;
};

class Player {
 public:
  enum class Pause { Horizon, Published, Meeting, OutOfTape };

  Player(Stage& stage, std::unique_ptr<Recording> recording, double start);

  // Goes on until a transfer would start after `horizon`, or another core may have to go first.
  Pause play(double horizon);
  // How far it had come then, as the order among the cores goes.
  double time() const { return time_; }
  bool can_meet() const;

  const Recording& recording() const { return *recording_; }
  double scalar_time() const { return scalar_; }
  // After the whole recording.
  double end() const;
  void leave();

 private:
  using RowId = Profile::RowId;

  struct Pipe {
    double free = 0;        // can start its next instruction
    double started = 0;     // its latest
    double done = 0;        // has finished all that it started
    double held_until = 0;  // by its waits
    double fed_until = 0;   // by an instruction whose results stream to it
    pipe_t held_by = PIPE_ALL;
    const TimedStep* held_at = nullptr;
    TimedStep held_at_copy{TimedStep::Op::Wait};  // once that step's tape is gone
    RowId latest = Profile::kNoRow, held_for = Profile::kNoRow;
  };

  struct Source {
    uint32_t origin;
    MemorySystem::Area* area;
    int64_t address = 0;
    std::array<RowId, kPipes> rows = {};
  };

  struct ScalarWait {
    RowId row;
    size_t wait;
    double cycles;
  };

  void catch_up_with_sources();
  bool open_next_tape();
  void count_tape();
  void count_instruction(const TimedStep& step, Profile::Row& row, int64_t times);
  Profile::Wait& count_wait(RowId row, const TimedStep& at, RowId cause, double cycles);
  void run_scalar(const TimedStep& step);
  void run_on_pipe(const TimedStep& step, double ready, double start);
  void carry_traffic(const TimedStep& step, double start);
  void note(const TimedStep& step, Timeline::Event event, double busy);
  void signal(const TimedStep& step);
  void wait(const TimedStep& step);
  void barrier(const TimedStep& step);
  void publish(const TimedStep& step);
  void acquire(const TimedStep& step);
  Stage::Meeting& next_meeting() const;

  void spend(double cycles) {
    scalar_ += cycles;
    scalar_work_ += cycles;
  }
  double finished(pipe_t pipe) const;
  double drained() const;
  double cycles_of_sync(const TimedStep& step) const;
  RowId last_work_of(pipe_t pipe) const;
  void hold(pipe_t which, double until, pipe_t by, const TimedStep& at, RowId cause);
  void hold_scalar(double until, const TimedStep& at, RowId cause);

  Stage& stage_;
  std::unique_ptr<Recording> recording_;
  Tape tape_;
  TapeReader reader_;
  std::vector<Source> sources_;
  Timeline::Lane* lane_;  // null beyond the first wave
  bool is_cube_;
  size_t meetings_ = 0;  // that it has attended

  double begin_, time_, scalar_;
  double scalar_waited_ = 0;  // just before its next access
  double scalar_work_ = 0;    // issuing and flags, which are too small to be events
  double scalar_work_told_ = 0;
  std::array<Pipe, kPipes> pipes_;
  std::array<double, Handoff::kCount> handoffs_ = {};
  std::array<RowId, Handoff::kCount> work_before_handoffs_ = {};
  // Nothing is lost by the waits that no instruction follows, such as the barrier that ends a TPipe.
  std::vector<ScalarWait> last_scalar_waits_;
  bool has_worked_since_those_ = false;
  std::array<double, Handoff::kFirstOfBuffers - Handoff::kFirstOfUnits> stream_starts_ = {};
};

}  // namespace ascendc_sim
