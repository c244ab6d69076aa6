#include "machine/instruction.h"

#include "acl/acl_base.h"
#include "machine/attempt.h"
#include "machine/events.h"
#include "machine/finding.h"
#include "machine/machine.h"
#include "machine/neighbours.h"
#include "machine/probes.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kPrefetchBytes = 1024;

// Nearly every access is inside its memory, aligned, and the kernel's to make. Sets `contained` for such a one.
bool is_plain(const Chip& chip, Access& access) {
  if ((access.start & (access.alignment - 1)) != 0) return false;
  if (const Buffer* buffer = access.buffer) {
    return access.contained = buffer->state == Buffer::State::Held && buffer->extent.covers(access.hull) &&
                              access.hull.end <= chip.spec_of(access.memory).bytes;
  }
  const Allocation* allocation = access.allocation;
  return access.contained =
             allocation != nullptr && !allocation->freed && Range{0, allocation->bytes}.covers(access.hull);
}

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
  if (writes_to_neighbour(instruction, access)) return true;
  if (on_cube && access.memory == Hardware::L1 && instruction.pipe == PIPE_MTE3 && instruction.global != nullptr)
    refuse_on_950("unsupported.l1-to-gm", instruction.name, instruction.site);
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

[[gnu::noinline]] void note_first_store(Launch& launch, Launch::Operand& operand) {
  if (launch.attempt != nullptr && !launch.attempt->secure(*operand.allocation)) gives_up_part();
  operand.written = true;
}

[[gnu::noinline]] void note_unwritten(const Launch& launch, const Access& access) {
  Allocation& allocation = *access.allocation;
  access.for_each_range([&](Range range) {
    if (access.use != Use::Write && allocation.is_withheld && !allocation.written.covers(range)) ask_for_repeat();
    if (access.use != Use::Write) allocation.fill_unwritten(range, launch.machine.settings.fresh_byte);
    if (access.writes()) allocation.written.add(range.clipped_to({0, allocation.bytes}));
  });
}

void note_global_access(Launch& launch, const Access& access) {
  const Allocation& allocation = *access.allocation;
  Launch::Operand& operand = launch.operands[allocation.slot];
  // A tile loop takes the same step again, and the checks in between hide the wait for that tile.
  const int64_t step = access.hull.begin - std::exchange(operand.last_start, access.hull.begin);
  const uint8_t* next = allocation.base + access.hull.begin + step;
  for (const uint8_t* end = next + std::min(access.row_bytes, kPrefetchBytes); next < end; next += 64)
    __builtin_prefetch(next);
  operand.read |= access.use != Use::Write;
  if (access.writes()) {
    if (!operand.written) note_first_store(launch, operand);
    // Sums from several blocks depend on their order.
    if (access.use == Use::Atomic) gives_up_part();
    access.for_each_range([&](Range range) { operand.stored.add(range.clipped_to({0, allocation.bytes})); });
  }
  if (!allocation.written.covers(access.hull)) note_unwritten(launch, access);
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

bool Instruction::issue() {
  if (__builtin_expect(core.waiting_loops != 0 || core.has_cut_value, 0)) attend_to_probes(*this);
  bool possible = true, is_suspect = false;
  for (Access *next = accesses_, *end = next + count_; next != end; ++next) {
    Access& access = *next;
    if (__builtin_expect(!is_plain(core.chip, access), 0)) {
      possible &= locate(core.chip, access);
      is_suspect = true;
      core.has_strayed |= !access.contained;
    }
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
  if (__builtin_expect(is_suspect, 0)) emit<Topic::Suspects>(&Listener::suspect, core, *this);
  emit<Topic::Instructions>(&Listener::instruction, core, *this);
  Launch& launch = *core.launch;
  if (launch.attempt != nullptr && launch.attempt->is_given_up()) gives_up_part();
  if (!possible) {
    launch.machine.reporter.mark_fatal();
    launch.device_error = ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
    return false;
  }
  if (launch.machine.settings.only_estimates) return false;
  if (global != nullptr) note_global_access(launch, *global);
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
