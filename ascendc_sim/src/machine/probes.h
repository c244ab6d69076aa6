// The runtime's side of ascendc_sim/probes.h.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

// Whether a core in a waiting loop may be looking at another core's signal here.
bool is_poll(const Core& core, const Access& access);
// Larger stretches are data.
constexpr int64_t kMostPolledBytes = 8192;

// Before an instruction is issued in a waiting loop, or after a value was cut.
void attend_to_probes(const Instruction& instruction);

}  // namespace ascendc_sim
