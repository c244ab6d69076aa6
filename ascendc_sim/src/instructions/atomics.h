// Under an atomic mode, a store to global memory combines with what is there.
#pragma once

#include <cstring>

#include "machine/instruction.h"

namespace ascendc_sim {

void combine(const Registers& registers, uint8_t* dst, const uint8_t* src, int64_t bytes);

inline Use use_of_store(const Core& core) { return core.registers.atomic != Atomic::None ? Use::Atomic : Use::Write; }

inline void store(const Instruction& instruction, const Access& to, int64_t offset, const uint8_t* src, int64_t bytes) {
  if (to.use == Use::Atomic) return combine(instruction.core.registers, instruction.data(to) + offset, src, bytes);
  std::memmove(instruction.data(to) + offset, src, bytes);
}

}  // namespace ascendc_sim
