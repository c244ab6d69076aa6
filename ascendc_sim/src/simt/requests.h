// Lanes run one after another here, and together on the device. This puts their accesses together again, as the
// requests of a warp, and works out what those cost.
#pragma once

#include "simt/grid.h"

namespace ascendc_sim::simt {

// What a block's threads have done at one place in the source, to one region.
struct Tally {
  Origin at;
  uint32_t origin;
  Touch touch;
  Region* region;  // null unless it is an access
  uint32_t bytes = 0;
  uint32_t operations = 0;  // of one lane's visit
  bool is_uncached = false;
  bool drops_result = false;
  bool waits_for_stores = false;
  uint32_t first_thread = 0;
  Tally* sibling = nullptr;  // whose place has the same hash

  Counts counts = {};
  Sample sample = {};
  std::vector<Range> ranges = {};  // from the region's base
  size_t merged_ranges = 0;
  double cycles = 0, conflict_cycles = 0;
  double latency = 0;  // over all warps
};

class Requests {
 public:
  void begin(Core& core, Grid& grid, size_t warps);

  // Null if there is none yet.
  template <typename Fits>
  [[gnu::always_inline]] Tally* find(Site site, Fits fits) const {
    Tally* tally = by_place_[hash_of(site)];
    while (tally != nullptr && !(tally->at.site.file == site.file && tally->at.site.line == site.line && fits(*tally)))
      tally = tally->sibling;
    return tally;
  }
  Tally& add_tally(Origin at, Touch touch, Region* region, const Thread& thread);
  Tally& tally_of_call(Origin at, const Thread& thread);

  [[gnu::always_inline]] void add(Tally& tally, Thread& thread, int64_t offset) {
    Request* request = requests_.get() + thread.next_request;
    if (thread.next_request >= count_ || request->tally != &tally || request->turn != thread.turn ||
        (request->lanes & thread.bit()) != 0) {
      request = &find_request(tally, thread);
    }
    ++thread.next_request;
    request->lanes |= thread.bit();
    request->offsets[thread.lane()] = offset;
  }

  // The requests so far are complete. They are all of one warp.
  void serve();
  // All warps have waited for each other.
  void end_phase();
  double cycles_so_far() const;
  void add_start(Origin at, const Thread& first, size_t warps);

  // Makes an instruction of each tally, for the machine's listeners. `about` is told whose each is first.
  void announce(bool is_beside_scalar_unit, const std::function<void(uint32_t thread)>& about);

 private:
  static constexpr uint32_t kMostRequests = 1 << 14, kPlaces = 256, kBuckets = 1024;

  struct Request {
    Tally* tally;
    uint64_t turn;
    uint32_t lanes;
    uint32_t earlier;  // in its bucket, plus one
    uint32_t bucket;
    std::array<int64_t, kLanes> offsets;
  };

  // A request's bytes, in the order of their addresses.
  struct Pieces {
    std::array<Range, kLanes> ranges;
    uint32_t count = 0;
    int64_t bytes = 0;
    uint32_t most_at_one_address = 1;
  };

  struct WarpTime {
    double waited = 0;  // in this phase
    uint64_t turn_of_load = 0;
    bool has_load_in_flight = false, has_stored = false;
  };

  static size_t hash_of(Site site) { return mixed(site.line, reinterpret_cast<uintptr_t>(site.file)) >> 56; }

  Request& find_request(Tally& tally, Thread& thread);
  void serve(const Request& request, WarpTime& warp);
  static void sort_into(Pieces& pieces, const Request& request);
  double serve_global(const Request& request, const Pieces& pieces, WarpTime& warp);
  double serve_shared(const Request& request, const Pieces& pieces);
  void queue_atomics(const Request& request, const Pieces& pieces);
  void announce(Tally& tally, bool is_beside_scalar_unit);

  Core* core_ = nullptr;
  Grid* grid_ = nullptr;
  std::deque<Tally> tallies_;
  std::array<Tally*, kPlaces> by_place_ = {};
  std::unique_ptr<Request[]> requests_{new Request[kMostRequests]};
  uint32_t count_ = 0, warp_ = 0;
  std::array<uint32_t, kBuckets> buckets_ = {};  // the latest request, plus one
  std::vector<WarpTime> warps_;
  std::vector<uint64_t> cached_lines_;
  double latency_of_all_ = 0, latency_of_slowest_ = 0, queued_ = 0;
};

}  // namespace ascendc_sim::simt
