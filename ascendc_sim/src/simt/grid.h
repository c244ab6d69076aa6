// What the blocks of one launch share, and what the report says of their threads.
#pragma once

#include <deque>

#include "machine/events.h"
#include "simt/order.h"

namespace ascendc_sim::simt {

// chips/ascend950/simt.toml says what each means.
// clang-format off
#define ASC_SIMT_CONSTANTS(X) \
  X(most_threads) X(shared_bytes) X(most_cache_bytes) X(warp_start) X(operation) X(line) X(cached_line) X(bank_pass) \
  X(shared_atomic) X(warp_function) X(operation_latency) X(shared_latency) X(load_latency) X(store_latency) X(barrier) \
  X(atomic_turn) X(merged_atomic_turn) X(call_start)
// clang-format on

struct Constants {
#define ASC_MEMBER(name) double name;
  ASC_SIMT_CONSTANTS(ASC_MEMBER)
#undef ASC_MEMBER
};

// How the warps that came to one place were served. A request is one warp's turn there.
struct Counts {
  int64_t requests = 0, lanes = 0;
  int64_t passes = 0;     // lines of global memory, or passes over the banks
  int64_t least = 0;      // that the same bytes would have taken side by side
  int64_t scattered = 0;  // requests that took more than that, and had gaps

  void add(const Counts& more) {
    *this = {requests + more.requests, lanes + more.lanes, passes + more.passes, least + more.least,
             scattered + more.scattered};
  }
};

// One request, to draw.
struct Sample {
  uint32_t lanes = 0, first_thread = 0, bytes = 0;
  int64_t block = 0;
  std::array<int64_t, kLanes> offsets = {};
};

class Grid final : public LaunchListener {
 public:
  struct Place {
    uint32_t origin;
    Touch touch;
    const Allocation* allocation;
    std::optional<Buffer> buffer;
    Counts counts = {};
    Sample sample = {};
  };

  // A SIMT function that a core has finished.
  struct Call {
    uint32_t core_id, last_time, last_instruction;
  };

  static Grid& of(Launch& launch);

  Shadow& shadow_of(const Allocation& allocation);
  bool has_room() const { return arena_->bytes() < kMostShadowBytes && releases.size() < kMostReleases; }

  // When a line is free again, after this many more cycles of atomic operations.
  double queue_at(const Allocation& allocation, int64_t line, double cycles, int64_t block);
  Place& place_of(uint32_t origin, Touch touch, const Core& core, const Region* region);

  Constants constants = {};
  bool is_simt_kernel = false;
  dim3 blocks, threads;  // the second is of the latest call
  Releases releases;
  bool checks_races = true;
  std::set<std::tuple<const char*, uint32_t, uint32_t>> reported;  // a code, an origin and another
  std::unordered_map<uint32_t, std::vector<Call>> calls;           // by the core's index
  uint64_t progress = 0;                                           // grows whenever a block gets on
  bool needs_scalar_unit = false;                                  // some threads have waited for their core's

 private:
  static constexpr size_t kMostShadowBytes = 768 << 20, kMostReleases = 4 << 20;

  void summarise(const Launch& launch, Json& json) override;
  void describe(const Launch& launch, Json& json) override;

  MarkArena* arena_ = nullptr;
  std::map<const Allocation*, Shadow> shadows_;
  std::unordered_map<uint64_t, double> queues_;
  int64_t wave_ = 0, blocks_at_once_ = 1;
  std::map<std::tuple<uint32_t, Touch, int64_t>, Place> places_;
};

}  // namespace ascendc_sim::simt
