#include "checks/cross_core/scalar_cache.h"

namespace ascendc_sim {

void ScalarCacheCheck::launch_began(const Launch&) {
  dirty_.clear();
  latest_.clear();
}

void ScalarCacheCheck::core_ended(const Core& core) {
  caches_[core.slot].held.clear();
  caches_[core.slot].stale.clear();
}

void ScalarCacheCheck::check(const Instruction& instruction) {
  const Access& access = *instruction.global;
  const RangeSet& sync_areas = instruction.core.launch->sync_areas;
  const auto base = reinterpret_cast<int64_t>(access.allocation->base);
  Latest& latest = latest_[access.allocation->slot] = {true};
  access.for_each_range([&](Range range) {
    const Range addresses{base + range.begin, base + range.end};
    if (range.size() <= 0 || (!sync_areas.empty() && sync_areas.covers(addresses))) return;
    bool is_alone = check_dirty_lines(instruction, addresses);
    if (instruction.pipe == PIPE_S) is_alone &= use_own_cache(instruction, addresses);
    if (access.writes()) is_alone &= outdate_caches(instruction, addresses);
    if (is_alone && instruction.pipe == PIPE_S && sync_areas.empty())
      latest = {true, instruction.core.id, range.begin & -kCacheLineBytes,
                access.writes() ? &dirty_[addresses.begin] : nullptr};
  });
}

inline bool ScalarCacheCheck::check_dirty_lines(const Instruction& instruction, Range addresses) {
  bool is_alone = true;
  dirty_.sweep(addresses, [&](int64_t at, const Line& line) {
    if (instruction.pipe == PIPE_S && line.store.core == instruction.core.id) return false;
    is_alone = false;
    if (instruction.global->writes() || (line.bytes & bytes_within(at, addresses)) != 0)
      report("missing-sync.not-flushed", "core-race.not-flushed", instruction, line);
    return false;
  });
  return is_alone;
}

inline bool ScalarCacheCheck::use_own_cache(const Instruction& instruction, Range addresses) {
  Cache& cache = caches_[instruction.core.slot];
  const bool writes = instruction.global->writes();
  bool is_fresh = true;
  if (!cache.stale.empty()) {
    cache.stale.sweep(addresses, [&](int64_t at, Line& line) {
      const uint64_t bytes = bytes_within(at, addresses);
      if (writes) line.bytes &= ~bytes;
      is_fresh &= line.bytes == 0;
      // A store sends the whole line back, stale bytes and all.
      if (writes ? line.bytes != 0 : (line.bytes & bytes) != 0)
        report("missing-sync.stale-line", "core-race.stale-line", instruction, line);
      return false;
    });
  }
  for (int64_t at = addresses.begin & -kCacheLineBytes; at < addresses.end; at += kCacheLineBytes) {
    cache.held[at];
    if (!writes) continue;
    Line& dirty = dirty_[at];
    dirty.bytes |= bytes_within(at, addresses);
    dirty.store = stamp_of(instruction);
  }
  return is_fresh;
}

inline bool ScalarCacheCheck::outdate_caches(const Instruction& instruction, Range addresses) {
  bool is_alone = true;
  for (Cache& cache : caches_) {
    if (cache.held.empty() || (instruction.pipe == PIPE_S && &cache == &caches_[instruction.core.slot])) continue;
    cache.held.sweep(addresses, [&](int64_t at, char) {
      Line& line = cache.stale[at];
      line = {line.bytes | bytes_within(at, addresses), stamp_of(instruction)};
      return is_alone = false;
    });
  }
  return is_alone;
}

void ScalarCacheCheck::cache_flushed(const Core& core, Range addresses) {
  for (Latest& latest : latest_) latest.line = -1;
  Cache& cache = caches_[core.slot];
  cache.stale.sweep(addresses, [](int64_t, const Line&) { return true; });
  cache.held.sweep(addresses, [&](int64_t at, char) {
    dirty_.sweep({at, at + 1}, [&](int64_t, const Line& line) { return line.store.core == core.id; });
    return true;
  });
}

void ScalarCacheCheck::report(const char* own_code, const char* others_code, const Instruction& instruction,
                              const Line& line) const {
  // Unordered accesses are the race check's to report.
  if (!order_.finished(line.store, instruction.core, instruction.pipe)) return;
  Conflict(instruction, *instruction.global, line.store, true)
      .report(line.store.core == instruction.core.id ? own_code : others_code)
      .with("what", *instruction.global->allocation);
}

}  // namespace ascendc_sim
