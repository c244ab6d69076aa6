#include "timing/recorder.h"

#include "machine/register_work.h"
#include "machine/threads.h"

namespace ascendc_sim {

void Recorder::begin(Recording& into, const CostConstants& cost, size_t most_visits) {
  cost_ = &cost;
  recording_ = &into;
  writer_.forget();
  sources_.clear();
  latest_sources_.clear();
  allocation_numbers_.clear();
  scalar_lines_ = {};
  visits_left_ = most_visits;
  has_printed_ = false;
}

int64_t Recorder::flush() {
  add_sums();
  return recording_->tapes.emplace_back(writer_.take()).bytes();
}

uint32_t Recorder::find_source(const Instruction& instruction, const Allocation* allocation) {
  uint32_t& latest = latest_sources_[instruction.origin];
  const uint32_t added = sources_.size();
  uint32_t next = added;
  if (latest != 0) {
    for (uint32_t id = sources_[latest - 1].next; id != latest - 1; id = sources_[id].next) {
      if (sources_[id].allocation == allocation) return (latest = id + 1) - 1;
    }
    next = std::exchange(sources_[latest - 1].next, added);
  }
  const uint32_t number = allocation_numbers_.try_emplace(allocation, allocation_numbers_.size() + 1).first->second;
  sources_.push_back({allocation, number, next, instruction.core.chip.repeat_cycles(instruction.name)});
  recording_->sources.push_back({{instruction.name, instruction.site},
                                 allocation != nullptr ? allocation->id : 0,
                                 allocation != nullptr ? allocation->bytes : -1});
  latest = added + 1;
  return added;
}

void Recorder::note_visit(const Instruction& instruction) {
  recording_->visits.push_back(instruction.visit);
  --visits_left_;
}

void Recorder::add_print(const Instruction& instruction, uint32_t id) {
  const double first = cost_->print_us * instruction.core.chip.megahertz;
  add(TimedStep(Op::Scalar, PIPE_S, id).taking(std::exchange(has_printed_, true) ? cost_->scalar_access : first));
}

void Recorder::add_register_work(const Instruction& instruction, uint32_t id) {
  const RegisterWork& work = *register_work_of(instruction);
  // The scalar unit issues the function, and not its lines.
  if (!work.starts_function) add(TimedStep(Op::Think).taking(-cost_->issue));
  add(TimedStep(Op::Compute, PIPE_V, id)
          .taking(work.cycles, work.calls)
          .computing(work.operations, work.needed, work.conflicts));
}

void Recorder::add_threads(const Instruction& instruction, uint32_t id, const Access* global) {
  const auto& work = static_cast<const ThreadInstruction&>(instruction);
  if (global != nullptr) add_moving(TimedStep(Op::Traffic, PIPE_V, id, PIPE_S, global->writes()), *global);
  const TimedStep step = TimedStep(Op::Compute, PIPE_V, id).taking(work.cycles);
  add(step.computing(work.operations, work.needed_cycles, work.conflict_cycles));
}

void Recorder::note_summed(uint32_t id) {
  summed_.push_back(id);
  has_summed_ = true;
}

void Recorder::add_sums() {
  for (const uint32_t id : summed_) {
    Source& source = sources_[id];
    const double cycles = source.accesses * cost_->scalar_access + source.misses * cost_->load_latency;
    const TimedStep step(Op::Scalar, PIPE_S, id, PIPE_S, source.stores);
    writer_.add(step.taking(cycles, source.accesses).missing(source.misses * kCacheLineBytes));
    source.accesses = source.misses = 0;
  }
  summed_.clear();
  has_summed_ = false;
}

}  // namespace ascendc_sim
