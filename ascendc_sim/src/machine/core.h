// The state of one cube or vector core while it runs one block.
#pragma once

#include <array>
#include <bitset>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "ascendc_sim/copy.h"
#include "ascendc_sim/pipe.h"
#include "base/parts.h"
#include "base/range_set.h"
#include "machine/chip.h"
#include "machine/hidden_stores.h"
#include "machine/streaks.h"
#include "machine/subscribers.h"
#include "report/terms.h"

namespace ascendc_sim {

constexpr int64_t kBlockBytes = 32;
constexpr int64_t kRepeatBytes = 256;
constexpr int64_t kCacheLineBytes = 64;  // of the scalar unit
constexpr int kEventIds = 8;
constexpr int kFlags = kPipes * kPipes * kEventIds;
constexpr int kMostPipeBuffers = 64;
constexpr int kMutexes = 32;
constexpr uint64_t kUsualControl = uint64_t{1} << 60 | 8;

constexpr int64_t round_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit * unit; }

Name name_of(DType dtype);

// A stretch of on-chip memory with one owner: one buffer of a queue, a TBuf or a static tensor.
struct Buffer {
  enum class Owner : uint8_t { Queue, TBuf, Static };
  enum class State : uint8_t { Free, Held, Queued, Retired };

  Owner owner;
  State state;
  TPosition position;
  Hardware memory;
  Range extent;
  Site made_at;
  uint32_t ordinal = 0;  // among the declarations on its line, which is how its name is found
  uint32_t copy = 0;     // which of its queue's buffers
  uint32_t queue = 0;
  Site changed_at = {};
  std::optional<Name> label = {};  // the name of one that a library made

  // The handoff that its next DeQue or AllocTensor waits for.
  uint32_t handoff = 0;
  bool signalled = false;
  pipe_t signal_from = PIPE_S;
  pipe_t signal_to = PIPE_S;

  // Pipes that the scalar unit has not yet waited for, a bit each.
  uint8_t writers = 0;
  uint8_t readers = 0;

  DType pointed_as = DType::Other;  // by the tensor that last gave out a pointer into it

  std::optional<int32_t> user_tag = {};
};

void write_json(Json& json, const Buffer& buffer);

struct Queue {
  TPosition position;
  pipe_t producer;
  pipe_t consumer;
  int32_t depth;
  uint32_t first_buffer;
  uint32_t copies;
  uint32_t next_copy = 0;
  bool holds_events = true;
  uint32_t queued = 0;
  std::array<uint32_t, kEventIds> waiting = {};  // oldest first
};

// What the live TPipe has handed out.
struct PipeState {
  AscendC::TPipe* object = nullptr;
  Site made_at = {};
  std::array<int64_t, kMemories> used = {};
  uint32_t buffers = 0;
  std::bitset<kFlags> reserved_events = {};
  std::bitset<kFlags> fetched_events = {};
};

struct MaskRegister {
  bool counts = false;
  int64_t length = -1;  // set as a number of lanes, which only an instruction's dtype can judge
  uint64_t bits[2] = {~uint64_t{0}, ~uint64_t{0}};
};

// Modes that stay set from one instruction to the next.
struct Registers {
  MaskRegister mask;
  Atomic atomic = Atomic::None;
  DType atomic_dtype = DType::Other;
  Site atomic_set_at = {};
  Site mask_mode_set_at = {};
  bool has_pad_value = false;
  uint64_t pad_value = 0;
  bool has_deq_scale = false;
  float deq_scale = 1;
  std::optional<uint64_t> requantisation = {};  // packed scale, offset and sign
  Local requantisation_table = {};
  bool saturates_floats = false;
  bool saturates_casts = true;
  uint64_t control = kUsualControl;  // those bits of CTRL that no field above stands for
  Site copy_loops_set_at = {};       // while they are on
  uint32_t locked_mutexes = 0;       // a bit each
  Site mutex_locked_at = {};
  bool has_overflowed = false;  // a half result of the latest instruction

  // Results, as bits. Empty until an instruction has produced them.
  std::optional<std::array<uint8_t, 16>> compared = {};
  std::optional<uint32_t> reduced_sum = {};
  std::optional<std::pair<uint32_t, uint32_t>> reduced_extreme = {};  // value and index
  std::optional<std::array<uint16_t, 4>> merged = {};
};

// A local variable of device code that is in scope.
struct Variable {
  const char* name;
  Site declared_at;
  Range extent;
  std::vector<bool> stored;  // by byte
};

