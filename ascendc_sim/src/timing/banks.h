// Bank conflicts in the Unified Buffer.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

class BankConflicts {
 public:
  // The mean number of cycles that a repeat of this vector instruction needs to move its operands.
  double cycles_of(const Instruction& instruction);

 private:
  std::array<std::pair<uint64_t, double>, 256> known_ = {};  // by the hash of a layout
};

}  // namespace ascendc_sim
