// Each pipe runs its instructions in order, as soon as the scalar unit has issued them and its waits are over.
#include "timing/cost_model.h"

#include <queue>

#include "machine/machine.h"
#include "timing/banks.h"
#include "timing/memory_system.h"
#include "timing/timeline.h"

namespace ascendc_sim {
namespace {

struct PipeTimes {
  double free = 0;        // can start its next instruction
  double done = 0;        // has finished all that it started
  double held_until = 0;  // by its waits
  pipe_t held_by = PIPE_ALL;
};

struct CoreTimes {
  double begin = 0;
  double scalar = 0;
  double scalar_waited = 0;  // just before its next access
  double scalar_work = 0;    // issuing and flags, which are too small to be events
  double scalar_work_told = 0;
  std::array<PipeTimes, kPipes> pipes;
  bool has_printed = false;
  bool read_clock = false;
  MemorySystem::Stream stream;
};

const Access* global_operand(const Instruction& instruction) {
  for (const Access& access : instruction) {
    if (access.is_global() && access.contained) return &access;
  }
  return nullptr;
}

class CostModel : public TimeEstimator {
  int64_t read_ticks(const Core& core) override {
    CoreTimes& times = cores_[core.slot];
    spend(times, cost_.issue);
    times.read_clock = true;
    return (earlier_launches_us_ + times.scalar / megahertz_) * cost_.system_ticks_per_us;
  }

  double last_launch_us() const override { return cost_.task_us + end_ / megahertz_; }

  void launch_began(const Launch& launch) override {
    megahertz_ = launch.machine.chip.megahertz;
    cost_ = launch.machine.chip.cost;
    listed_cycles_.clear();
    timeline_.reset(launch);
    memory_.reset(launch);
    free_cores_ = {};
    end_ = 0;
  }

  void core_began(const Core& core) override {
    // Blocks beyond the physical cores start when one comes free.
    const bool first_wave = core.block < core.launch->blocks_at_once();
    double start = first_wave ? core.block * cost_.dispatch_us * megahertz_ : 0;
    if (!first_wave && !free_cores_.empty()) {
      start = free_cores_.top();
      free_cores_.pop();
    }
    state_of(handoffs_, core);
    CoreTimes& times = state_of(cores_, core) = {};
    times.begin = times.stream.gm.used_until = times.scalar = start;
    spend(times, cost_.core_start);
    times.scalar_work_told = times.scalar_work;
    timeline_.begin_core(core, start);
  }

  void core_ended(const Core& core) override {
    const CoreTimes& times = cores_[core.slot];
    // A core that returns before its first instruction has set nothing up.
    const bool worked = core.clock > 0 || times.read_clock;
    const double end = worked ? drained(times) : times.begin;
    timeline_.add_scalar_work(core, worked ? times.scalar_work : 0);
    timeline_.end_core(core, end, times.stream.bandwidth_cycles());
    free_cores_.push(end);
    end_ = std::max(end_, end);
  }

  void launch_ended(const Launch&) override { earlier_launches_us_ += last_launch_us(); }

  void describe(const Launch&, Json& json) override { timeline_.describe(json); }

  void instruction(const Core& core, const Instruction& instruction) override {
    CoreTimes& times = cores_[core.slot];
    if (instruction.pipe == PIPE_S) return run_scalar(core, times, instruction);
    spend(times, cost_.issue);
    PipeTimes& pipe = times.pipes[instruction.pipe];
    const double ready = std::max(pipe.free, times.scalar);
    const double start = std::max(ready, pipe.held_until);
    double end;
    if (const Access* global = global_operand(instruction)) {
      pipe.free = memory_.transfer(core, times.stream, *global, start);
      end = pipe.free + (global->writes() ? cost_.store_latency : cost_.load_latency);
    } else {
      const double per_repeat = std::max<double>(cycles_per_repeat(instruction), banks_.cycles_of(instruction));
      end = pipe.free = start + instruction.steps * cost_.vector_start + instruction.repeats.count * per_repeat;
    }
    const double busy = end - std::max(start, pipe.done);
    Timeline::Event event = event_of(instruction, times);
    event.ready = std::min(start, std::max(ready, pipe.done));
    event.start = start;
    event.end = end;
    event.issued = times.scalar;
    timeline_.add(core, event, busy);
    pipe.done = std::max(pipe.done, end);
  }

