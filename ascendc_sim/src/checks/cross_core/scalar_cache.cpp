// Scalar access to global memory goes through a cache in each core, which nothing keeps coherent. These are the
// faults that remain when the accesses are properly ordered.
#include "checks/cross_core/checks.h"
#include "checks/races.h"

namespace ascendc_sim {
namespace {

// Some bytes of a line, a bit each, and the store that made them dirty or stale.
struct Line {
  uint64_t bytes = 0;
  Stamp store = {};
};
using Lines = std::map<int64_t, Line>;  // by address

uint64_t bytes_within(int64_t line, Range addresses) {
  const Range part = addresses.clipped_to({line, line + kCacheLineBytes});
  return ~uint64_t{0} >> (kCacheLineBytes - part.size()) << (part.begin - line);
}

template <typename Visit>
void for_each_line(Lines& lines, Range addresses, Visit visit) {
  auto line = lines.upper_bound(addresses.begin - kCacheLineBytes);
  for (; line != lines.end() && line->first < addresses.end; ++line)
    visit(line->second, bytes_within(line->first, addresses));
}

class ScalarCacheCheck : public LaunchListener {
 public:
  explicit ScalarCacheCheck(const MeetingOrder& order) : order_(order) {}

 private:
  void launch_began(const Launch&) override {
    dirty_.clear();
    used_ = false;
  }
  void core_began(const Core& core) override { state_of(cached_, core); }
  void core_ended(const Core& core) override { cached_[core.slot].clear(); }

  void instruction(const Core& core, const Instruction& instruction) override {
    used_ |= instruction.pipe == PIPE_S;
    if (!used_ || instruction.kind == Instruction::Kind::Print) return;
    for (const Access& access : instruction) {
      if (!access.is_global() || !access.contained) continue;
      const auto base = reinterpret_cast<int64_t>(access.allocation->base);
      access.for_each_range([&](Range range) {
        const Range addresses{base + range.begin, base + range.end};
        if (!core.launch->sync_areas.covers(addresses)) check(instruction, access, addresses);
      });
    }
  }

  void check(const Instruction& instruction, const Access& access, Range addresses) {
    const Core& core = instruction.core;
    const bool scalar = instruction.pipe == PIPE_S;
    for_each_line(dirty_, addresses, [&](const Line& line, uint64_t bytes) {
      if ((!scalar || line.store.core != core.id) && (access.writes() || (line.bytes & bytes) != 0)) {
        report(line.store.core == core.id ? "missing-sync.not-flushed" : "core-race.not-flushed", instruction, access,
               line);
      }
    });
    if (scalar) {
      for (int64_t at = addresses.begin / kCacheLineBytes * kCacheLineBytes; at < addresses.end;
           at += kCacheLineBytes) {
        Line& own = cached_[core.slot][at];
        const uint64_t bytes = bytes_within(at, addresses);
        if (access.writes()) own.bytes &= ~bytes;
        // A store sends the whole line back, stale bytes and all.
        if (access.writes() ? own.bytes != 0 : (own.bytes & bytes) != 0) {
          report(own.store.core == core.id ? "missing-sync.stale-line" : "core-race.stale-line", instruction, access,
                 own);
        }
        if (access.writes()) {
          Line& dirty = dirty_[at];
          dirty = {dirty.bytes | bytes, stamp_of(instruction)};
        }
      }
    }
    for (size_t slot = 0; slot < cached_.size() && access.writes(); ++slot) {
      if (scalar && slot == core.slot) continue;
      for_each_line(cached_[slot], addresses,
                    [&](Line& line, uint64_t bytes) { line = {line.bytes | bytes, stamp_of(instruction)}; });
    }
  }

  void cache_flushed(const Core& core, Range addresses) override {
    Lines& own = cached_[core.slot];
    for (auto line = own.lower_bound(addresses.begin); line != own.end() && line->first < addresses.end;
         line = own.erase(line)) {
      const auto dirty = dirty_.find(line->first);
      if (dirty != dirty_.end() && dirty->second.store.core == core.id) dirty_.erase(dirty);
    }
  }

  void report(const char* code, const Instruction& instruction, const Access& access, const Line& line) const {
    // Unordered accesses are the race check's to report.
    if (!order_.finished(line.store, instruction.core, instruction.pipe)) return;
    Conflict(instruction, access, line.store, true).report(code).with("what", *access.allocation);
  }

  const MeetingOrder& order_;
  bool used_ = false;
  Lines dirty_;
  std::vector<Lines> cached_;  // for each live core, with the bytes that have gone stale
};

}  // namespace

std::unique_ptr<LaunchListener> make_scalar_cache_check(const MeetingOrder& order) {
  return std::make_unique<ScalarCacheCheck>(order);
}

}  // namespace ascendc_sim
