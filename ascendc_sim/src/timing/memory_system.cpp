#include "timing/memory_system.h"

#include "machine/machine.h"

namespace ascendc_sim {
namespace {

constexpr uint64_t kLineBytes = 512;
// A visit's time counts units of 16 cycles, above the core's byte.
constexpr int kCoreBits = 8;
constexpr double kVisitsPerCycle = 1.0 / 16;

uint32_t visit_time(double cycles) { return static_cast<uint64_t>(cycles * kVisitsPerCycle) << kCoreBits; }

}  // namespace

void MemorySystem::reset(const Launch& launch) {
  const Chip& chip = launch.machine.chip;
  cost_ = chip.cost;
  allocations_.clear();
  filled_ = 0;
  l2_lines_ = chip.l2_bytes / kLineBytes;
  gm_ = l2_ = {};
  shares_equally_ = false;
  sharers_ = launch.blocks_at_once() * std::max(launch.kernel.vectors_per_block, 1);
  same_moment_ = visit_time(cost_.same_line_us * chip.megahertz);
  per_byte_ = {chip.megahertz / cost_.gm_bytes_per_us, chip.megahertz / cost_.l2_bytes_per_us,
               1 / cost_.load_bytes_per_cycle, 1 / cost_.l2_load_bytes_per_cycle, 1 / cost_.store_bytes_per_cycle};
  full_speed_per_byte_ = 1 / cost_.full_speed_bytes;
}

MemorySystem::Area& MemorySystem::area_of(uint64_t allocation, int64_t bytes) {
  Area& area = allocations_[allocation];
  if (area.lines != nullptr) return area;
  if (lines_.size() < allocations_.size()) lines_.emplace_back();
  std::vector<Line>& room = lines_[allocations_.size() - 1];
  room.assign(bytes / kLineBytes + 2, {});
  return area = {room.data(), bytes};
}

MemorySystem::Needs MemorySystem::needs() const {
  Needs needs;
  int64_t new_results = 0;
  for (const auto& [id, area] : allocations_) {
    const auto first = [&area = area](bool stores) {
      return std::min<int64_t>(area.first_touches[stores] * kLineBytes, area.copied[stores]);
    };
    needs.read += std::min(area.bytes, first(false) + area.missed_by_scalar[false]);
    needs.written += std::min(area.bytes, area.copied[true] + area.missed_by_scalar[true]);
    new_results += std::min(area.bytes, first(true));
  }
  needs.written_back = std::max<int64_t>(0, new_results - l2_lines_ * kLineBytes);
  return needs;
}

inline MemorySystem::Traffic MemorySystem::trace_lines(const TimedStep& step, Area& area, int64_t address,
                                                       uint32_t visit) {
  int64_t fetched = 0, contended = 0, spilled = 0, untouched = 0;
  Line* const lines = area.lines;
  uint32_t filled = filled_;
  for (uint32_t row = 0; row < step.count(); ++row, address += step.pitch()) {
    const uint64_t first = address / kLineBytes, end = (address + step.row_bytes() + kLineBytes - 1) / kLineBytes;
    const uint32_t before = filled;
    for (Line* line = lines + first; line != lines + end; ++line) {
      const uint32_t other = std::exchange(line->visit, visit);
      untouched += other == 0;
      contended += other != 0 && uint8_t(other) != uint8_t(visit) && visit - other + same_moment_ < 2 * same_moment_;
      // L2 gives up the line that came first.
      if (!step.is_special() && (line->filled == 0 || filled - line->filled >= l2_lines_)) line->filled = ++filled;
    }
    // A long row that starts inside a line fetches that line again.
    const bool straddles = step.row_bytes() >= kLineBytes && address % kLineBytes != 0 && filled != before;
    fetched += straddles ? end - first : filled - before;
    if (filled > l2_lines_) spilled += filled - before;
  }
  filled_ = filled;
  area.first_touches[step.op() == TimedStep::Op::Store] += untouched;
  const double gm = step.is_special()                  ? step.count() * (step.row_bytes() + cost_.uncached_row_bytes)
                    : step.op() == TimedStep::Op::Load ? fetched * int64_t{kLineBytes}
                                                       // A store stays in L2 until later traffic pushes it out.
                                                       : spilled * (kLineBytes * cost_.write_back_factor);
  return {gm, std::min<int64_t>(int64_t{step.count()} * step.row_bytes(), contended * kLineBytes)};
}

inline double MemorySystem::carry(Bandwidth& path, double start, double cycles) {
  if (cycles == 0) return 0;
  const double end = path.carry(start, cycles);
  return shares_equally_ ? start + cycles * sharers_ + cost_.load_latency : end;
}

double MemorySystem::share(const TimedStep& step, Area& area, int64_t address, uint32_t core, double start) {
  const Traffic traffic = trace_lines(step, area, address, visit_time(start) | (core % 255 + 1));
  const double bytes = int64_t{step.count()} * step.row_bytes();
  return std::max(carry(gm_, start, traffic.gm * per_byte_.gm), carry(l2_, start, bytes * per_byte_.l2));
}

double MemorySystem::transfer(const TimedStep& step, Area& area, int64_t address, uint32_t core, double start) {
  const Traffic traffic = trace_lines(step, area, address, visit_time(start) | (core % 255 + 1));
  const double bytes = int64_t{step.count()} * ((step.row_bytes() + kBlockBytes - 1) & -kBlockBytes);
  double waste = 1 + cost_.small_copy_loss * std::max(0.0, 1 - bytes * full_speed_per_byte_);
  if (traffic.contended != 0) waste *= 1 + (cost_.same_line_factor - 1) * traffic.contended / bytes;
  const double from_gm = carry(gm_, start, waste * traffic.gm * per_byte_.gm);
  if (step.op() == TimedStep::Op::Store)
    return std::max(start + std::max(bytes * per_byte_.store, cost_.copy_least), from_gm - cost_.store_latency);

  // A core asks for one row after another. The wait for a line that L2 fetches hides that, but only that wait does.
  const double asking = step.count() * cost_.row_cycles;
  const double fetching = traffic.gm * per_byte_.load + std::max(0.0, bytes - traffic.gm) * per_byte_.l2_load;
  const double own = step.is_special() ? fetching + asking : std::max(fetching, bytes * per_byte_.l2_load + asking);
  const double carried = std::max(from_gm, carry(l2_, start, waste * bytes * per_byte_.l2));
  return std::max(start + std::max(own, cost_.copy_least), carried - cost_.load_latency);
}

}  // namespace ascendc_sim
