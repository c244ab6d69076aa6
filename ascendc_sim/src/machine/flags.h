// A flag is numbered by its two pipes and its event id.
#pragma once

#include "machine/core.h"
#include "machine/finding.h"

namespace ascendc_sim {

inline pipe_t source_of(uint32_t flag) { return static_cast<pipe_t>(flag / kEventIds / kPipes); }
inline pipe_t target_of(uint32_t flag) { return static_cast<pipe_t>(flag / kEventIds % kPipes); }

inline Finding& describe_flag(Finding&& finding, uint32_t flag) {
  return finding.with("from", name_of(source_of(flag)))
      .with("to", name_of(target_of(flag)))
      .with("id", flag % kEventIds);
}

}  // namespace ascendc_sim
