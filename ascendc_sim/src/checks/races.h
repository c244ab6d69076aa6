// What the race checks share.
#pragma once

#include "machine/finding.h"
#include "machine/instruction.h"

namespace ascendc_sim {

// An instruction, by when it was issued on its core.
struct Stamp {
  uint32_t core;
  uint32_t time;
  uint32_t origin;
  pipe_t pipe;
};

inline Stamp stamp_of(const Instruction& instruction) {
  return {instruction.core.id, instruction.time, instruction.origin, instruction.pipe};
}

// Two accesses that nothing orders.
struct Conflict {
  Conflict(const Instruction& instruction, const Access& access, const Stamp& other, bool other_wrote)
      : launch(instruction.core.launch),
        occasion(instruction),
        pipe(instruction.pipe),
        writes(access.writes()),
        earlier(other),
        wrote(other_wrote) {}

  // With the values that every such finding has.
  Finding report(const char* code, uint64_t variant = 0) const {
    return std::move(Finding(code, occasion, variant)
                         .with("verb", verb_for(writes))
                         .with("pipe", name_of(pipe))
                         .with("core", launch->name_of_core(occasion.core))
                         .with("other", launch->origins[earlier.origin])
                         .with("other_verb", verb_for(wrote))
                         .with("other_pipe", name_of(earlier.pipe))
                         .with("other_core", launch->name_of_core(earlier.core)));
  }

  const Launch* launch;
  Occasion occasion;
  pipe_t pipe;
  bool writes;
  Stamp earlier;
  bool wrote;
};

// Stores over an unordered store. If they change nothing, any order gives the same result. An instruction is announced
// before it writes, so the verdict waits until just before memory changes again.
class Rewrites {
 public:
  using Verdict = std::function<void(bool is_same)>;

  void add(const uint8_t* memory, int64_t bytes, Verdict verdict) {
    waiting_.push_back({memory, {memory, memory + bytes}, std::move(verdict)});
  }

  void settle() {
    if (__builtin_expect(waiting_.empty(), 1)) return;
    const auto is_unchanged = [](const Rewrite& each) {
      return std::equal(each.before.begin(), each.before.end(), each.memory);
    };
    // One part that differs makes the instruction a race, and its other parts are then no news.
    const bool is_same = std::all_of(waiting_.begin(), waiting_.end(), is_unchanged);
    for (const Rewrite& each : std::exchange(waiting_, {})) {
      if (is_same || !is_unchanged(each)) each.verdict(is_same);
    }
  }

 private:
  struct Rewrite {
    const uint8_t* memory;
    std::vector<uint8_t> before;
    Verdict verdict;
  };

  std::vector<Rewrite> waiting_;
};

}  // namespace ascendc_sim
