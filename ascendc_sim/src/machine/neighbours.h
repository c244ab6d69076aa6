// On Ascend 950 the cube core writes into the Unified Buffers of its block, and the vector cores into its L1. Such an
// instruction works on its own core's copy of that memory, with all checks of one core. Its result is then delivered.
#pragma once

#include "machine/events.h"
#include "machine/instruction.h"
#include "machine/machine.h"

namespace ascendc_sim {

inline bool has_neighbours(const Launch& launch) { return launch.machine.chip.has_950_cube() && launch.is_mixed(); }

// A queue of TSCM buffers is the Matmul library's, which sends them on itself.
inline bool writes_to_neighbour(const Instruction& instruction, const Access& access) {
  const Core& core = instruction.core;
  if (!access.writes() || access.buffer == nullptr || !has_neighbours(*core.launch)) return false;
  if (core.kind == Core::Kind::Cube)
    return access.memory == Hardware::UB && (instruction.pipe == PIPE_FIX || instruction.pipe == PIPE_MTE1);
  return access.memory == Hardware::L1 && instruction.pipe == PIPE_MTE3 &&
         !(access.buffer->position == TPosition::TSCM && access.buffer->owner == Buffer::Owner::Queue);
}

// After an instruction has been carried out. A cube core says to which of its vector cores.
inline void deliver(const Instruction& instruction, int64_t sub_block = 0) {
  const Core& core = instruction.core;
  const Access& written = *instruction.begin();
  if (!writes_to_neighbour(instruction, written)) return;
  Launch& launch = *core.launch;
  const uint32_t id = core.block * launch.cores_per_block() + (core.kind == Core::Kind::Cube ? 1 + sub_block : 0);
  Core* const owner = launch.machine.scheduler.live_core(id);
  emit<Topic::Meetings>(&Listener::delivering, core, instruction, id, owner);
  if (owner == nullptr) return;
  owner->has_strayed = true;
  written.for_each_range([&](Range range) {
    std::memcpy(owner->bytes_of(written.memory) + range.begin, core.bytes_of(written.memory) + range.begin,
                range.size());
  });
}

}  // namespace ascendc_sim
