// Writes one core's events on a tape. It works out all that does not depend on other cores.
#pragma once

#include <deque>

#include "machine/events.h"
#include "timing/banks.h"
#include "timing/tape.h"

namespace ascendc_sim {

// It refers to nothing of the thread that made it.
struct Recording {
  // A call, with the allocation that it worked on if there was one.
  struct Source {
    Origin origin;
    uint64_t allocation;
    int64_t bytes;  // negative without one
  };

  // Of a Publish or an Acquire, which waits for that many to have published.
  struct Attendance {
    uint32_t meeting, published;
  };

  uint32_t core;
  int64_t index;
  std::vector<Source> sources = {};
  std::vector<uint32_t> visits = {};  // of the first instructions
  std::vector<Attendance> meetings = {};
  std::vector<Buffer> queues = {};  // the first buffer of each, which names it
  std::deque<Tape> tapes = {};      // not yet played
  uint32_t first_meeting = 0;       // of its thread, among the launch's
  bool is_complete = false;
  bool has_worked = false;  // one that returns before its first instruction has set nothing up
};

class Recorder {
 public:
  using Op = TimedStep::Op;

  void begin(Recording& into, const CostConstants& cost, size_t most_visits);
  Recording& recording() { return *recording_; }
  size_t steps_kept() const { return writer_.steps_kept(); }
  bool has_news() const { return has_summed_ || steps_kept() > 0; }
  // Hands what it has written to the recording, and gives its size in bytes.
  int64_t flush();

  [[gnu::always_inline]] void add(const TimedStep& step) {
    if (__builtin_expect(has_summed_, 0)) add_sums();
    writer_.add(step);
  }

  void add(const Instruction& instruction) {
    const Access* global =
        instruction.global != nullptr && instruction.global->contained ? instruction.global : nullptr;
    const uint32_t id = source_of(instruction, global != nullptr ? global->allocation : nullptr);
    if (instruction.pipe == PIPE_S) {
      add_scalar(instruction, id, global);
    } else if (__builtin_expect(instruction.is_of_threads(), 0)) {
      add_threads(instruction, id, global);
    } else if (global != nullptr) {
      add_transfer(instruction, id, *global);
    } else {
      add_computation(instruction, id);
    }
    if (visits_left_ > 0) note_visit(instruction);
  }

 private:
  static constexpr uint64_t kScalarLines = 512;
  static constexpr uint32_t kMostSummed = 4096;  // a float holds their cycles well enough

  struct Source {
    const Allocation* allocation;
    uint32_t allocation_number;  // from 1, as this core came to them: an estimate does not depend on addresses
    uint32_t next;               // of the same origin, in a ring
    std::array<float, 2> listed_cycles;
    int64_t address = 0;                // of its latest transfer
    uint32_t accesses = 0, misses = 0;  // of the scalar unit, that are not on the tape yet
    bool stores = false;                // the latest of those
  };

  // One line often has two, as in `x[i] + y[i]`.
  uint32_t source_of(const Instruction& instruction, const Allocation* allocation) {
    uint32_t& latest = state_at(latest_sources_, instruction.origin);
    if (latest == 0) return find_source(instruction, allocation);
    const Source& source = sources_[latest - 1];
    if (source.allocation == allocation) return latest - 1;
    return sources_[source.next].allocation == allocation ? (latest = source.next + 1) - 1
                                                          : find_source(instruction, allocation);
  }

  // Those beyond the timeline are only counted, until something else happens.
  void add_scalar(const Instruction& instruction, uint32_t id, const Access* global) {
    Source& source = sources_[id];
    if (__builtin_expect(instruction.kind == Instruction::Kind::Print, 0)) return add_print(instruction, id);
    if (std::exchange(source.accesses, source.accesses + instruction.elements) == 0) note_summed(id);
    if (global != nullptr) {
      source.stores = global->writes();
      for (int64_t at = global->start & -kCacheLineBytes; at < global->hull.end; at += kCacheLineBytes)
        source.misses += misses_scalar_cache(source, at);
    }
    if (visits_left_ > 0 || source.accesses >= kMostSummed) add_sums();
  }

