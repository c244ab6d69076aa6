#include "machine/scheduler.h"

#include <sys/mman.h>

#include <cstring>
#include <list>

#include "acl/acl_base.h"
#include "ascendc_sim/system.h"
#include "base/sanitizer.h"
#include "machine/attempt.h"
#include "machine/finding.h"
#include "machine/machine.h"
#include "machine/meetings.h"
#include "machine/neighbours.h"
#include "machine/stalls.h"

namespace ascendc_sim {

struct Fibre {
  Fibre(uint32_t number, const Chip& chip) {
    int64_t bytes = Core::kGuardBytes + Core::kStackBytes;
    for (const MemorySpec& spec : chip.memories) bytes += spec.bytes + kRedZoneBytes;
    void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    mprotect(mapping, Core::kGuardBytes, PROT_NONE);
    uint8_t* stack = static_cast<uint8_t*>(mapping) + Core::kGuardBytes;
    slot.number = number;
    slot.stack = addresses_of(stack, Core::kStackBytes);
    uint8_t* next = stack + Core::kStackBytes;
    for (int i = 0; i < kMemories; ++i) {
      slot.memory[i] = next;
      used[i] = {0, chip.memories[i].bytes};
      next += chip.memories[i].bytes;
      forbid_access(next, kRedZoneBytes);
      next += kRedZoneBytes;
    }
  }

  // So a core finds the same on the chip, whichever ran in its place before.
  void poison_for(const Core& next) {
    for (int i = 0; i < kMemories; ++i) {
      if (used[i].size() <= 0 || !(next.chip.memories[i].core == next.kind || next.launch->is_mixed())) continue;
      std::memset(slot.memory[i] + used[i].begin, kPoison, used[i].size());
      used[i] = {INT64_MAX / 2, 0};
    }
  }

  void note_use_by(const Core& last) {
    for (const Buffer& buffer : last.buffers) {
      const int i = static_cast<int>(buffer.memory);
      const Range all{0, last.chip.memories[i].bytes};
      used[i] = last.has_strayed ? all
                                 : all.clipped_to({std::min(used[i].begin, buffer.extent.begin),
                                                   std::max(used[i].end, buffer.extent.end)});
    }
  }

