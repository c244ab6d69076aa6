// What the rest of the simulator knows of vector functions.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

// For the stepper: a register or a mask that a call names, as it is afterwards.
struct ShownRegister {
  int argument;  // its place in the call; after the last for a mask that is returned
  bool is_mask, writes;
  DType dtype;
  uint32_t element;   // bytes of a lane; of a mask, bits
  int64_t address;    // of the variable
  std::string bytes;  // its contents, then a 1 for each written byte. A mask has a byte for each bit
};

// All that one line did in one vector function. Unlike other instructions, it is announced afterwards.
struct RegisterWork : Instruction {
  RegisterWork(const char* call, Site at) : Instruction(call, Kind::Register, PIPE_V, at) {}

  bool starts_function = false;
  uint32_t calls = 0;
  int64_t operations = 0;
  float cycles = 0, needed = 0, conflicts = 0;
  std::vector<ShownRegister> shown;
};

inline const RegisterWork* register_work_of(const Instruction& instruction) {
  return instruction.kind == Instruction::Kind::Register ? static_cast<const RegisterWork*>(&instruction) : nullptr;
}

// The vector unit has a scalar unit of its own, which serves plain pointers inside a vector function.
class AuxiliaryScalar {
 public:
  virtual void touch(Range addresses, Use use, Site site) = 0;

 protected:
  ~AuxiliaryScalar() = default;
};

// The cycles in which the Unified Buffer of Ascend 950 serves some blocks. Consecutive blocks lie in consecutive banks.
class BankGroups {
 public:
  void add(int64_t block, bool writes) { ++(writes ? writes_[block & (kGroups - 1)] : reads_[block & (kBanks - 1)]); }

  // A group serves a read and a write, or a read from each of its two banks.
  int cycles() const {
    int most = 1;
    for (int group = 0; group < kGroups; ++group) {
      const int first = reads_[group], second = reads_[group + kGroups], writes = writes_[group];
      most = std::max({most, first, second, writes, (first + second + writes + 1) / 2});
    }
    return most;
  }

 private:
  static constexpr int kGroups = 8, kBanks = 16;

  int reads_[kBanks] = {}, writes_[kGroups] = {};
};

}  // namespace ascendc_sim