  void add_transfer(const Instruction& instruction, uint32_t id, const Access& global) {
    add_moving(TimedStep(global.writes() ? Op::Store : Op::Load, instruction.pipe, id, PIPE_S, global.bypasses_l2),
               global);
  }

  void add_moving(const TimedStep& step, const Access& global) {
    const int64_t advance = global.hull.begin - std::exchange(sources_[step.id()].address, global.hull.begin);
    // Listed ranges count as equal rows, evenly spread.
    const uint32_t rows = global.count;
    const int64_t row_bytes = rows <= 1 ? global.hull.size() : std::min(global.bytes() / rows, global.hull.size());
    add(step.moving(rows, row_bytes, rows <= 1 ? 0 : (global.hull.size() - row_bytes) / (rows - 1), advance));
  }

  void add_computation(const Instruction& instruction, uint32_t id) {
    if (instruction.kind == Instruction::Kind::Register) return add_register_work(instruction, id);
    if (instruction.is_library_call) add(TimedStep(Op::Think).taking(instruction.steps * cost_->library_step));
    const bool is_listed = instruction.cycles_per_repeat == Instruction::kListedCycles;
    const float own =
        is_listed ? sources_[id].listed_cycles[instruction.begin()->element != 2] : instruction.cycles_per_repeat;
    const double per_repeat = std::max<double>(own, banks_.cycles_of(instruction));
    const double cycles = instruction.steps * cost_->vector_start + instruction.repeats.count * per_repeat;
    const float conflicts = instruction.repeats.count * (per_repeat - own);
    add(with_work(TimedStep(Op::Compute, instruction.pipe, id).taking(cycles), instruction, own, conflicts));
  }

  TimedStep with_work(const TimedStep& step, const Instruction& instruction, float per_repeat, float conflicts) const {
    const Repeats& repeats = instruction.repeats;
    if (repeats.lanes == 0) return step.computing(2 * instruction.products, repeats.count * per_repeat, conflicts);
    const int64_t lanes = repeats.enabled_lanes();
    const float needed = per_repeat * lanes / repeats.lanes;
    if (!instruction.is_library_call) return step.computing(lanes, needed, conflicts);
    // It counts as an operation on each element for each cycle of its documented rate.
    const float slowed = cost_->library_conflicts;
    return step.computing(lanes * per_repeat / slowed, needed / slowed, 0);
  }

  bool misses_scalar_cache(const Source& source, uint64_t address) {
    const uint64_t line = address / kCacheLineBytes, tag = uint64_t{source.allocation_number} << 40 | line;
    return std::exchange(scalar_lines_[(line + 97 * source.allocation_number) % kScalarLines], tag) != tag;
  }

  uint32_t find_source(const Instruction& instruction, const Allocation* allocation);
  void note_visit(const Instruction& instruction);
  void add_print(const Instruction& instruction, uint32_t id);
  void add_register_work(const Instruction& instruction, uint32_t id);
  void add_threads(const Instruction& instruction, uint32_t id, const Access* global);
  void note_summed(uint32_t id);
  void add_sums();

  Recording* recording_ = nullptr;
  const CostConstants* cost_ = nullptr;
  bool has_summed_ = false;
  TapeWriter writer_;
  std::vector<uint32_t> summed_;  // sources
  BankConflicts banks_;
  std::vector<Source> sources_;
  std::vector<uint32_t> latest_sources_;  // by origin, plus one
  std::map<const Allocation*, uint32_t> allocation_numbers_;
  std::array<uint64_t, kScalarLines> scalar_lines_;
  size_t visits_left_ = 0;
  bool has_printed_ = false;
};

}  // namespace ascendc_sim