// Working memory that an instruction may use until it ends. It is kept, so that a tile loop allocates nothing.
struct Scratch {
  std::array<std::vector<Range>, 4> lanes;  // by operand
  std::vector<Range> moved_to, moved_from;
  std::vector<Range> ranges;
  std::vector<int64_t> offsets;
  std::vector<float> floats;
};

// The place of one live core. Cores take it over from one another, also from launch to launch.
struct CoreSlot {
  uint32_t number = 0;
  Range stack = {};
  std::array<uint8_t*, kMemories> memory = {};
  Scratch scratch;
  Parts parts;  // such as the core's own checks
};

class AuxiliaryScalar;
struct Launch;
class Threads;

struct Core {
  using Kind = CoreKind;

  static constexpr int64_t kStackBytes = 1 << 20;
  static constexpr int64_t kGuardBytes = 1 << 20;  // below the stack

  Core(Launch& of, uint32_t number, CoreSlot& place);

  const Chip& chip;
  Launch* launch;
  bool auto_sync;
  Kind kind;
  uint32_t id;    // unique in the launch
  uint32_t slot;  // unique among the cores that are alive: launch listeners keep their state by it
  int64_t block;
  int64_t sub_block;
  int64_t index;  // what GetBlockIdx gives
  Range stack;
  std::array<uint8_t*, kMemories> memory;
  Scratch& scratch;
  Parts& slot_parts;
  mutable Parts parts;  // state that starts afresh with each core, and that most cores never need
  Subscribers subscribers;

  uint32_t clock = 0;  // instructions issued
  std::array<uint32_t, kPipes> last_issued = {};
  std::vector<uint32_t> visits = {};  // by origin

  std::vector<Buffer> buffers = {Buffer{}};  // id 0 is "none"
  std::vector<Queue> queues = {Queue{}};
  std::map<std::tuple<TPosition, int64_t, int64_t>, uint32_t> static_buffers = {};
  std::vector<Variable> variables = {};
  HiddenStores hidden_stores = {};
  Streaks streaks;
  Threads* threads = nullptr;  // while SIMT code runs
  PipeState pipe = {};
  std::bitset<kFlags> flags = {};
  std::map<uint32_t, uint32_t> surplus_sets = {};  // by flag, the sets beyond the first that no wait has taken
  bool has_set_flags = false;
  bool has_strayed = false;    // outside its buffers
  bool is_in_matmul = false;   // whose instructions are our own choice
  bool has_stalled = false;    // a pipe has waited for a flag before it was set
  bool has_cut_value = false;  // a parameter has lost bits, and no instruction has used it yet
  uint32_t waiting_loops = 0;  // that it is in
  Registers registers = {};
  bool is_initialised = false;  // by InitSocState or a TPipe
  uint64_t printed_bytes = 0;
  std::array<int64_t, 8> polled_addresses = {};  // the latest, for each allocation
  uint32_t polls = 0;
  AuxiliaryScalar* vector_function = nullptr;  // that is running

  uint8_t* bytes_of(Hardware which) const { return memory[static_cast<int>(which)]; }
  bool has_cube() const { return kind == Kind::Cube || chip.is_coupled; }
  bool has_pipe(pipe_t which) const { return (chip.pipes_of_cores[static_cast<int>(kind)] >> which & 1) != 0; }
  Buffer& add_buffer(Buffer buffer);
  bool overflows_stack(const void* address) const;
};

extern ASC_PER_THREAD Core* running_core;

const Chip& chip_of_the_machine();

// For code that runs both in a kernel and on the host.
inline const Chip& current_chip() { return running_core != nullptr ? running_core->chip : chip_of_the_machine(); }
inline const MemorySpec& spec_of(Hardware memory) { return current_chip().spec_of(memory); }
inline Hardware memory_of(TPosition position) { return current_chip().memory_of(position); }
inline int64_t ub_bytes() { return spec_of(Hardware::UB).bytes; }

[[noreturn]] void refuse_outside_kernel(Site site);

// Every call of the API begins here.
inline Core& core_at(Site site) {
  if (running_core == nullptr) refuse_outside_kernel(site);
  if (__builtin_expect(running_core->hidden_stores.may_exist(), 0)) running_core->hidden_stores.announce_and_forget();
  if (__builtin_expect(running_core->streaks.has_news(), 0)) running_core->streaks.announce();
  return *running_core;
}

}  // namespace ascendc_sim
