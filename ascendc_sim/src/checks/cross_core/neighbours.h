// On-chip memory that two cores of a block work on: races on it, and never-written data that crosses over.
#pragma once

#include "checks/core/definedness.h"
#include "checks/core/local_races.h"
#include "checks/cross_core/meeting_order.h"

namespace ascendc_sim {

class NeighbourCheck : public Listener {
 public:
  // Before the core begins.
  virtual void attach(const Core& core, DefinednessCheck& definedness, LocalRaceCheck& races) = 0;
};

// Null in the basic library, which has no cube.
[[gnu::weak]] std::unique_ptr<NeighbourCheck> make_neighbour_check(const MeetingOrder& order);

}  // namespace ascendc_sim
