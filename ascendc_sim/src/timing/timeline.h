// The estimated timeline of a launch: a bounded number of events, and totals for all of them.
#pragma once

#include "machine/launch.h"

namespace ascendc_sim {

class Timeline {
 public:
  struct Event {
    double ready;  // before `start` if the pipe stood waiting
    double start;
    double end;
    double issued;       // when the scalar unit handed it over
    double issuing = 0;  // the scalar unit's work since the event before
    pipe_t pipe = PIPE_S;
    pipe_t waited_for = PIPE_S;  // PIPE_ALL: other cores, or a barrier
    uint32_t origin = 0;
    uint32_t visit = 0;
  };

  // One core of the first wave.
  struct Lane {
    int64_t index = 0;
    bool cube = false;
    double begin = 0, end = 0;
    std::array<double, kPipes> busy = {};
    uint64_t total = 0;
    std::vector<Event> events;
  };

  void reset(const Launch& launch);
  size_t lanes() const { return lanes_.size(); }
  Lane* lane_of(uint32_t core) { return core < lanes_.size() ? &lanes_[core] : nullptr; }

  void describe(Json& json, double bandwidth_cycles) const;

 private:
  std::vector<Lane> lanes_;
  double start_up_ = 0;
  double megahertz_ = 0;
};

}  // namespace ascendc_sim
