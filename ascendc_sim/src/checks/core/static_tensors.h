// The manual's rules for a kernel that places its own tensors, and so has no TPipe to set up and end it.
#pragma once

#include "machine/events.h"
#include "machine/instruction.h"

namespace ascendc_sim {

class StaticTensorCheck final : public Listener {
 public:
  void core_began(const Core&) override { *this = {}; }
  void buffer_made(const Core& core, const Buffer& buffer) override;
  void kernel_returned(const Core&) override;

  void instruction(const Core& core, const Instruction& instruction) override {
    if (first_ != 0 || !declared_.empty()) check(core, instruction);
  }

  void barrier(const Core&, pipe_t pipe, Site) override {
    if (pipe == PIPE_ALL) unfinished_ = {};
  }

 private:
  void check(const Core& core, const Instruction& instruction);
  void find_first(const Core& core);
  void tell_of_pipe(const Core& core);

  std::vector<uint32_t> declared_;  // since the last instruction
  uint32_t first_ = 0;              // of the kernel's own static tensors
  bool has_told_of_start_ = false;
  bool has_told_of_pipe_ = false;
  Origin unfinished_ = {};  // the last instruction since a barrier of all pipes
};

}  // namespace ascendc_sim
