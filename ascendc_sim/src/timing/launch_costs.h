// The cost constants that hold for one launch.
#pragma once

#include "machine/machine.h"

namespace ascendc_sim {

// A SIMT kernel has start-up times of its own.
inline CostConstants costs_of(const Launch& launch) {
  const Chip& chip = launch.machine.chip;
  CostConstants cost = chip.cost;
  if (launch.kernel.most_threads == 0) return cost;
  cost.task_us = chip.simt.at("task_us");
  cost.dispatch_us = chip.simt.at("dispatch_us");
  cost.core_start = chip.simt.at("core_start");
  return cost;
}

}  // namespace ascendc_sim
