// The state of one thread, and of one warp.
#pragma once

#include "ascendc_sim/simt/runtime.h"
#include "machine/threads.h"

namespace ascendc_sim::simt {

constexpr uint32_t kLanes = warpSize;
constexpr int64_t kLineBytes = 128;

// What an access says of other threads. A poll and a signal are a load and a store that expect them.
enum class Touch : uint8_t { Load, Store, Poll, Signal, Atomic, None };

constexpr bool writes(Touch touch) { return touch == Touch::Store || touch == Touch::Signal || touch == Touch::Atomic; }

template <typename Visit>
[[gnu::always_inline]] inline void for_each_lane(uint32_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(__builtin_ctz(lanes));
}

constexpr uint64_t mixed(uint64_t hash, uint64_t word) { return (hash ^ hash >> 29 ^ word) * 0x9E3779B97F4A7C15; }

// Cells are not optimised, so their frames are a chain of these.
struct Frame {
  const Frame* outer;
  uint64_t return_address;
};

// The cell's code that has called the library.
struct Caller {
  const char* address;
  const Frame* frame;
};

#define ASC_THREAD_CALLER                                                             \
  (::ascendc_sim::simt::Caller{static_cast<const char*>(__builtin_return_address(0)), \
                               static_cast<const ::ascendc_sim::simt::Frame*>(__builtin_frame_address(0))->outer})

struct OpenLoop {
  Caller caller;
  uint32_t operations;
  uint64_t turns;
  uint64_t outer_turn;
};

// A release, with all that came before it. 0 is none.
using Knowledge = uint32_t;

struct Thread {
  uint32_t lane() const { return number % kLanes; }
  uint32_t bit() const { return 1u << lane(); }

  uint32_t number = 0;
  uint32_t next_request = 0;      // a guess: lanes mostly follow the one before them
  uint64_t turn = 0;              // a hash of where it is in all its loops
  int64_t shared_on_purpose = 0;  // the address of its latest poll or atomic operation
  int64_t called_for = 0;         // that of an access which it waits to make
  void* stack_pointer = nullptr;  // null unless it waits
  Knowledge known = 0, released = 0;
  bool is_after_fence = false;  // and has stored nothing since
  bool has_polled = false;      // in this turn of its loop
  bool only_counts = false;     // at the address that it shares on purpose
  bool drops_result = false;
  bool has_waited = false;
  std::vector<OpenLoop> loops;

  // While it waits.
  WarpCall call = {};
  bool is_pausing = false;
  std::vector<uint64_t> position;  // innermost first: return addresses, and each open loop with its turn
  std::array<uint64_t, 4> recent_states = {};
  std::vector<uint8_t> stack;
  std::vector<Variable> variables;
};

// Each lane that has not returned is in one of these sets.
struct Warp {
  uint32_t lanes;
  uint32_t unstarted, ready, at_call, at_barrier;

  bool can_run() const { return (unstarted | ready | at_call) != 0; }
};

// What the threads of a block reach through pointers: an allocation, or a buffer on the chip.
struct Region {
  bool is_global() const { return allocation != nullptr; }
  bool is_shared() const { return buffer != 0; }
  bool holds(int64_t address, int64_t bytes) const { return addresses.covers({address, address + bytes}); }

  Range addresses;
  int64_t base = 0;  // of the allocation, or of the Unified Buffer
  Allocation* allocation = nullptr;
  uint32_t buffer = 0;
  class Shadow* shadow = nullptr;
  Range written = {};  // some addresses that are known to be
};

// As a finding names it.
struct NamedRegion {
  const Core& core;
  const Region& region;
};

inline void write_json(Json& json, const NamedRegion& named) {
  named.region.is_global() ? json.value(*named.region.allocation) : json.value(named.core.buffers[named.region.buffer]);
}

// "5", or "(5, 1)" where there are more dimensions.
std::string coordinates_text(uint64_t number, dim3 extents);

}  // namespace ascendc_sim::simt
