// What the machine knows of SIMT. The rest is in src/simt/, which a learner's first library lacks.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

// The names of the calls for what threads do without calling anything.
inline constexpr char kThreadLoad[] = "thread_load", kThreadStore[] = "thread_store";
inline constexpr char kThreadArithmetic[] = "thread_arithmetic";

// The threads that are running on a core.
class Threads {
 public:
  // An access through a plain pointer. `alignment` is what the compiler relied on.
  virtual void touch(int64_t address, uint64_t bytes, uint32_t alignment, bool writes, const char* caller) = 0;
  // Adds the running one to a finding.
  virtual void name_running(Json& record) const = 0;

 protected:
  ~Threads() = default;
};

// All that the threads of a block have done at one place in the source.
struct ThreadInstruction : Instruction {
  using Instruction::Instruction;

  float cycles = 0;
  float needed_cycles = 0;    // of those, with every lane at work and nothing in the way
  float conflict_cycles = 0;  // of those, lost to bank conflicts
  int64_t operations = 0;
};

}  // namespace ascendc_sim
