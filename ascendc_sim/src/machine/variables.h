// The local variables of device code: reads of what nothing has set, and accesses just outside one.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

// What unset bytes and margins hold. Only an access that starts at such a byte needs a closer look.
constexpr uint8_t kUnsetByte = 0xC7;

void touch_variable(Core& core, Range bytes, Use use, Site site);

}  // namespace ascendc_sim
