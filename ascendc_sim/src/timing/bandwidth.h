// A path that all cores share. Transfers are booked in roughly the order of time, and fill what others have left.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace ascendc_sim {

class Bandwidth {
 public:
  // When the path has carried something that is there from `start`, and takes it `cycles` at full speed.
  double carry(double start, double cycles) {
    used_ += cycles;
    for (auto number = static_cast<int64_t>(start * (1 / kSlotCycles));; ++number) {
      Slot& slot = slots_[number & (slots_.size() - 1)];
      if (slot.number != number) slot = {number, 0};
      const double room = kSlotCycles - slot.used;
      if (cycles <= room) return number * kSlotCycles + (slot.used += cycles);
      cycles -= room;
      slot.used = kSlotCycles;
    }
  }

  double used() const { return used_; }

 private:
  static constexpr double kSlotCycles = 256;

  struct Slot {
    int64_t number = 0;
    double used = 0;
  };

  std::array<Slot, 2048> slots_;  // the latest, in a ring
  double used_ = 0;
};

}  // namespace ascendc_sim
