#include "machine/instruction.h"

#include "acl/acl_base.h"
#include "machine/events.h"
#include "machine/finding.h"
#include "machine/machine.h"
#include "machine/probes.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kPrefetchBytes = 1024;

// Sets `contained`, and says whether the simulator can touch the bytes without harm.
bool locate(const Chip& chip, Access& access) {
  if (!access.is_global()) {
    access.contained = access.buffer != nullptr && access.buffer->extent.covers(access.hull);
    return access.buffer != nullptr && Range{0, chip.spec_of(access.memory).bytes}.covers(access.hull);
  }
  if (access.allocation == nullptr || access.allocation->freed) return false;
  const int64_t bytes = access.allocation->bytes;
  access.contained = Range{0, bytes + kBlockBytes - 1}.covers(access.hull);
  return Range{0, bytes + Allocation::kSlack}.covers(access.hull);
}

[[gnu::noinline]] void wait_for_buffer(Core& core, const Access& access, const Instruction& instruction) {
  const uint8_t busy = access.buffer->writers | (access.writes() ? access.buffer->readers : 0);
  if (busy == 0) return;
  for (uint8_t pipe = PIPE_V; pipe < PIPE_ALL; ++pipe) {
    if ((busy >> pipe & 1) != 0) auto_sync(core, pipe_t{pipe}, instruction.name, instruction.site);
  }
  access.buffer->writers &= ~busy;
  access.buffer->readers &= ~busy;
}

// Both kinds of core run all of a mixed kernel, and each skips the instructions that are for the other's memories.
__attribute__((noinline)) bool can_reach(const Instruction& instruction, const Access& access) {
  const bool mixed = instruction.core.launch->is_mixed();
  const bool on_cube = instruction.core.kind == Core::Kind::Cube;
  const MemorySpec& spec = instruction.core.chip.spec_of(access.memory);
  const bool own = spec.core == instruction.core.kind || (mixed && access.buffer->position == TPosition::TSCM);
  if (!own && mixed) return false;
  if (own && (instruction.kind == Instruction::Kind::Print || (spec.closed_to >> instruction.pipe & 1) == 0))
    return true;
  Finding(own ? "unsupported.cube-memory" : "unsupported.wrong-core", instruction)
      .with("buffer", *access.buffer)
      .with("memory", spec.name)
      .with("kind", on_cube ? term("cube") : term("vector"));
  stop_core(Stop::Exception);
}

void note_global_access(Launch& launch, const Access& access) {
  Allocation& allocation = *access.allocation;
  Launch::Operand& operand = launch.operands[allocation.slot];
  (access.writes() ? operand.written : operand.read) = true;
  // A tile loop takes the same step again, and the checks in between hide the wait for that tile.
  const int64_t step = access.hull.begin - std::exchange(operand.last_start, access.hull.begin);
  const uint8_t* next = allocation.base + access.hull.begin + step;
  for (const uint8_t* end = next + std::min(access.row_bytes, kPrefetchBytes); next < end; next += 64)
    __builtin_prefetch(next);
  if (access.writes() && allocation.changed)
    access.for_each_range([&](Range range) { allocation.changed->add(range.clipped_to({0, allocation.bytes})); });
  if (allocation.written.covers(access.hull)) return;
  access.for_each_range([&](Range range) {
    if (access.use != Use::Write) allocation.fill_unwritten(range, launch.machine.settings.fresh_byte);
    if (access.writes()) allocation.written.add(range.clipped_to({0, allocation.bytes}));
  });
}

}  // namespace

Access& Access::rows(uint32_t rows, int64_t start_to_start) {
  count = rows;
  pitch = start_to_start;
  hull.end = hull.begin + (rows - 1) * pitch + row_bytes;
  if (pitch == row_bytes) {
    count = 1;
    row_bytes = pitch = hull.size();
  }
  return *this;
}

Access& Access::ranges(const std::vector<Range>& listed) {
  list = listed.data();
  count = listed.size();
  hull = listed.empty() ? Range{start, start} : listed.front();
  for (const Range& range : listed) hull = {std::min(hull.begin, range.begin), std::max(hull.end, range.end)};
  return *this;
}

Access& Instruction::add(Name role, Use use, const Local& tensor, int64_t bytes, uint32_t element) {
  Access& access = *new (&accesses_[count_++]) Access(role, use, tensor.address_, bytes, element);
  const bool has_buffer = tensor.buffer_ != 0 && tensor.buffer_ < core.buffers.size();
  access.buffer = has_buffer ? &core.buffers[tensor.buffer_] : nullptr;
  access.memory = has_buffer ? access.buffer->memory : Hardware::UB;
  access.dtype = tensor.dtype_;
  access.alignment = pipe == PIPE_S ? 1 : core.chip.spec_of(access.memory).alignment;
  return access;
}

Access& Instruction::add(Name role, Use use, const Global& tensor, int64_t bytes, uint32_t element) {
  const uint64_t base = tensor.allocation_ != nullptr ? reinterpret_cast<uint64_t>(tensor.allocation_->base) : 0;
  Access& access = *new (&accesses_[count_++]) Access(role, use, tensor.address_ - base, bytes, element);
  access.allocation = tensor.allocation_;
  access.bypasses_l2 = tensor.bypasses_l2_;
  access.alignment = element;
  if (access.allocation != nullptr && access.allocation->launch != core.launch->serial)
    core.launch->operand_for(*access.allocation);
  return access;
}

bool Instruction::issue() {
  if (__builtin_expect(core.waiting_loops != 0 || core.has_cut_value, 0)) attend_to_probes(*this);
  bool possible = true;
  for (uint32_t i = 0; i < count_; ++i) {
    Access& access = accesses_[i];
    possible &= locate(core.chip, access);
    if (access.buffer == nullptr) continue;
    const MemorySpec& spec = core.chip.spec_of(access.memory);
    if ((spec.core != core.kind || spec.closed_to != 0) && !can_reach(*this, access)) return false;
    if (kind == Kind::Print) continue;
    if (pipe == PIPE_S) {
      wait_for_buffer(core, access, *this);
    } else {
      (access.writes() ? access.buffer->writers : access.buffer->readers) |= 1 << pipe;
    }
  }
  time = core.last_issued[pipe] = ++core.clock;
  emit<Topic::Instructions>(&Listener::instruction, core, *this);
  if (!possible) {
    core.launch->machine.reporter.mark_fatal();
    core.launch->device_error = ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
    return false;
  }
  for (const Access& access : *this) {
    if (access.is_global()) note_global_access(*core.launch, access);
  }
  return true;
}

void auto_sync(Core& core, pipe_t awaited, const char* call, Site site) {
  if (!core.auto_sync) return;
  const Handoff handoff{Handoff::kAutomatic, awaited, PIPE_S, call, site};
  emit<Topic::Sync>(&Listener::signal, core, handoff);
  emit<Topic::Sync>(&Listener::wait, core, handoff);
}

bool check_range(const Instruction& instruction, Name parameter, int64_t value, int64_t least, int64_t most) {
  if (least <= value && value <= most) return true;
  Finding("bad-parameter.range", instruction, parameter.variant())
      .with("parameter", parameter)
      .with("value", value)
      .with("least", least)
      .with("most", most);
  return false;
}

}  // namespace ascendc_sim
