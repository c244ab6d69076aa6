// Bank conflicts in the Unified Buffer.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

// The mean number of cycles that a repeat of this vector instruction needs to move its operands.
double bank_cycles(const Instruction& instruction);

}  // namespace ascendc_sim
