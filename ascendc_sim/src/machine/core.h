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
#include "machine/hidden_stores.h"
#include "machine/range_set.h"
#include "report/json.h"

namespace ascendc_sim {

using AscendC::Hardware;
using AscendC::TPosition;

constexpr int kPipes = 8;
constexpr int kMemories = static_cast<int>(Hardware::MAX);
constexpr int64_t kBlockBytes = 32;
constexpr int64_t kRepeatBytes = 256;
constexpr int kEventIds = 8;
constexpr int kFlags = kPipes * kPipes * kEventIds;
constexpr int kMostPipeBuffers = 64;

struct MemorySpec {
  const char* name;
  int64_t bytes;
  int64_t alignment;
};

constexpr MemorySpec kMemorySpecs[kMemories] = {
    {"GM", 0, 1},           {"UB", 192 << 10, 32},  {"L1", 512 << 10, 32}, {"L0A", 64 << 10, 512},
    {"L0B", 64 << 10, 512}, {"L0C", 128 << 10, 64}, {"BT", 1 << 10, 64},   {"FB", 2 << 10, 64},
};

constexpr const MemorySpec& spec_of(Hardware memory) { return kMemorySpecs[static_cast<int>(memory)]; }
constexpr int64_t round_up(int64_t value, int64_t unit) { return (value + unit - 1) / unit * unit; }

Hardware memory_of(TPosition position);
const char* name_of(TPosition position);
const char* name_of(pipe_t pipe);

// The pipe that fills the buffers of a queue on this route, and the pipe that empties them.
std::pair<pipe_t, pipe_t> pipes_of(Route route);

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
  const char* label = nullptr;  // the name of one that a library made

  // The handoff that its next DeQue or AllocTensor waits for.
  uint32_t handoff = 0;
  bool signalled = false;
  pipe_t signal_from = PIPE_S;
  pipe_t signal_to = PIPE_S;

  // Pipes that the scalar unit has not yet waited for, a bit each.
  uint8_t writers = 0;
  uint8_t readers = 0;

  DType pointed_as = DType::Other;  // by the tensor that last gave out a pointer into it

  int32_t user_tag = 0;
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
  bool has_pad_value = false;
  uint64_t pad_value = 0;
  bool has_deq_scale = false;
  float deq_scale = 1;
  std::optional<uint64_t> requantisation = {};  // packed scale, offset and sign
  Local requantisation_table = {};
  bool saturates_floats = false;
  bool saturates_casts = true;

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

struct Launch;

struct Core {
  enum class Kind : uint8_t { Cube, Vector };

  Launch* launch;
  Kind kind;
  uint32_t id;    // unique in the launch
  uint32_t slot;  // unique among the cores that are alive: listeners keep their state by it
  int64_t block;
  int64_t sub_block;
  int64_t index;  // what GetBlockIdx gives
  std::array<uint8_t*, kMemories> memory;

  uint32_t clock = 0;  // instructions issued
  std::array<uint32_t, kPipes> last_issued = {};
  std::vector<uint32_t> visits = {};  // by origin

  std::vector<Buffer> buffers = {Buffer{}};  // id 0 is "none"
  std::vector<Queue> queues = {Queue{}};
  std::map<std::tuple<TPosition, int64_t, int64_t>, uint32_t> static_buffers = {};
  std::vector<Variable> variables = {};
  HiddenStores hidden_stores = {};
  PipeState pipe = {};
  std::bitset<kFlags> flags = {};
  std::vector<Site> flag_sites = {};  // empty until the first SetFlag
  Registers registers = {};
  bool is_initialised = false;  // by InitSocState or a TPipe
  uint64_t printed_bytes = 0;
  int64_t polled_address = 0;
  uint32_t polls = 0;

  uint8_t* bytes_of(Hardware which) const { return memory[static_cast<int>(which)]; }
  Buffer& add_buffer(Buffer buffer);
};

extern thread_local __attribute__((tls_model("initial-exec"))) Core* running_core;

[[noreturn]] void refuse_outside_kernel(Site site);

// Every call of the API begins here.
inline Core& core_at(Site site) {
  if (running_core == nullptr) refuse_outside_kernel(site);
  if (__builtin_expect(running_core->hidden_stores.may_exist(), 0)) running_core->hidden_stores.announce_and_forget();
  return *running_core;
}

}  // namespace ascendc_sim
