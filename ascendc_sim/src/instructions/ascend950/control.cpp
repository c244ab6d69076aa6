#include "ascendc_sim/ascend950/control.h"

#include "ascendc_sim/signals.h"
#include "instructions/numbers.h"
#include "machine/events.h"
#include "machine/finding.h"
#include "machine/launch.h"

namespace ascendc_sim::ascend950 {
namespace {

constexpr uint32_t kFirstSystemMutex = 28;

struct Mutexes {
  struct State {
    pipe_t pipe = PIPE_ALL;  // that holds it, or held it last
    Site locked_at = {};
  };

  std::array<State, kMutexes> states;
  uint32_t allocated = 0;  // a bit each
};

template <typename T>
T updated(Update update, T old, T value, T expected) {
  if constexpr (std::is_integral_v<T>) {
    if (update == Update::And) return old & value;
    if (update == Update::Or) return old | value;
    if (update == Update::Xor) return old ^ value;
  }
  switch (update) {
    case Update::Add: return old + value;
    case Update::Sub: return old - value;
    case Update::Max: return maximum(old, value);
    case Update::Min: return minimum(old, value);
    case Update::CompareAndSwap: return old == expected ? value : old;
    case Update::Increment: return old >= value ? 0 : old + 1;
    case Update::Decrement: return old == 0 || old > value ? value : old - 1;
    default: return value;
  }
}

void require_id(const char* call, uint32_t id, Site site) {
  if (id < kMutexes) return;
  Finding("bad-parameter.range", site)
      .with("call", call)
      .with("parameter", "id")
      .with("value", id)
      .with("least", 0)
      .with("most", kMutexes - 1);
  stop_core(Stop::Exception);
}

}  // namespace

// A load and a store past the cache, between which no other core runs. What changes nothing stores nothing, so a loop
// that spins on it is seen to poll.
void update_atomically(const char* call, Update update, DType dtype, void* address, void* value, const void* expected,
                       Site site) {
  with_type(dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if constexpr (kIsOneOf<T, int32_t, uint32_t, int64_t, uint64_t, float>) {
      if (const auto excess = reinterpret_cast<uintptr_t>(address) % sizeof(T); excess != 0) {
        Finding("misaligned.atomic", site).with("call", call).with("alignment", sizeof(T));
        stop_core(Stop::Exception);
      }
      T old;
      read_uncached(address, &old, sizeof old, site, call);
      const T result = updated(update, old, *static_cast<const T*>(value), *static_cast<const T*>(expected));
      if (std::memcmp(&result, &old, sizeof old) != 0) write_uncached(address, &result, sizeof result, site, call);
      *static_cast<T*>(value) = old;
    }
  });
}

void lock(pipe_t pipe, uint32_t id, bool waits, Site site) {
  Core& core = core_at(site);
  require_id("Mutex::Lock", id, site);
  if (!core.has_pipe(pipe)) return;
  Mutexes::State& state = core.parts.get<Mutexes>().states[id];
  if ((core.registers.locked_mutexes >> id & 1) != 0)
    Finding("flag-misuse.mutex-locked", site).with("id", id).with("other", state.locked_at);
  // A pipe does not wait for itself.
  if (waits && state.pipe != PIPE_ALL && state.pipe != pipe)
    emit<Topic::Sync>(&Listener::wait, core,
                      Handoff{Handoff::kFirstOfMutexes + id, state.pipe, pipe, "Mutex::Lock", site});
  state = {pipe, site};
  core.registers.locked_mutexes |= 1u << id;
  core.registers.mutex_locked_at = site;
}

void unlock(pipe_t pipe, uint32_t id, bool waits, Site site) {
  Core& core = core_at(site);
  require_id("Mutex::Unlock", id, site);
  if (!core.has_pipe(pipe)) return;
  Mutexes& mutexes = core.parts.get<Mutexes>();
  uint32_t& locked = core.registers.locked_mutexes;
  if ((locked >> id & 1) == 0 || mutexes.states[id].pipe != pipe)
    Finding("flag-misuse.mutex-not-held", site).with("id", id).with("pipe", name_of(pipe));
  locked &= ~(1u << id);
  if (locked != 0) core.registers.mutex_locked_at = mutexes.states[__builtin_ctz(locked)].locked_at;
  mutexes.states[id].pipe = waits ? pipe : PIPE_ALL;
  if (waits)
    emit<Topic::Sync>(&Listener::signal, core,
                      Handoff{Handoff::kFirstOfMutexes + id, pipe, pipe, "Mutex::Unlock", site});
}

uint8_t allocate_mutex(Site site) {
  uint32_t& allocated = core_at(site).parts.get<Mutexes>().allocated;
  const uint32_t id = __builtin_ctz(~allocated);
  if (id >= kFirstSystemMutex) {
    Finding("flag-misuse.no-mutexes", site).with("most", kFirstSystemMutex);
    stop_core(Stop::Exception);
  }
  allocated |= 1u << id;
  return id;
}

void release_mutex(uint32_t id, Site site) {
  Core& core = core_at(site);
  require_id("ReleaseMutexID", id, site);
  core.parts.get<Mutexes>().allocated &= ~(1u << id);
}

}  // namespace ascendc_sim::ascend950
