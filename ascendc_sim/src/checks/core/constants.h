// Integer instructions whose result does not depend on a source, such as x & 0 or x & ~x. Kernels clear memory so.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

class ConstantResults {
 public:
  // For an instruction that reads never-written data. False if it is none of these, and nothing was listed.
  bool list_dependencies(const Instruction& instruction, const Instruction::Dependency& depends);

 private:
  // Of the latest Not, while neither has changed.
  Range negated_ = {}, negation_ = {};
  uint32_t negated_at_ = 0;
};

}  // namespace ascendc_sim
