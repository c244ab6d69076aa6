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

// The values that every finding about two accesses has.
inline Finding& describe_pair(Finding&& finding, const Instruction& instruction, const Access& access,
                              const Stamp& earlier, bool earlier_wrote) {
  const Launch& launch = *instruction.core.launch;
  return finding.with("verb", verb_for(access.writes()))
      .with("pipe", name_of(instruction.pipe))
      .with("other", launch.origins[earlier.origin])
      .with("other_verb", verb_for(earlier_wrote))
      .with("other_pipe", name_of(earlier.pipe))
      .with("other_core", launch.index_of_core(earlier.core));
}

}  // namespace ascendc_sim
