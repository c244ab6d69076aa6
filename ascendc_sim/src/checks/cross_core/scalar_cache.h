// Scalar access to global memory goes through a cache in each core, which nothing keeps coherent. These are the
// faults that remain when the accesses are properly ordered.
#pragma once

#include "checks/cross_core/line_table.h"
#include "checks/cross_core/meeting_order.h"

namespace ascendc_sim {

class ScalarCacheCheck final : public LaunchListener {
 public:
  explicit ScalarCacheCheck(const MeetingOrder& order) : order_(order) {}

  static bool hears(const Instruction& instruction) { return instruction.works_on_global_memory(); }

  void core_began(const Core& core) override { state_of(caches_, core); }
  void core_ended(const Core& core) override;
  void cache_flushed(const Core& core, Range addresses) override;

  void instruction(const Core& core, const Instruction& instruction) override {
    const Access& access = *instruction.global;
    Latest& latest = state_of(latest_, *access.allocation);
    if (instruction.pipe != PIPE_S) return latest.is_cached ? check(instruction) : void();
    const int64_t line = access.hull.begin & -kCacheLineBytes;
    if (latest.line != line || latest.core != core.id || access.hull.end > line + kCacheLineBytes)
      return check(instruction);
    if (!access.writes()) return;
    if (latest.dirty == nullptr) return check(instruction);
    latest.dirty->bytes |= bytes_within(line, access.hull);
    latest.dirty->store = stamp_of(instruction);
  }

 private:
  // Some bytes of a line, a bit each, and the store that made them dirty or stale.
  struct Line {
    uint64_t bytes = 0;
    Stamp store = {};
  };

  // Of one allocation: the line of its latest access, if that core can go on there without anything to report.
  struct Latest {
    bool is_cached = false;  // a scalar access has touched the allocation
    uint32_t core = 0;
    int64_t line = -1;
    Line* dirty = nullptr;  // if it can store there too
  };

  static uint64_t bytes_within(int64_t line, Range addresses) {
    const Range part = addresses.clipped_to({line, line + kCacheLineBytes});
    return ~uint64_t{0} >> (kCacheLineBytes - part.size()) << (part.begin - line);
  }

  struct Cache {
    LineTable<char> held;
    LineTable<Line> stale;  // of those that it holds
  };

  void launch_began(const Launch&) override;
  void check(const Instruction& instruction);
  // Each of these three is false if the line is shared with another core, or has stale bytes.
  bool check_dirty_lines(const Instruction& instruction, Range addresses);
  bool use_own_cache(const Instruction& instruction, Range addresses);
  bool outdate_caches(const Instruction& instruction, Range addresses);
  void report(const char* own_code, const char* others_code, const Instruction& instruction, const Line& line) const;

  const MeetingOrder& order_;
  std::vector<Latest> latest_;  // by allocation
  LineTable<Line> dirty_;
  std::vector<Cache> caches_;  // for each live core
};

}  // namespace ascendc_sim
