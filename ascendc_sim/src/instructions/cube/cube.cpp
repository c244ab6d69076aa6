#include "instructions/cube/cube.h"

#include "machine/finding.h"

namespace ascendc_sim {
namespace {

template <typename Visit>
void for_each_unit(const Instruction& instruction, const Access& results, Visit visit) {
  auto& units = cube_registers(instruction.site).units;
  results.for_each_range([&](Range range) {
    range = range.clipped_to({0, spec_of(Hardware::L0C).bytes});
    for (int64_t at = range.begin / kResultFractalBytes; at * kResultFractalBytes < range.end; ++at) visit(units[at]);
  });
}

}  // namespace

Hardware memory_of(const Core& core, const Local& tensor) {
  const bool has_buffer = tensor.buffer_ != 0 && tensor.buffer_ < core.buffers.size();
  return has_buffer ? core.buffers[tensor.buffer_].memory : Hardware::MAX;
}

bool require_memory(const Instruction& instruction, Name role, const Local& tensor,
                    std::initializer_list<Hardware> accepted) {
  const Hardware memory = memory_of(instruction.core, tensor);
  if (std::find(accepted.begin(), accepted.end(), memory) != accepted.end()) return true;
  if (memory == Hardware::MAX) {
    Finding("queue-misuse.no-tensor", instruction);
    return false;
  }
  std::vector<Phrase> names;
  for (const Hardware each : accepted) names.push_back(Name(spec_of(each).name));
  Finding("bad-parameter.memory", instruction, role.variant())
      .with("role", role)
      .with("buffer", instruction.core.buffers[tensor.buffer_])
      .with("memory", spec_of(memory).name)
      .with("accepted", joined(term("either"), names));
  return false;
}

bool check_multiple(const Instruction& instruction, Name parameter, int64_t value, int64_t unit) {
  if (value % unit == 0) return true;
  Finding("bad-parameter.multiple", instruction).with("parameter", parameter).with("value", value).with("unit", unit);
  return false;
}

void await_units(const Instruction& instruction, const Access& results, uint8_t unit_flag) {
  if (unit_flag == 0 || !instruction.core.has_cube()) return;
  if (!check_range(instruction, "unitFlag", unit_flag, 2, 3)) stop_core(Stop::Exception);
  const bool reads = instruction.pipe == PIPE_FIX;
  uint32_t awaited = 0;
  for_each_unit(instruction, results, [&](const CubeRegisters::Unit& unit) {
    if (unit.full != reads) {
      Finding(reads ? "deadlock.unit-never-filled" : "deadlock.unit-never-emptied", instruction);
      stop_core(Stop::Hang);
    }
    if (unit.handoff == 0 || std::exchange(awaited, unit.handoff) == unit.handoff) return;
    emit<Topic::Sync>(
        &Listener::wait, instruction.core,
        Handoff{unit.handoff, reads ? PIPE_M : PIPE_FIX, instruction.pipe, "unitFlag", instruction.site, true});
  });
}

void pass_units(const Instruction& instruction, const Access& results, uint8_t unit_flag) {
  if (unit_flag != 3 || !instruction.core.has_cube()) return;
  const bool reads = instruction.pipe == PIPE_FIX;
  const uint32_t handoff = Handoff::kFirstOfUnits + cube_registers(instruction.site).unit_handoffs++ % Handoff::kUnits;
  emit<Topic::Sync>(&Listener::signal, instruction.core,
                    Handoff{handoff, instruction.pipe, reads ? PIPE_M : PIPE_FIX, "unitFlag", instruction.site, true});
  for_each_unit(instruction, results, [&](CubeRegisters::Unit& unit) { unit = {!reads, handoff}; });
}

}  // namespace ascendc_sim
