#include "simt/requests.h"

#include <cmath>

#include "ascendc_sim/pointers.h"

namespace ascendc_sim::simt {
namespace {

constexpr int64_t kWidestAccess = 8;  // a wider one is several instructions
constexpr int64_t kBankBytes = 8, kBanks = 32;
constexpr size_t kLeastUnmerged = 4096;

int64_t ceiling(int64_t value, int64_t unit) { return (value + unit - 1) / unit; }

void merge(std::vector<Range>& ranges) {
  const auto by_begin = [](const Range& a, const Range& b) { return a.begin < b.begin; };
  if (!std::is_sorted(ranges.begin(), ranges.end(), by_begin)) std::sort(ranges.begin(), ranges.end(), by_begin);
  size_t kept = 0;
  for (const Range& range : ranges) {
    if (kept > 0 && range.begin <= ranges[kept - 1].end) {
      ranges[kept - 1].end = std::max(ranges[kept - 1].end, range.end);
    } else {
      ranges[kept++] = range;
    }
  }
  ranges.resize(kept);
}

bool are_rows(const std::vector<Range>& ranges) {
  for (size_t i = 1; i < ranges.size(); ++i) {
    if (ranges[i].size() != ranges[0].size() ||
        ranges[i].begin - ranges[i - 1].begin != ranges[1].begin - ranges[0].begin)
      return false;
  }
  return true;
}

}  // namespace

void Requests::begin(Core& core, Grid& grid, size_t warps) {
  core_ = &core;
  grid_ = &grid;
  tallies_.clear();
  by_place_ = {};
  while (count_ > 0) buckets_[requests_[--count_].bucket] = 0;
  warps_.assign(warps, {});
  cached_lines_.clear();
  latency_of_all_ = latency_of_slowest_ = queued_ = 0;
}

Tally& Requests::add_tally(Origin at, Touch touch, Region* region, const Thread& thread) {
  Tally& tally = tallies_.emplace_back(Tally{at, core_->launch->origin_of(at.call, at.site), touch, region});
  tally.first_thread = thread.number;
  tally.sibling = std::exchange(by_place_[hash_of(at.site)], &tally);
  return tally;
}

Tally& Requests::tally_of_call(Origin at, const Thread& thread) {
  Tally* known = find(at.site, [&](const Tally& each) { return each.at.call == at.call && each.region == nullptr; });
  return known != nullptr ? *known : add_tally(at, Touch::None, nullptr, thread);
}

void Requests::add_start(Origin at, const Thread& first, size_t warps) {
  tally_of_call(at, first).cycles += grid_->constants.call_start + warps * grid_->constants.warp_start;
}

// A function that is called twice in a turn makes two requests, and a lane joins the first that lacks it.
Requests::Request& Requests::find_request(Tally& tally, Thread& thread) {
  const uint32_t bucket = mixed(thread.turn, reinterpret_cast<uintptr_t>(&tally)) >> 54;
  uint32_t found = 0;
  for (uint32_t at = buckets_[bucket]; at != 0; at = requests_[at - 1].earlier) {
    const Request& request = requests_[at - 1];
    if (request.tally != &tally || request.turn != thread.turn) continue;
    if ((request.lanes & thread.bit()) != 0) break;
    found = at;
  }
  if (found == 0) {
    if (count_ == kMostRequests) serve();
    Request& made = requests_[count_++];
    made.tally = &tally, made.turn = thread.turn, made.lanes = 0, made.bucket = bucket;
    made.earlier = std::exchange(buckets_[bucket], found = count_);
    warp_ = thread.number / kLanes;
  }
  return requests_[thread.next_request = found - 1];
}

void Requests::serve() {
  for (const Request* request = requests_.get(); request != requests_.get() + count_; ++request) {
    buckets_[request->bucket] = 0;
    serve(*request, warps_[warp_]);
  }
  count_ = 0;
}

void Requests::serve(const Request& request, WarpTime& warp) {
  const Constants& cost = grid_->constants;
  Tally& tally = *request.tally;
  const int lanes = __builtin_popcount(request.lanes);
  ++tally.counts.requests;
  tally.counts.lanes += lanes;
  double latency;
  if (tally.region == nullptr) {
    tally.cycles += tally.at.call == kThreadArithmetic ? tally.operations * cost.operation : cost.warp_function;
    latency = tally.operations * cost.operation_latency;
    if (tally.waits_for_stores)
      latency += cost.barrier + (std::exchange(warp.has_stored, false) ? cost.store_latency : 0);
  } else {
    Pieces pieces;
    sort_into(pieces, request);
    latency = tally.region->is_global() ? serve_global(request, pieces, warp) : serve_shared(request, pieces);
    for (uint32_t i = 0; i < pieces.count; ++i) {
      const Range piece = pieces.ranges[i];
      if (!tally.ranges.empty() && tally.ranges.back().end == piece.begin) {
        tally.ranges.back().end = piece.end;
      } else {
        tally.ranges.push_back(piece);
      }
    }
    if (tally.ranges.size() > kLeastUnmerged + 2 * tally.merged_ranges) {
      merge(tally.ranges);
      tally.merged_ranges = tally.ranges.size();
    }
    if (lanes > __builtin_popcount(tally.sample.lanes)) {
      tally.sample = {request.lanes, warp_ * kLanes, tally.bytes, core_->index};
      const int64_t start = tally.region->addresses.begin - tally.region->base;
      for_each_lane(request.lanes, [&](uint32_t lane) { tally.sample.offsets[lane] = request.offsets[lane] - start; });
    }
  }
  tally.latency += latency;
  warp.waited += latency;
}

void Requests::sort_into(Pieces& pieces, const Request& request) {
  const int64_t bytes = request.tally->bytes;
  if (request.lanes == ~0u) {
    int64_t differing = 0;
    for (uint32_t lane = 1; lane < kLanes; ++lane)
      differing |= request.offsets[lane] - request.offsets[lane - 1] - bytes;
    if (differing == 0) {
      pieces.ranges[pieces.count++] = {request.offsets[0], request.offsets[0] + (pieces.bytes = kLanes * bytes)};
      return;
    }
  }
  std::array<int64_t, kLanes> sorted;
  uint32_t count = 0;
  for_each_lane(request.lanes, [&](uint32_t lane) {
    uint32_t at = count++;
    for (; at > 0 && sorted[at - 1] > request.offsets[lane]; --at) sorted[at] = sorted[at - 1];
    sorted[at] = request.offsets[lane];
  });
  for (uint32_t i = 0, equal = 1; i < count; ++i) {
    equal = i > 0 && sorted[i] == sorted[i - 1] ? equal + 1 : 1;
    pieces.most_at_one_address = std::max(pieces.most_at_one_address, equal);
    if (i == 0 || sorted[i] > pieces.ranges[pieces.count - 1].end)
      pieces.ranges[pieces.count++] = {sorted[i], sorted[i]};
    Range& last = pieces.ranges[pieces.count - 1];
    pieces.bytes += sorted[i] + bytes - std::exchange(last.end, sorted[i] + bytes);
  }
}

// Gives the time for which the warp waits.
double Requests::serve_global(const Request& request, const Pieces& pieces, WarpTime& warp) {
  const Constants& cost = grid_->constants;
  Tally& tally = *request.tally;
  Allocation& allocation = *tally.region->allocation;
  const bool is_cached = tally.touch == Touch::Load && !tally.is_uncached;
  if (is_cached && cached_lines_.empty()) {
    const int64_t left = std::min<int64_t>(cost.most_cache_bytes, ub_bytes() - bytes_declared_in_ub());
    cached_lines_.resize(size_t{1} << (63 - __builtin_clzll(std::max(left / kLineBytes, int64_t{1}))));
  }
  int64_t lines = 0, hits = 0, latest = -1;
  for (uint32_t i = 0; i < pieces.count; ++i) {
    const Range piece = pieces.ranges[i];
    for (int64_t line = std::max(piece.begin / kLineBytes, latest + 1); line * kLineBytes < piece.end;
         latest = line++) {
      const uint64_t tag = uint64_t{allocation.slot + 1} << 40 | line;
      if (is_cached) hits += std::exchange(cached_lines_[mixed(0, tag) >> 32 & (cached_lines_.size() - 1)], tag) == tag;
      ++lines;
    }
    const int64_t base = tally.region->base;
    if (writes(tally.touch) && !tally.region->written.covers({base + piece.begin, base + piece.end}))
      allocation.written.add(piece);
  }
  const int64_t least = ceiling(pieces.bytes, kLineBytes);
  const bool is_scattered = lines > least && pieces.count > 1;
  tally.counts.add({0, 0, lines, least, is_scattered});
  tally.cycles += ceiling(tally.bytes, kWidestAccess) * ((lines - hits) * cost.line + hits * cost.cached_line);
  if (tally.touch == Touch::Atomic) queue_atomics(request, pieces);
  if (writes(tally.touch)) {
    warp.has_stored = true;
    warp.has_load_in_flight = false;
    return 0;
  }
  if (hits == lines) return cost.shared_latency;
  // The loads of a turn overlap. A scattered one probably had to wait for its index.
  const bool overlaps =
      std::exchange(warp.has_load_in_flight, true) && warp.turn_of_load == request.turn && !is_scattered;
  warp.turn_of_load = request.turn;
  // Earlier stores arrive while the warp waits for this load.
  warp.has_stored = false;
  return overlaps ? 0 : cost.load_latency;
}

void Requests::queue_atomics(const Request& request, const Pieces& pieces) {
  const Constants& cost = grid_->constants;
  Tally& tally = *request.tally;
  const auto queue = [&](int64_t offset, double cycles) {
    const double end = grid_->queue_at(*tally.region->allocation, offset / kLineBytes, cycles, core_->block);
    tally.cycles += std::max(0.0, end - queued_);
    queued_ = std::max(queued_, end);
  };
  if (!tally.drops_result || tally.bytes > 4)
    return for_each_lane(request.lanes, [&](uint32_t lane) { queue(request.offsets[lane], cost.atomic_turn); });
  for (uint32_t i = 0; i < pieces.count; ++i) {
    if (i == 0 || pieces.ranges[i].begin / kLineBytes != pieces.ranges[i - 1].begin / kLineBytes)
      queue(pieces.ranges[i].begin, pieces.most_at_one_address * cost.merged_atomic_turn);
  }
}

// Lanes that want different words of one bank take turns.
double Requests::serve_shared(const Request& request, const Pieces& pieces) {
  const Constants& cost = grid_->constants;
  Tally& tally = *request.tally;
  std::array<uint32_t, kBanks> wanted = {};
  int64_t passes = 0, latest = -1;
  for (uint32_t i = 0; i < pieces.count; ++i) {
    const Range piece = pieces.ranges[i];
    for (int64_t word = std::max(piece.begin / kBankBytes, latest + 1); word * kBankBytes < piece.end; latest = word++)
      passes = std::max<int64_t>(passes, ++wanted[word % kBanks]);
  }
  const int64_t least = ceiling(pieces.bytes, kBanks * kBankBytes);
  tally.counts.add({0, 0, passes, least, passes > least && pieces.count > 1});
  if (tally.touch == Touch::Atomic) {
    tally.cycles += __builtin_popcount(request.lanes) * cost.shared_atomic;
  } else {
    tally.cycles += passes * cost.bank_pass;
    tally.conflict_cycles += (passes - least) * cost.bank_pass;
  }
  return writes(tally.touch) ? 0 : cost.shared_latency;
}

void Requests::end_phase() {
  double slowest = 0;
  for (WarpTime& warp : warps_) {
    latency_of_all_ += warp.waited;
    slowest = std::max(slowest, std::exchange(warp.waited, 0));
    warp.has_load_in_flight = false;
  }
  latency_of_slowest_ += slowest;
}

double Requests::cycles_so_far() const {
  double cycles = 0;
  for (const WarpTime& warp : warps_) cycles = std::max(cycles, warp.waited);
  for (const Tally& tally : tallies_) cycles += tally.cycles;
  return cycles + latency_of_slowest_;
}

void Requests::announce(bool is_beside_scalar_unit, const std::function<void(uint32_t)>& about) {
  end_phase();
  // Some warps work while others wait, so the two times add up to less than their sum.
  double busy = 0;
  for (const Tally& tally : tallies_) busy += tally.cycles;
  latency_of_slowest_ = std::hypot(busy, latency_of_slowest_) - busy;
  for (Tally& tally : tallies_) {
    if (tally.cycles == 0 && tally.counts.requests == 0) continue;
    about(tally.first_thread);
    announce(tally, is_beside_scalar_unit);
    Grid::Place& place = grid_->place_of(tally.origin, tally.touch, *core_, tally.region);
    place.counts.add(std::exchange(tally.counts, {}));
    if (__builtin_popcount(tally.sample.lanes) > __builtin_popcount(place.sample.lanes)) place.sample = tally.sample;
    tally.ranges.clear();
    tally.cycles = tally.conflict_cycles = tally.latency = tally.merged_ranges = 0;
  }
  latency_of_all_ = latency_of_slowest_ = 0;
}

void Requests::announce(Tally& tally, bool is_beside_scalar_unit) {
  const Region* region = tally.region;
  const bool is_shared = region != nullptr && region->is_shared();
  // The scalar unit polls what such threads store, and waits for no flag.
  ThreadInstruction instruction(tally.at.call,
                                grid_->is_simt_kernel ? Instruction::Kind::ThreadsAlone : Instruction::Kind::Threads,
                                is_shared && is_beside_scalar_unit ? PIPE_S : PIPE_V, tally.at.site);
  // Warps wait at the same time, so only the slowest counts.
  instruction.cycles = tally.cycles + (tally.latency > 0 ? tally.latency * latency_of_slowest_ / latency_of_all_ : 0);
  instruction.operations = tally.counts.lanes * tally.operations;
  instruction.needed_cycles = instruction.operations * grid_->constants.operation / kLanes;
  instruction.conflict_cycles = tally.conflict_cycles;
  if (region != nullptr) {
    std::vector<Range>& ranges = tally.ranges;
    merge(ranges);
    const auto add = [&](Use use) {
      const Range first = ranges.front();
      const Global global{static_cast<uint64_t>(region->base + first.begin), 0, region->allocation};
      Access& access = is_shared ? instruction.add(term("the-tensor"), use, Local{first.begin, 0, region->buffer},
                                                   first.size(), tally.bytes)
                                 : instruction.add(term("the-tensor"), use, global, first.size(), tally.bytes);
      access.alignment = 1;
      access.content = Access::Content::Given;
      if (!are_rows(ranges)) {
        access.row_bytes = ceiling(access.ranges(ranges).bytes(), ranges.size());
      } else if (ranges.size() > 1) {
        access.rows(ranges.size(), ranges[1].begin - first.begin);
      }
    };
    add(tally.touch == Touch::Atomic && !is_shared ? Use::Atomic : writes(tally.touch) ? Use::Write : Use::Read);
    if (tally.touch == Touch::Atomic && is_shared) add(Use::Read);
  }
  instruction.issue();
}

}  // namespace ascendc_sim::simt
