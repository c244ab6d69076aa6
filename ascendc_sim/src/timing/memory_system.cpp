#include "timing/memory_system.h"

#include "machine/events.h"
#include "machine/machine.h"

namespace ascendc_sim {
namespace {

constexpr uint64_t kLineBytes = 512;
constexpr uint32_t kMoments = (1 << 23) - 1;
constexpr uint64_t kScalarLines = 512;

// Gives the time at which the share has carried these cycles too.
double draw(MemorySystem::Share& share, double earliest, double cycles) {
  if (cycles == 0) return 0;
  share.used += cycles;
  return share.used_until = std::max(share.used_until, earliest) + cycles;
}

}  // namespace

void MemorySystem::reset(const Launch& launch) {
  const Chip& chip = launch.machine.chip;
  cost_ = chip.cost;
  const double sharers = launch.blocks_at_once() * std::max(launch.kernel.vectors_per_block, 1);
  tags_.clear();
  l2_lines_ = chip.l2_bytes / kLineBytes / sharers;
  gm_cycles_per_byte_ = sharers * chip.megahertz / cost_.gm_bytes_per_us;
  l2_cycles_per_byte_ = sharers * chip.megahertz / cost_.l2_bytes_per_us;
  own_ = {1 / cost_.load_bytes_per_cycle, 1 / cost_.l2_load_bytes_per_cycle, 1 / cost_.store_bytes_per_cycle};
  full_speed_per_byte_ = 1 / cost_.full_speed_bytes;
  burst_ = cost_.burst_us * chip.megahertz;
}

inline MemorySystem::Traffic MemorySystem::trace_lines(const Core& core, Stream& stream, const Access& access) {
  std::vector<Tag>& tags = state_of(tags_, *access.allocation);
  if (tags.empty()) tags.resize(access.allocation->bytes / kLineBytes + 2);
  const uint8_t me = core.id % 255 + 1;
  Traffic traffic;
  access.for_each_range([&](Range range) {
    const int64_t first = range.begin / kLineBytes, end = (range.end + kLineBytes - 1) / kLineBytes;
    int64_t missed = 0, contended = 0;
    uint32_t now = stream.lines;
    for (int64_t line = first; line < end; ++line) {
      Tag tag = tags[line];
      if (tag.core == 0) {
        tags[line] = {me, false, now++ & kMoments};
        ++missed;
        continue;
      }
      const uint32_t age = (now - tag.moment) & kMoments;
      if (tag.core != me || age >= l2_lines_) {
        // Two cores that reach a line after the same amount of traffic are there at the same moment.
        const bool another_cores = tag.core != me;
        missed += !another_cores;
        tags[line] = tag = {me, another_cores && age == 0, now++ & kMoments};
      }
      contended += tag.contended;
    }
    stream.lines = now;
    traffic.moved += (range.size() + kBlockBytes - 1) & -kBlockBytes;
    traffic.contended += std::min<int64_t>(range.size(), contended * kLineBytes);
    if (access.bypasses_l2) {
      traffic.gm += range.size() + cost_.uncached_row_bytes;
      return;
    }
    stream.cached += missed;
    if (access.writes()) {
      // A store stays in L2 until later traffic pushes it out.
      if (stream.cached > l2_lines_) traffic.gm += missed * (kLineBytes * cost_.write_back_factor);
    } else {
      // A long row that starts inside a line fetches that line again.
      const bool straddles = range.size() >= int64_t{kLineBytes} && range.begin % kLineBytes != 0 && missed > 0;
      traffic.gm += (straddles ? end - first : missed) * int64_t{kLineBytes};
    }
  });
  return traffic;
}

double MemorySystem::transfer(const Core& core, Stream& stream, const Access& access, double start) {
  const Traffic traffic = trace_lines(core, stream, access);
  const double bytes = traffic.moved;
  double waste = 1 + cost_.small_copy_loss * std::max(0.0, 1 - bytes * full_speed_per_byte_);
  if (traffic.contended != 0) waste *= 1 + (cost_.same_line_factor - 1) * traffic.contended / bytes;
  const double gm_cycles = waste * traffic.gm * gm_cycles_per_byte_;

  if (access.writes()) {
    // Loads later in the program may run earlier in time, so a store uses up bandwidth but books no time slot.
    const double own = std::max(bytes * own_.store, cost_.copy_least);
    return std::max(start + own, draw(stream.gm, 0, gm_cycles) - cost_.store_latency);
  }
  const double from_gm = std::min(bytes, traffic.gm);
  const double own = from_gm * own_.load + (bytes - from_gm) * own_.l2_load;
  const double carried = std::max(draw(stream.gm, start - burst_, gm_cycles),
                                  draw(stream.l2, start - burst_, waste * bytes * l2_cycles_per_byte_));
  return std::max(start + std::max(own, cost_.copy_least), carried - cost_.load_latency);
}

double MemorySystem::scalar_stall(Stream& stream, const Access& access) const {
  stream.scalar_lines.resize(kScalarLines);
  // By slot rather than by address, so that the estimate is the same wherever the allocation lies.
  const uint64_t slot = access.allocation->slot + 1, line = access.start / kCacheLineBytes;
  const uint64_t tag = slot << 48 | line;
  return std::exchange(stream.scalar_lines[(line + 97 * slot) % kScalarLines], tag) == tag ? 0 : cost_.load_latency;
}

}  // namespace ascendc_sim
