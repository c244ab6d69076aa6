// A WaitFlag that comes before its SetFlag stalls one pipe, while the scalar unit goes on issuing. It is a deadlock
// only if the set never comes, or itself waits for the stalled pipe.
#pragma once

#include "machine/core.h"

namespace ascendc_sim {

// Each stops the core if it finds the deadlock.
void wait_early(Core& core, uint32_t flag, Site site);
// True if a pipe was waiting for this flag.
bool release_early_wait(Core& core, uint32_t flag, Site site);
void require_no_stall(Core& core);

// Whether what `later` is given now runs, on a device, before what `stalled` was given at `time`.
bool overtakes(const Core& core, pipe_t later, pipe_t stalled, uint32_t time);

}  // namespace ascendc_sim
