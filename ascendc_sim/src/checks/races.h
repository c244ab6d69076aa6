// What the race checks share.
#pragma once

#include "checks/order.h"
#include "machine/instruction.h"
#include "report/report.h"

namespace ascendc_sim {

inline Stamp stamp_of(const Instruction& instruction) {
  return {instruction.core.id, instruction.time, instruction.origin, instruction.pipe};
}

// The number that GetBlockIdx gives on the core with this id.
inline int64_t index_of_core(const Launch& launch, uint32_t id) {
  const int64_t block = id / launch.cores_per_block();
  const int64_t sub_block = id % launch.cores_per_block() - int64_t{launch.kernel.cubes_per_block};
  return sub_block < 0 ? block : block * launch.kernel.vectors_per_block + sub_block;
}

// The values that every finding about two accesses has.
inline Finding& describe_pair(Finding&& finding, const Instruction& instruction, const Access& access,
                              const Stamp& earlier, bool earlier_wrote) {
  const Launch& launch = *instruction.core.launch;
  return finding.with("verb", access.writes() ? "writes" : "reads")
      .with("pipe", name_of(instruction.pipe))
      .with("other", launch.origins[earlier.origin])
      .with("other_verb", earlier_wrote ? "writes" : "reads")
      .with("other_pipe", name_of(earlier.pipe))
      .with("other_core", index_of_core(launch, earlier.core));
}

}  // namespace ascendc_sim
