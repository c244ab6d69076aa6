#include "machine/launch.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cstring>
#include <list>
#include <memory>
#include <optional>

#include "acl/acl_base.h"
#include "ascendc_sim/system.h"
#include "machine/events.h"
#include "machine/settings.h"
#include "report/report.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kGuardBytes = 1 << 20;
constexpr int64_t kStackBytes = 1 << 20;

// The stack and on-chip memory for one live core. Kept from launch to launch.
struct Fibre {
  Fibre() {
    int64_t bytes = kGuardBytes + kStackBytes;
    for (const MemorySpec& spec : kMemorySpecs) bytes += spec.bytes;
    void* mapping = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    mprotect(mapping, kGuardBytes, PROT_NONE);
    stack = static_cast<uint8_t*>(mapping) + kGuardBytes;
    uint8_t* next = stack + kStackBytes;
    for (int i = 0; i < kMemories; next += kMemorySpecs[i++].bytes) memory[i] = next;
  }

  void poison_once(const Launch& launch, Core::Kind kind) {
    uint64_t& last = poisoned_for[static_cast<int>(kind)];
    if (std::exchange(last, launch.serial) == launch.serial) return;
    for (int i = 0; i < kMemories; ++i) {
      const bool on_vector_core = static_cast<Hardware>(i) == Hardware::UB;
      if (on_vector_core == (kind == Core::Kind::Vector)) std::memset(memory[i], kPoison, kMemorySpecs[i].bytes);
    }
  }

  uint8_t* stack;
  std::array<uint8_t*, kMemories> memory;
  uint64_t poisoned_for[2] = {};
  ucontext_t context;
  std::optional<Core> core;
  const std::function<bool()>* ready = nullptr;  // set while it waits
  Origin waits_at = {};
};

std::vector<std::unique_ptr<Fibre>> fibres;
ucontext_t scheduler_context;
void (*run_body)(const void*);
const void* kernel_body;

void run_core() {
  run_body(kernel_body);
  Core& core = *running_core;
  core.hidden_stores.announce_and_forget();
  check_flags_consumed(core);
  if (core.registers.atomic != Atomic::None) Finding("flag-misuse.atomic-left-on", core.registers.atomic_set_at);
}

void enter(Core* core) {
  running_core = core;
  if (core != nullptr) block_idx = core->block;
  g_coreType = core == nullptr ? AscendC::MIX : core->kind == Core::Kind::Cube ? AscendC::AIC : AscendC::AIV;
  update_watched_addresses();
}

void retire(Fibre& fibre) {
  emit<Topic::Lifetimes>(&Listener::core_ended, *fibre.core);
  fibre.core.reset();
  fibre.ready = nullptr;
}

// True if the core ran to its end.
bool resume(Fibre& fibre) {
  fibre.ready = nullptr;
  enter(&*fibre.core);
  swapcontext(&scheduler_context, &fibre.context);
  const bool ended = fibre.ready == nullptr;
  if (ended) retire(fibre);
  enter(nullptr);
  return ended;
}

Fibre& start_core(Launch& launch, uint32_t id) {
  uint32_t slot = 0;
  while (slot < fibres.size() && fibres[slot]->core) ++slot;
  if (slot == fibres.size()) fibres.push_back(std::make_unique<Fibre>());
  Fibre& fibre = *fibres[slot];

  const int64_t block = id / launch.cores_per_block();
  const int64_t sub_block = static_cast<int>(id % launch.cores_per_block()) - launch.kernel.cubes_per_block;
  if (sub_block < 0) {
    fibre.core = Core{&launch, Core::Kind::Cube, id, slot, block, 0, block, fibre.memory};
  } else {
    const int64_t index = block * launch.kernel.vectors_per_block + sub_block;
    fibre.core = Core{&launch, Core::Kind::Vector, id, slot, block, sub_block, index, fibre.memory};
  }
  fibre.poison_once(launch, fibre.core->kind);
  getcontext(&fibre.context);
  fibre.context.uc_stack = {fibre.stack, 0, kStackBytes};
  fibre.context.uc_link = &scheduler_context;
  makecontext(&fibre.context, run_core, 0);
  emit<Topic::Lifetimes>(&Listener::core_began, *fibre.core);
  return fibre;
}