  CoreSlot slot;
  std::array<Range, kMemories> used;  // of each memory, since it was poisoned
  FibreContext context;
  std::optional<Core> core;
  bool is_waiting = false;
  const std::function<bool()>* ready = nullptr;  // null if it only lets the others run
  Origin waits_at = {};
};

namespace {

void enter(Core* core) {
  running_core = core;
  const bool has_both_units = core == nullptr || core->chip.is_coupled;
  g_coreType = has_both_units ? AscendC::MIX : core->kind == Core::Kind::Cube ? AscendC::AIC : AscendC::AIV;
  if (core == nullptr) return;
  block_idx = core->block;
  block_num = core->launch->blocks;
}

void retire(Fibre& fibre) {
  emit<Topic::Lifetimes>(&Listener::core_ended, *fibre.core);
  fibre.note_use_by(*fibre.core);
  fibre.core.reset();
}

void report_deadlock(Launch& launch, const std::list<Fibre*>& waiting) {
  // A core that was stopped by a finding explains why the others wait.
  if (launch.device_error != 0) return;
  launch.device_error = ACL_ERROR_RT_VECTOR_CORE_TIMEOUT;
  std::vector<bool> waits(launch.blocks * launch.cores_per_block());
  for (const Fibre* fibre : waiting) waits[fibre->core->id] = true;
  // The core whose sender has left is the cause of the others' waiting.
  Fibre* told = waiting.front();
  std::optional<AwaitedFlag> flag = awaited_flag(*told->core, waits);
  for (Fibre* fibre : waiting) {
    if (flag && !waits[flag->sender]) break;
    if (const auto own = awaited_flag(*fibre->core, waits); own && !waits[own->sender]) told = fibre, flag = own;
  }
  enter(&*told->core);
  const uint32_t absent = std::find(waits.begin(), waits.end(), false) - waits.begin();
  if (flag) {
    const auto sender =
        std::find_if(waiting.begin(), waiting.end(), [&](Fibre* each) { return each->core->id == flag->sender; });
    // On the device, the other pipes of such a core go on, and may set the flag that is missing.
    const bool may_go_on =
        std::any_of(waiting.begin(), waiting.end(), [&](Fibre* each) { return waits_with_one_pipe(*each->core); });
    Finding finding(sender == waiting.end() ? "deadlock.sender-left"
                    : may_go_on             ? "not-simulated.pipe-wait"
                                            : "deadlock.sender-waits",
                    told->waits_at.site);
    finding.with("call", told->waits_at.call).with("id", flag->id).with("core", launch.name_of_core(told->core->id));
    finding.with("sender", launch.name_of_core(flag->sender));
    if (sender != waiting.end()) finding.with("other", (*sender)->waits_at);
    if (sender == waiting.end()) finding.with("sets", flag->sets);
  } else {
    Finding(absent < waits.size() ? "deadlock.core-left" : "deadlock.all-waiting", told->waits_at.site)
        .with("call", told->waits_at.call)
        .with("waiting", waiting.size())
        .with("cores", waits.size())
        .with("absent", launch.name_of_core(absent))
        .with("last", launch.name_of_core(waiting.back()->core->id))
        .with("other", waiting.back()->waits_at);
  }
  launch.machine.reporter.mark_fatal();
  enter(nullptr);
}

}  // namespace

Scheduler::Scheduler() = default;
Scheduler::~Scheduler() = default;

// A block gets as far as it can before the next begins. So a launch does the same, block for block, as its parts do.
void Scheduler::run(Launch& launch) {
  const uint32_t per_block = launch.cores_per_block(), end = launch.own_blocks().end * per_block;
  const size_t most_alive = launch.blocks_at_once() * per_block;
  const auto is_given_up = [&] {
    return launch.attempt != nullptr ? launch.attempt->is_given_up() : launch.must_repeat;
  };
  const std::function<bool()> at_once = [] { return true; };
  std::list<Fibre*> waiting;
  for (uint32_t started = launch.own_blocks().begin * per_block; !is_given_up();) {
    const bool can_start = started < end && waiting.size() < most_alive;
    const auto ready = can_start && started % per_block != 0
                           ? waiting.end()
                           : std::find_if(waiting.begin(), waiting.end(), [&](Fibre* fibre) {
                               return fibre->ready != nullptr ? (*fibre->ready)() : !can_start;
                             });
    if (ready == waiting.end() && !can_start) break;
    Fibre& next = ready != waiting.end() ? **ready : start_core(launch, started++);
    if (ready != waiting.end()) waiting.erase(ready);
    while (started % per_block != 0 && has_neighbours(launch)) {
      waiting.push_back(&start_core(launch, started++));
      waiting.back()->ready = &at_once;
    }
    if (!resume(next)) waiting.push_back(&next);
  }
  if (!waiting.empty() && !gives_up_part() && !launch.must_repeat) report_deadlock(launch, waiting);
  for (Fibre* fibre : waiting) retire(*fibre);
}

void Scheduler::run_core() {
  Core& core = *running_core;
  Scheduler& scheduler = core.launch->machine.scheduler;
  FibreContext::entered_from(scheduler.context_);
  const auto own_code = core.kind == Core::Kind::Cube ? core.launch->kernel.run_on_cube : nullptr;
  (own_code != nullptr ? own_code : core.launch->run_body)(core.launch->body);
  core.hidden_stores.announce_and_forget();
  core.streaks.announce();
  require_no_stall(core);
  if (const Registers& left = core.registers; left.mask_mode_set_at.file != nullptr || core.is_initialised)
    core.launch->machine.counter_mode_left_at = left.mask.counts ? left.mask_mode_set_at : Site{};
  emit<Topic::Flags>(&Listener::kernel_returned, core);
  scheduler.context_.enter_for_good();
}

Fibre& Scheduler::start_core(Launch& launch, uint32_t id) {
  uint32_t slot = 0;
  while (slot < fibres_.size() && fibres_[slot]->core) ++slot;
  if (slot == fibres_.size()) fibres_.push_back(std::make_unique<Fibre>(slot, launch.machine.chip));
  Fibre& fibre = *fibres_[slot];
  Core& core = fibre.core.emplace(launch, id, fibre.slot);
  fibre.poison_for(core);
  fibre.context.prepare(core.stack, run_core);
  launch.machine.audience().subscribe_to(core);
  emit<Topic::Lifetimes>(&Listener::core_began, core);
  return fibre;
}

// True if the core ran to its end.
bool Scheduler::resume(Fibre& fibre) {
  fibre.is_waiting = false;
  enter(&*fibre.core);
  context_.switch_to(fibre.context);
  const bool ended = !fibre.is_waiting;
  if (ended) retire(fibre);
  enter(nullptr);
  return ended;
}

void Scheduler::block(Core& core, const std::function<bool()>* ready, Origin at) {
  Fibre& fibre = *fibres_[core.slot];
  core.hidden_stores.announce();
  core.streaks.announce();
  fibre.is_waiting = true;
  fibre.ready = ready;
  fibre.waits_at = at;
  fibre.context.switch_to(context_);
  core.hidden_stores.take_values();
}

Core* Scheduler::live_core(uint32_t id) const {
  for (const std::unique_ptr<Fibre>& fibre : fibres_) {
    if (fibre->core && fibre->core->id == id) return &*fibre->core;
  }
  return nullptr;
}

void Scheduler::abandon_core() { context_.enter_for_good(); }

void block_until(const std::function<bool()>& ready, const char* call, Site site) {
  running_core->launch->machine.scheduler.block(*running_core, &ready, {call, site});
}

void let_others_run(const char* call, Site site) {
  gives_up_part();
  running_core->launch->machine.scheduler.block(*running_core, nullptr, {call, site});
}

void ask_for_repeat() {
  gives_up_part();
  running_core->launch->must_repeat = true;
  running_core->launch->machine.scheduler.abandon_core();
}

void stop_core(Stop how) {
  Launch& launch = *running_core->launch;
  launch.machine.reporter.mark_fatal();
  running_core->streaks.announce();
  if (launch.device_error == 0)
    launch.device_error = how == Stop::Hang ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
  launch.machine.scheduler.abandon_core();
}

}  // namespace ascendc_sim
