// What an access to global memory costs: L2, and the bandwidth that all cores share.
#pragma once

#include "machine/launch.h"
#include "timing/bandwidth.h"
#include "timing/tape.h"

namespace ascendc_sim {

class MemorySystem {
 public:
  struct Line {
    uint32_t filled = 0;  // how many lines had come into L2 when it did. 0: it never has
    uint32_t visit = 0;   // the latest: its time, and the core in the low byte
  };

  // An allocation. The totals are of loads, and then of stores.
  struct Area {
    Line* lines = nullptr;
    int64_t bytes = 0;
    std::array<int64_t, 2> first_touches = {};  // of lines
    std::array<int64_t, 2> copied = {}, missed_by_scalar = {};
  };

  // The bytes that any kernel for the same job would have to move: each once.
  struct Needs {
    int64_t read = 0, written = 0;
    int64_t written_back = 0;  // the results for which L2 has no room
  };

  void reset(const Launch& launch);
  // It is valid until the next reset.
  Area& area_of(uint64_t allocation, int64_t bytes);
  Needs needs() const;

  // For a launch whose cores cannot be played together. Each then has a fixed share of the bandwidth.
  void share_equally() { shares_equally_ = true; }

  // When the pipe is free again after a transfer that begins at `start`. The data arrives a latency later.
  double transfer(const TimedStep& step, Area& area, int64_t address, uint32_t core, double start);

  // When the shared paths have carried what threads move from `start` on.
  double share(const TimedStep& step, Area& area, int64_t address, uint32_t core, double start);

  // For how long the busier path has been in use.
  double busy_cycles() const { return std::max(gm_.used(), l2_.used()); }

 private:
  // In bytes.
  struct Traffic {
    double gm = 0;  // with what whole lines and short rows waste
    int64_t contended = 0;
  };

  Traffic trace_lines(const TimedStep& step, Area& area, int64_t address, uint32_t visit);
  double carry(Bandwidth& path, double start, double cycles);

  std::map<uint64_t, Area> allocations_;
  std::vector<std::vector<Line>> lines_;  // kept from launch to launch
  uint32_t filled_ = 0, l2_lines_ = 0;
  Bandwidth gm_, l2_;
  bool shares_equally_ = false;
  double sharers_ = 0;
  uint32_t same_moment_ = 0;
  CostConstants cost_ = {};
  // Inverted once, since a division for each copy would show in a tile loop.
  struct CyclesPerByte {
    double gm, l2, load, l2_load, store;
  } per_byte_ = {};
  double full_speed_per_byte_ = 0;
};

}  // namespace ascendc_sim