void report_deadlock(Launch& launch, const std::list<Fibre*>& waiting) {
  // A core that was stopped by a finding explains why the others wait.
  if (launch.device_error != 0) return;
  launch.device_error = ACL_ERROR_RT_VECTOR_CORE_TIMEOUT;
  std::vector<bool> waits(launch.blocks * launch.cores_per_block());
  for (const Fibre* fibre : waiting) waits[fibre->core->id] = true;
  const auto absent = std::find(waits.begin(), waits.end(), false);
  Fibre& first = *waiting.front();
  enter(&*first.core);
  Finding(absent != waits.end() ? "deadlock.core-left" : "deadlock.all-waiting", first.waits_at.site)
      .with("call", first.waits_at.call)
      .with("waiting", waiting.size())
      .with("cores", waits.size())
      .with("absent", (absent - waits.begin()) / launch.cores_per_block())
      .with("last", waiting.back()->core->index)
      .with("other", waiting.back()->waits_at);
  enter(nullptr);
}

}  // namespace

void write_json(Json& json, const Origin& origin) {
  json.begin_object().field("call", origin.call).field("at", origin.site).end_object();
}

int64_t Launch::blocks_at_once() const {
  return std::min<int64_t>(blocks, kernel.cubes_per_block > 0 ? settings().cube_cores : settings().vector_cores);
}

Launch::Operand& Launch::operand_for(Allocation& allocation) {
  if (allocation.launch != serial) {
    allocation.launch = serial;
    allocation.slot = operands.size();
    operands.push_back({&allocation});
  }
  return operands[allocation.slot];
}

uint32_t Launch::find_origin(const char* call, Site at) {
  const auto [found, added] = origin_indices.try_emplace({call, at.file, at.line}, origins.size());
  if (added) origins.push_back({call, at});
  return found->second;
}

void execute(Launch& launch, void (*run)(const void*), const void* body) {
  run_body = run;
  kernel_body = body;
  block_num = launch.blocks;
  subscribe_listeners();
  emit<Topic::Lifetimes>(&Listener::launch_began, launch);

  const uint32_t cores = launch.blocks * launch.cores_per_block();
  const size_t most_alive = launch.blocks_at_once() * launch.cores_per_block();
  std::list<Fibre*> waiting;
  for (uint32_t started = 0; started < cores || !waiting.empty();) {
    Fibre* next;
    if (started < cores && waiting.size() < most_alive) {
      next = &start_core(launch, started++);
    } else {
      const auto ready = std::find_if(waiting.begin(), waiting.end(), [](Fibre* fibre) { return (*fibre->ready)(); });
      if (ready == waiting.end()) break;
      next = *ready;
      waiting.erase(ready);
    }
    if (!resume(*next)) waiting.push_back(next);
  }
  if (!waiting.empty()) report_deadlock(launch, waiting);
  for (Fibre* fibre : waiting) retire(*fibre);
  end_meetings(launch);
  emit<Topic::Lifetimes>(&Listener::launch_ended, launch);
}

void block_until(const std::function<bool()>& ready, const char* call, Site site) {
  Fibre& fibre = *fibres[running_core->slot];
  fibre.ready = &ready;
  fibre.waits_at = {call, site};
  fibre.core->hidden_stores.announce();
  swapcontext(&fibre.context, &scheduler_context);
  fibre.core->hidden_stores.take_values();
}

void stop_core(Stop how) {
  int& error = running_core->launch->device_error;
  if (error == 0) error = how == Stop::Hang ? ACL_ERROR_RT_VECTOR_CORE_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
  setcontext(&scheduler_context);
  std::abort();
}

Range stack_of(const Core& core) {
  const auto bottom = reinterpret_cast<int64_t>(fibres[core.slot]->stack);
  return {bottom, bottom + kStackBytes};
}

bool overflowed_stack(const Core& core, const void* address) {
  const int64_t below = stack_of(core).begin - reinterpret_cast<int64_t>(address);
  return below > 0 && below <= kGuardBytes;
}

}  // namespace ascendc_sim
