// The calls that a chip lacks. They are refused when they run: a kernel for several chips may never reach them.
#pragma once

#include "machine/core.h"

namespace ascendc_sim {

// Stops the core at a call that the chip does not have, and warns of one that only its manual leaves out.
void require_call(const Core& core, const char* call, Site site);

// For a path or an instruction that the cube core of Ascend 950 no longer has.
void refuse_on_950(const char* code, const char* call, Site site);

}  // namespace ascendc_sim
