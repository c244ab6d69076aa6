// The time of a vector function. Its instructions start when their sources are ready and their unit is free.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "ascendc_sim/registers/call.h"
#include "machine/chip.h"

namespace ascendc_sim::simd {

enum Unit { kArithmeticUnit, kSpecialUnit, kLoadUnit, kStoreUnit, kMaskUnit, kUnits };

struct Speed {
  Unit unit;
  double cycles;  // for which it keeps that unit
  double latency;
  double shared = 0;  // cycles of a second unit, whose port it passes through
  Unit shared_unit = kArithmeticUnit;
  int instructions = 1;
};

Speed speed_of(const Call& call, const Chip& chip);

class Scoreboard {
 public:
  void begin(const Chip& chip);

  // Gives the cycle at which the result is ready. `extra` is lost to bank conflicts.
  double schedule(const Speed& speed, double ready, double extra) {
    front_ = std::max(front_ + speed.instructions * issue_, window_[oldest_]);
    double& unit = free_[speed.unit];
    unit = std::max(unit, front_) + speed.cycles + extra;
    if (speed.shared != 0) free_[speed.shared_unit] = std::max(free_[speed.shared_unit], front_) + speed.shared;
    const double done = std::max(unit, ready + speed.cycles + extra) + speed.latency;
    window_[oldest_] = end_ = std::max(end_, done);
    if (++oldest_ == window_.size()) oldest_ = 0;
    return done;
  }

  void jump() { front_ += loop_; }
  void drain() { front_ = end_ += barrier_; }
  double end() const { return end_; }
  double start_cycles() const { return start_; }

 private:
  double start_ = 0, issue_ = 0, loop_ = 0, barrier_ = 0;
  double front_ = 0, end_ = 0;
  std::array<double, kUnits> free_ = {};
  std::vector<double> window_;  // when each of the latest instructions was over, with all before it
  size_t oldest_ = 0;
};

}  // namespace ascendc_sim::simd
