#include "timing/timeline.h"

#include "machine/settings.h"
#include "timing/constants.h"

namespace ascendc_sim {

void Timeline::reset(const Launch& launch) {
  lanes_.assign(launch.blocks_at_once() * launch.cores_per_block(), {});
  origins_.clear();
  events_per_core_ = settings().trace_events / lanes_.size();
}

void Timeline::begin_core(const Core& core, double time) {
  if (core.id >= lanes_.size()) return;
  Lane& lane = lanes_[core.id];
  lane.index = core.index;
  lane.cube = core.kind == Core::Kind::Cube;
  lane.begin = time;
}

void Timeline::end_core(const Core& core, double time, double bandwidth_cycles) {
  if (core.id >= lanes_.size()) return;
  lanes_[core.id].end = time;
  lanes_[core.id].bandwidth = bandwidth_cycles;
}

// All times are whole cycles.
void Timeline::describe(Json& json) const {
  const auto whole = [](double cycles) { return static_cast<int64_t>(cycles + 0.5); };
  json.field("megahertz", settings().megahertz)
      .field("start_up", whole(kCost.core_start))
      .key("origin_totals")
      .begin_array();
  for (const Total& total : origins_) json.row(total.count, whole(total.busy));
  json.end_array().key("cores").begin_array();
  for (const Lane& lane : lanes_) {
    json.begin_object().field("index", lane.index).field("cube", lane.cube).field("begin", whole(lane.begin));
    json.field("end", whole(lane.end)).field("bandwidth", whole(lane.bandwidth)).field("total", lane.total);
    json.key("busy").begin_object();
    for (uint8_t pipe = PIPE_S; pipe < PIPE_ALL; ++pipe) json.field(name_of(pipe_t{pipe}), whole(lane.busy[pipe]));
    // As text within the record: only the cores that are drawn need to be parsed and kept as objects.
    Json events;
    events.begin_array();
    for (const Event& event : lane.events) {
      events.row(int{event.pipe}, int{event.waited_for}, event.origin, event.visit, whole(event.ready),
                 whole(event.start), whole(event.end), whole(event.issued), whole(event.issuing));
    }
    json.end_object().field("events", events.end_array().text()).end_object();
  }
  json.end_array();
}

}  // namespace ascendc_sim
