#include "checks/core/static_tensors.h"

#include <string_view>

#include "machine/finding.h"

namespace ascendc_sim {
namespace {

// The basic calls that the manual's list for such kernels leaves out. It has no library call either.
constexpr std::string_view kCallsForPipes[] = {"AddDeqRelu",
                                               "Arrive",
                                               "CreateVecIndex",
                                               "Extract",
                                               "IBSet",
                                               "IBWait",
                                               "InitDetermineComputeWorkspace",
                                               "InitOutput",
                                               "NotifyNextBlock",
                                               "ReduceMax",
                                               "ReduceMin",
                                               "ReduceSum",
                                               "Select",
                                               "Sort",
                                               "SyncAll",
                                               "Wait",
                                               "WaitPreBlock"};

bool is_for_pipes(const Instruction& instruction) {
  // Only the form that is given its addresses in tensors, which it does nothing but read.
  if (instruction.name == std::string_view("TransDataTo5HD")) return !instruction.begin()->writes();
  return instruction.is_library_call ||
         std::find(std::begin(kCallsForPipes), std::end(kCallsForPipes), instruction.name) != std::end(kCallsForPipes);
}

// What PopStackBuffer gives.
bool is_rest_of_pipe(const Core& core, const Buffer& buffer) {
  return core.pipe.object != nullptr && buffer.extent.begin == core.pipe.used[static_cast<int>(buffer.memory)] &&
         buffer.extent.end == core.chip.spec_of(buffer.memory).bytes;
}

}  // namespace

void StaticTensorCheck::buffer_made(const Core& core, const Buffer& buffer) {
  if (first_ == 0 && core.threads == nullptr && buffer.owner == Buffer::Owner::Static && !is_rest_of_pipe(core, buffer))
    declared_.push_back(core.buffers.size() - 1);
}

void StaticTensorCheck::check(const Core& core, const Instruction& instruction) {
  if (instruction.is_of_threads() || core.threads != nullptr) return;
  if (!declared_.empty()) find_first(core);
  if (first_ == 0) return;
  if (core.pipe.object != nullptr) return tell_of_pipe(core);
  if (instruction.visit == 0 && is_for_pipes(instruction)) Finding("static-tensor.call", instruction);
  if (instruction.kind == Instruction::Kind::Scalar || instruction.kind == Instruction::Kind::Print) return;
  if (!core.is_initialised && !std::exchange(has_told_of_start_, true)) Finding("static-tensor.start", instruction);
  unfinished_ = {instruction.name, instruction.site};
}

void StaticTensorCheck::kernel_returned(const Core&) {
  if (unfinished_.call != nullptr) Finding("static-tensor.end", unfinished_.site).with("call", unfinished_.call);
}

// A library names its own buffers just after it has made them.
void StaticTensorCheck::find_first(const Core& core) {
  for (const uint32_t id : declared_) {
    if (first_ == 0 && !core.buffers[id].label) first_ = id;
  }
  declared_.clear();
}

void StaticTensorCheck::tell_of_pipe(const Core& core) {
  if (std::exchange(has_told_of_pipe_, true)) return;
  const Buffer& buffer = core.buffers[first_];
  Finding("static-tensor.beside-pipe", buffer.made_at).with("other", core.pipe.made_at);
}

}  // namespace ascendc_sim
