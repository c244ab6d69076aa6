// What an access to global memory costs: the caches, and the bandwidth that all cores share.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

// Cores are simulated one after another, so each is given an equal share of the bandwidth and of L2.
class MemorySystem {
 public:
  // One core's share of a bandwidth, in cycles.
  struct Share {
    double used_until = 0;
    double used = 0;
  };

  // A core's traffic so far.
  struct Stream {
    uint32_t lines = 0;   // its clock for ageing what it left in L2
    uint32_t cached = 0;  // the lines that it brought into L2
    Share gm, l2;
    std::vector<uint64_t> scalar_lines;

    double bandwidth_cycles() const { return std::max(gm.used, l2.used); }
  };

  void reset(const Launch& launch);

  // When the pipe is free again after a copy that begins at `start`. The data arrives a latency later.
  double transfer(const Core& core, Stream& stream, const Access& access, double start);

  // How long the scalar unit stalls for its data cache.
  double scalar_stall(Stream& stream, const Access& access) const;

 private:
  struct Tag {
    uint32_t core : 8;  // 0: not touched
    uint32_t contended : 1;
    uint32_t moment : 23;
  };

  // In bytes.
  struct Traffic {
    int64_t moved = 0;
    double gm = 0;  // with what whole lines and short rows waste
    int64_t contended = 0;
  };

  Traffic trace_lines(const Core& core, Stream& stream, const Access& access);

  std::vector<std::vector<Tag>> tags_;  // by allocation and line
  uint32_t l2_lines_ = 0;
  double gm_cycles_per_byte_ = 0;
  double l2_cycles_per_byte_ = 0;
  double burst_ = 0;
  CostConstants cost_ = {};
  // Inverted once, since a division for each copy would show in a tile loop.
  struct CyclesPerByte {
    double load, l2_load, store;
  } own_ = {};
  double full_speed_per_byte_ = 0;
};

}  // namespace ascendc_sim
