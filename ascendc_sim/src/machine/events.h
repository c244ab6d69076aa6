// What the machine announces. Checks, the cost model and the trace only listen.
#pragma once

#include "base/state_at.h"
#include "machine/core.h"

namespace ascendc_sim {

class Instruction;
struct Renumbering;

// One pipe lets another go on: a flag, a queue call or a wait that the compiler inserts.
struct Handoff {
  // Flags come first, then mutexes, the compiler's own, the cube's unit flags and the Matmul library's, then one for
  // each buffer of the TPipe.
  static constexpr uint32_t kFirstOfMutexes = kFlags;
  static constexpr uint32_t kAutomatic = kFirstOfMutexes + kMutexes;
  static constexpr uint32_t kFirstOfUnits = kAutomatic + 1, kUnits = 32;
  static constexpr uint32_t kFirstOfMatmul = kFirstOfUnits + kUnits, kMatmuls = 80;
  static constexpr uint32_t kFirstOfBuffers = kFirstOfMatmul + kMatmuls;
  static constexpr uint32_t kCount = kFirstOfBuffers + kMostPipeBuffers;

  uint32_t id;
  pipe_t from;
  pipe_t to;
  const char* call;
  Site site;
  bool streams = false;  // the next pipe may start on the first results of the latest instruction
  uint32_t queue = 0;    // whose buffer is waited for
};

// Cores meet on a channel: some publish what their pipes have done, and others acquire all of it.
struct Meeting {
  uint32_t channel;
  bool opens;   // the first arrival: whatever the channel held belongs to an earlier meeting
  pipe_t pipe;  // whose work is published, or that waits
  const char* call;
  Site site;
  int flag = -1;  // of a CrossCoreSetFlag
};

// Hears the events of cores. One that belongs to a core hears only that core.
class Listener {
 public:
  virtual ~Listener() = default;

  // The instructions that a member of a chorus hears.
  static constexpr bool hears(const Instruction&) { return true; }

  // Lifetimes, which every listener hears.
  virtual void core_began(const Core&) {}
  virtual void core_ended(const Core&) {}

  // Suspects: an instruction with an operand that is out of bounds, is misaligned, or is not the kernel's to use.
  virtual void suspect(const Core&, const Instruction&) {}

  // Instructions. An instruction is announced before it changes memory.
  virtual void instruction(const Core&, const Instruction&) {}
  virtual void cache_flushed(const Core&, Range /*addresses*/) {}

  // Sync
  virtual void signal(const Core&, const Handoff&) {}
  virtual void wait(const Core&, const Handoff&) {}
  virtual void barrier(const Core&, pipe_t, Site) {}
  virtual void scalar_work(const Core&, float /*cycles*/) {}  // of a library, between its instructions

  // Meetings
  virtual void publish(const Core&, const Meeting&) {}
  virtual void acquire(const Core&, const Meeting&) {}
  // The first operand of an instruction is about to reach the memory of another core. `owner` is null if that has
  // ended.
  virtual void delivering(const Core&, const Instruction&, uint32_t /*owner_id*/, const Core* /*owner*/) {}

  // Memory: a buffer is declared, or is handed out by AllocTensor.
  virtual void buffer_made(const Core&, const Buffer&) {}
  virtual void buffer_allocated(const Core&, const Buffer&) {}

  // Buffers: one is about to be queued, is asked for its first bytes, or ends with its TPipe.
  virtual void enqueuing(const Core&, const Queue&, const Buffer&, Site) {}
  virtual void buffer_viewed(const Core&, const Buffer&, int64_t /*bytes*/, Site) {}
  virtual void buffer_retired(const Core&, const Buffer&, Buffer::State /*before*/) {}

  // Queues: a queue call moves a buffer on.
  virtual void buffer_changed(const Core&, const Buffer&, Buffer::State /*before*/, const char* /*call*/) {}

  // Flags: SetFlag is about to raise one; its last set has been waited for; all pipes are awaited while one is set
  // twice; an id is about to be given back; a queue call takes an event id on a core that has used SetFlag; the
  // kernel's body has returned, which it does not on a core that was stopped.
  virtual void setting_flag(const Core&, uint32_t /*flag*/, Site) {}
  virtual void flag_lowered(const Core&, uint32_t /*flag*/) {}
  virtual void draining_surplus(const Core&) {}
  virtual void releasing_event(const Core&, uint32_t /*flag*/, Site) {}
  virtual void queue_took_event(const Core&, const Handoff&) {}
  virtual void kernel_returned(const Core&) {}
};

// Belongs to the machine, and hears all cores of a launch.
class LaunchListener : public Listener {
 public:
  virtual void launch_began(const Launch&) {}
  virtual void launch_ended(const Launch&) {}

  // Where threads share a launch, each part has listeners of its own, and is told this instead. The whole's listener
  // hears no core: it is given its counterpart in each part, in the order of the blocks.
  virtual void part_ended(const Launch&) {}
  virtual bool is_apart_from(LaunchListener& /*in_another_part*/) { return true; }
  virtual void append(LaunchListener& /*in_the_next_part*/, const Renumbering&) {}

  // Adds fields to the short record that every launch leaves.
  virtual void summarise(const Launch&, Json&) {}
  // Adds fields to that record, for as many launches as a profile covers.
  virtual void account(const Launch&, Json&) {}
  // Adds fields to the record that the views are drawn from.
  virtual void describe(const Launch&, Json&) {}
};

template <Topic topic, typename Hook, typename... Arguments>
[[gnu::always_inline]] inline void emit(Hook hook, const Core& core, const Arguments&... arguments) {
  for (Listener* const* next = core.subscribers.to(topic); *next != nullptr; ++next)
    ((*next)->*hook)(core, arguments...);
}

// A launch listener's state for each live core, or for each allocation of the launch.
template <typename State, typename Owner>
State& state_of(std::vector<State>& states, const Owner& owner) {
  return state_at(states, owner.slot);
}

}  // namespace ascendc_sim
