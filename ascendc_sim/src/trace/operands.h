// What one call touched, with the type and the shape that its operands have there.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

struct SteppedOperand {
  uint32_t buffer = 0;  // 0: global memory
  Phrase tensor = Name("");
  bool writes = false;
  uint32_t element = 1;
  Range range = {};  // from the start of the buffer or tensor
  DType dtype = DType::Other;
  MatrixLayout layout = {};  // without rows if it has none
  std::string array = {};    // that its elements were copied from, one after another
};

// `latest_writes` is by buffer. A result that states no shape takes that of a source with as many elements.
std::vector<SteppedOperand> operands_of(const Instruction& instruction,
                                        const std::vector<std::optional<SteppedOperand>>& latest_writes);

void write_json(Json& json, const SteppedOperand& operand);

}  // namespace ascendc_sim
