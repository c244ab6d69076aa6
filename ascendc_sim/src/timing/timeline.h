// The estimated timeline of a launch: a bounded number of events, and totals for all of them.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

class Timeline {
 public:
  struct Event {
    pipe_t pipe;
    pipe_t waited_for;  // PIPE_ALL: other cores, or a barrier
    uint32_t origin;
    uint32_t visit;
    double ready;  // before `start` if the pipe stood waiting
    double start;
    double end;
    double issued = 0;   // when the scalar unit handed it over
    double issuing = 0;  // the scalar unit's work since the event before
  };

  void reset(const Launch& launch);
  void begin_core(const Core& core, double time);
  void end_core(const Core& core, double time, double bandwidth_cycles);

  // `busy` is the part of the event that does not overlap the pipe's previous one.
  void add(const Core& core, const Event& event, double busy) {
    if (event.origin >= origins_.size()) origins_.resize(event.origin + 1);
    origins_[event.origin] += busy;
    if (core.id >= lanes_.size()) return;
    Lane& lane = lanes_[core.id];
    lane.busy[event.pipe] += busy;
    if (lane.total++ < events_per_core_) lane.events.push_back(event);
  }

  void add_scalar_work(const Core& core, double cycles) {
    if (core.id < lanes_.size()) lanes_[core.id].busy[PIPE_S] += cycles;
  }

  void describe(Json& json) const;

 private:
  struct Lane {
    int64_t index = 0;
    bool cube = false;
    double begin = 0, end = 0, bandwidth = 0;
    std::array<double, kPipes> busy = {};
    uint64_t total = 0;
    std::vector<Event> events;
  };

  std::vector<Lane> lanes_;      // the first wave of cores
  std::vector<double> origins_;  // the cycles of each, over all cores
  uint64_t events_per_core_ = 0;
  double start_up_ = 0;
  double megahertz_ = 0;
};

}  // namespace ascendc_sim