  float cycles_per_repeat(const Instruction& instruction) {
    if (instruction.cycles_per_repeat != Instruction::kListedCycles) return instruction.cycles_per_repeat;
    if (instruction.origin >= listed_cycles_.size()) listed_cycles_.resize(instruction.origin + 1);
    std::array<float, 2>& cycles = listed_cycles_[instruction.origin];
    if (cycles[0] == 0) cycles = instruction.core.chip.repeat_cycles(instruction.name);
    return cycles[instruction.begin()->element != 2];
  }

  void run_scalar(const Core& core, CoreTimes& times, const Instruction& instruction) {
    const bool first_print = instruction.kind == Instruction::Kind::Print && !std::exchange(times.has_printed, true);
    double cycles = first_print ? cost_.print_us * megahertz_ : cost_.scalar_access;
    if (const Access* global = global_operand(instruction)) cycles += memory_.scalar_stall(times.stream, *global);
    Timeline::Event event = event_of(instruction, times);
    event.ready = event.issued = times.scalar - std::exchange(times.scalar_waited, 0);
    event.start = times.scalar;
    event.end = times.scalar += cycles;
    timeline_.add(core, event, cycles);
  }

  static Timeline::Event event_of(const Instruction& instruction, CoreTimes& times) {
    Timeline::Event event;
    event.pipe = instruction.pipe;
    event.waited_for = times.pipes[instruction.pipe].held_by;
    event.origin = instruction.origin;
    event.visit = instruction.visit;
    event.issuing = untold_work(times);
    return event;
  }

  void signal(const Core& core, const Handoff& handoff) override {
    CoreTimes& times = cores_[core.slot];
    spend(times, handoff.id >= Handoff::kFirstOfBuffers ? cost_.queue_call : cost_.flag);
    handoffs_[core.slot][handoff.id] = finished(times, handoff.from);
  }

  void wait(const Core& core, const Handoff& handoff) override {
    CoreTimes& times = cores_[core.slot];
    spend(times, handoff.id >= Handoff::kFirstOfBuffers ? cost_.queue_call : cost_.flag);
    hold(times, handoff.to, handoffs_[core.slot][handoff.id], handoff.from);
  }

  void barrier(const Core& core, pipe_t pipe, Site) override {
    CoreTimes& times = cores_[core.slot];
    spend(times, cost_.flag);
    hold(times, pipe == PIPE_ALL ? PIPE_S : pipe, pipe == PIPE_ALL ? drained(times) : finished(times, pipe), pipe);
  }

  void publish(const Core& core, const Meeting& meeting) override {
    if (channels_.size() <= meeting.channel) channels_.resize(meeting.channel + 1);
    double& time = channels_[meeting.channel];
    time = std::max(meeting.opens ? 0 : time, finished(cores_[core.slot], meeting.pipe) + cost_.store_latency);
  }

  void acquire(const Core& core, const Meeting& meeting) override {
    hold(cores_[core.slot], PIPE_S, channels_[meeting.channel], PIPE_ALL);
  }

  static void spend(CoreTimes& times, double cycles) {
    times.scalar += cycles;
    times.scalar_work += cycles;
  }

  static double untold_work(CoreTimes& times) {
    return times.scalar_work - std::exchange(times.scalar_work_told, times.scalar_work);
  }

  static double finished(const CoreTimes& times, pipe_t pipe) {
    return pipe == PIPE_S ? times.scalar
                          : std::max({times.scalar, times.pipes[pipe].done, times.pipes[pipe].held_until});
  }

  static double drained(const CoreTimes& times) {
    double end = times.scalar;
    for (const PipeTimes& pipe : times.pipes) end = std::max(end, pipe.done);
    return end;
  }

  static void hold(CoreTimes& times, pipe_t which, double until, pipe_t cause) {
    PipeTimes& pipe = times.pipes[which];
    if (until <= (which == PIPE_S ? times.scalar : pipe.held_until)) return;
    pipe.held_by = cause;
    if (which == PIPE_S) {
      times.scalar_waited = until - std::exchange(times.scalar, until);
    } else {
      pipe.held_until = until;
    }
  }

  CostConstants cost_ = {};
  std::vector<std::array<float, 2>> listed_cycles_;  // by origin; 0 until looked up
  double megahertz_ = 0;
  BankConflicts banks_;
  Timeline timeline_;
  MemorySystem memory_;
  std::vector<CoreTimes> cores_;
  std::vector<std::array<double, Handoff::kCount>> handoffs_;
  std::vector<double> channels_;
  std::priority_queue<double, std::vector<double>, std::greater<>> free_cores_;
  double end_ = 0;
  double earlier_launches_us_ = 0;
};

}  // namespace

std::unique_ptr<TimeEstimator> make_cost_model() { return std::make_unique<CostModel>(); }

}  // namespace ascendc_sim
