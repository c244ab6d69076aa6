#include "checks/core/local_races.h"

#include "machine/stalls.h"

namespace ascendc_sim {
namespace {

// A load over a result that nothing has used is a store with its arguments swapped. A fill is meant to be covered.
bool buries_a_result(const Instruction& instruction, const Stamp& unread) {
  return instruction.pipe == PIPE_MTE2 && unread.pipe == PIPE_V &&
         std::string_view(instruction.core.launch->origins[unread.origin].call) != "Duplicate";
}

}  // namespace

void LocalRaceCheck::report(const Instruction& instruction, const Access& access, const Stamp& earlier, Range shared,
                            bool wrote, bool unread) {
  // A tensor used outside its turn in the queue has a finding of its own.
  if (earlier.time == instruction.time || access.buffer->state != Buffer::State::Held) return;
  const Core& core = instruction.core;
  // Where the vector unit has registers, each of its functions ends before the next begins.
  if (core.chip.has_registers && earlier.pipe == PIPE_V && instruction.pipe == PIPE_V) return;
  if (overtakes(core, instruction.pipe, earlier.pipe, earlier.time)) {
    Finding("not-simulated.overtaking", instruction).with("other", core.launch->origins[earlier.origin]);
    return;
  }
  const Conflict conflict(instruction, access, earlier, wrote);
  const Buffer& buffer = *access.buffer;
  if (earlier.pipe == instruction.pipe && wrote && access.writes() && instruction.pipe != PIPE_V) {
    return rewrites_.add(core.bytes_of(access.memory) + shared.begin, shared.size(), [conflict, buffer](bool is_same) {
      conflict.report(is_same ? "missing-sync.same-value" : "missing-sync.same-pipe", conflict.pipe)
          .with("what", buffer);
    });
  }
  const Site* early_flag = order_.flag_set_before(earlier.pipe, earlier.time, instruction.pipe);
  const char* code = earlier.pipe == instruction.pipe                       ? "missing-sync.same-pipe"
                     : early_flag != nullptr                                ? "missing-sync.early-flag"
                     : unread && buries_a_result(instruction, earlier)      ? "missing-sync.swapped-copy"
                     : earlier.pipe == PIPE_S || instruction.pipe == PIPE_S ? "missing-sync.scalar"
                     : access.writes()                                      ? "missing-sync.overwrite"
                                                                            : "missing-sync.early-read";
  Finding finding = conflict.report(code, earlier.pipe);
  finding.with("what", buffer);
  if (early_flag != nullptr) finding.with("flag", *early_flag);
}

}  // namespace ascendc_sim
