// Printing for instructions of other folders.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

void dump_register(const Instruction& instruction, const uint8_t* data, DType dtype, uint32_t label, uint32_t count);

}  // namespace ascendc_sim
