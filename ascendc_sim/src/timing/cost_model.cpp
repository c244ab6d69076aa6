// Each pipe runs its instructions in order, as soon as the scalar unit has issued them and its waits are over.
#include "timing/cost_model.h"

#include <queue>

#include "ascendc_sim/system.h"
#include "machine/settings.h"
#include "timing/banks.h"
#include "timing/constants.h"
#include "timing/memory_system.h"
#include "timing/timeline.h"

namespace ascendc_sim {
namespace {

struct PipeTimes {
  double free = 0;  // can start its next instruction
  double done = 0;  // has finished all that it started
  double gate = 0;  // its waits are over
  pipe_t gated_by = PIPE_ALL;
};

struct CoreTimes {
  double begin = 0;
  double scalar = 0;
  double scalar_work = 0;  // issuing and flags, which are too small to be events
  double scalar_work_told = kCost.core_start;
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

class CostModel : public Listener {
 public:
  // Reading the clock takes time, so a loop that waits for it ends.
  double read_clock_us(const Core& core) {
    CoreTimes& times = cores_[core.slot];
    spend(times, kCost.issue);
    times.read_clock = true;
    return earlier_launches_us_ + times.scalar / megahertz_;
  }

 private:
  void launch_began(const Launch& launch) override {
    timeline_.reset(launch);
    memory_.reset(launch);
    free_cores_ = {};
    end_ = 0;
  }

  void core_began(const Core& core) override {
    // Blocks beyond the physical cores start when one comes free.
    const bool first_wave = core.block < core.launch->blocks_at_once();
    double start = first_wave ? core.block * kCost.dispatch_us * megahertz_ : 0;
    if (!first_wave && !free_cores_.empty()) {
      start = free_cores_.top();
      free_cores_.pop();
    }
    state_of(handoffs_, core);
    CoreTimes& times = state_of(cores_, core) = {};
    times.begin = times.stream.gm.used_until = times.scalar = start;
    spend(times, kCost.core_start);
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

  void launch_ended(Launch& launch) override {
    launch.estimated_us = kCost.task_us + end_ / megahertz_;
    earlier_launches_us_ += launch.estimated_us;
  }

  void describe(const Launch&, Json& json) override { timeline_.describe(json); }

  void instruction(const Core& core, const Instruction& instruction) override {
    CoreTimes& times = cores_[core.slot];
    if (instruction.pipe == PIPE_S) return run_scalar(core, times, instruction);
    spend(times, kCost.issue);
    PipeTimes& pipe = times.pipes[instruction.pipe];
    const double ready = std::max(pipe.free, times.scalar);
    const double start = std::max(ready, pipe.gate);
    double end;
    if (const Access* global = global_operand(instruction)) {
      pipe.free = memory_.transfer(core, times.stream, *global, start);
      end = pipe.free + (global->writes() ? kCost.store_latency : kCost.load_latency);
    } else {
      const double per_repeat = std::max<double>(instruction.cycles_per_repeat, bank_cycles(instruction));
      end = pipe.free = start + instruction.steps * kCost.vector_start + instruction.repeats.count * per_repeat;
    }
    const double busy = end - std::max(start, pipe.done);
    timeline_.add(core,
                  {instruction.pipe, pipe.gated_by, instruction.origin, instruction.visit,
                   std::min(start, std::max(ready, pipe.done)), start, end, times.scalar, untold_work(times)},
                  busy);
    pipe.done = std::max(pipe.done, end);
  }

  void run_scalar(const Core& core, CoreTimes& times, const Instruction& instruction) {
    PipeTimes& pipe = times.pipes[PIPE_S];
    const bool first_print = instruction.kind == Instruction::Kind::Print && !std::exchange(times.has_printed, true);
    double cycles = first_print ? kCost.print_us * megahertz_ : kCost.scalar_access;
    if (const Access* global = global_operand(instruction)) cycles += MemorySystem::scalar_stall(times.stream, *global);
    const double start = times.scalar;
    times.scalar += cycles;
    const double waited = std::exchange(pipe.gate, 0);
    timeline_.add(core,
                  {PIPE_S, pipe.gated_by, instruction.origin, instruction.visit, start - waited, start, times.scalar,
                   start - waited, untold_work(times)},
                  cycles);
  }

  void signal(const Core& core, const Handoff& handoff) override {
    CoreTimes& times = cores_[core.slot];
    spend(times, handoff.id >= Handoff::kFirstOfBuffers ? kCost.queue_call : kCost.flag);
    handoffs_[core.slot][handoff.id] = finished(times, handoff.from);
  }

  void wait(const Core& core, const Handoff& handoff) override {
    CoreTimes& times = cores_[core.slot];
    spend(times, handoff.id >= Handoff::kFirstOfBuffers ? kCost.queue_call : kCost.flag);
    hold(times, handoff.to, handoffs_[core.slot][handoff.id], handoff.from);
  }

  void barrier(const Core& core, pipe_t pipe, Site) override {
    CoreTimes& times = cores_[core.slot];
    spend(times, kCost.flag);
    hold(times, pipe == PIPE_ALL ? PIPE_S : pipe, pipe == PIPE_ALL ? drained(times) : finished(times, pipe), pipe);
  }

  void publish(const Core& core, const Meeting& meeting) override {
    if (channels_.size() <= meeting.channel) channels_.resize(meeting.channel + 1);
    double& time = channels_[meeting.channel];
    time = std::max(meeting.opens ? 0 : time, finished(cores_[core.slot], meeting.pipe) + kCost.store_latency);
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
    return pipe == PIPE_S ? times.scalar : std::max({times.scalar, times.pipes[pipe].done, times.pipes[pipe].gate});
  }

  static double drained(const CoreTimes& times) {
    double end = times.scalar;
    for (const PipeTimes& pipe : times.pipes) end = std::max(end, pipe.done);
    return end;
  }

  // For the scalar unit, `gate` holds how long it has just waited.
  static void hold(CoreTimes& times, pipe_t which, double until, pipe_t cause) {
    PipeTimes& pipe = times.pipes[which];
    if (until <= (which == PIPE_S ? times.scalar : pipe.gate)) return;
    pipe.gated_by = cause;
    pipe.gate = which == PIPE_S ? until - std::exchange(times.scalar, until) : until;
  }

  const double& megahertz_ = settings().megahertz;
  Timeline timeline_;
  MemorySystem memory_;
  std::vector<CoreTimes> cores_;
  std::vector<std::array<double, Handoff::kCount>> handoffs_;
  std::vector<double> channels_;
  std::priority_queue<double, std::vector<double>, std::greater<>> free_cores_;
  double end_ = 0;
  double earlier_launches_us_ = 0;
};

CostModel* the_model = nullptr;

}  // namespace

std::unique_ptr<Listener> make_cost_model() {
  auto model = std::make_unique<CostModel>();
  the_model = model.get();
  return model;
}

}  // namespace ascendc_sim

int64_t AscendC::GetSystemCycle(ascendc_sim::Site site) {
  const ascendc_sim::Core& core = ascendc_sim::core_at(site);
  return ascendc_sim::the_model->read_clock_us(core) * ascendc_sim::kSystemTicksPerUs;
}
