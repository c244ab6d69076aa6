#include "timing/timeline.h"

#include "machine/machine.h"
#include "timing/launch_costs.h"

namespace ascendc_sim {

void Timeline::reset(const Launch& launch) {
  lanes_.assign(launch.blocks_at_once() * launch.cores_per_block(), {});
  megahertz_ = launch.machine.chip.megahertz;
  start_up_ = costs_of(launch).core_start;
}

// All times are whole cycles.
void Timeline::describe(Json& json, double bandwidth_cycles) const {
  const auto whole = [](double cycles) { return static_cast<int64_t>(cycles + 0.5); };
  json.field("megahertz", megahertz_).field("start_up", whole(start_up_));
  json.key("pipes").begin_array();
  for (uint8_t pipe = PIPE_S; pipe <= PIPE_ALL; ++pipe) json.value(name_of(pipe_t{pipe}));
  json.end_array().key("cores").begin_array();
  for (const Lane& lane : lanes_) {
    json.begin_object().field("index", lane.index).field("cube", lane.cube).field("begin", whole(lane.begin));
    json.field("end", whole(lane.end)).field("bandwidth", whole(bandwidth_cycles)).field("total", lane.total);
    json.key("busy").begin_object();
    for (uint8_t pipe = PIPE_S; pipe < PIPE_ALL; ++pipe) json.field(name_of(pipe_t{pipe}), whole(lane.busy[pipe]));
    // As text within the record: only the cores that are drawn need to be parsed and kept as objects.
    Json events;
    events.begin_object();
    events.column("pipe", lane.events, &Event::pipe).column("waited_for", lane.events, &Event::waited_for);
    events.column("origin", lane.events, &Event::origin).column("visit", lane.events, &Event::visit);
    const auto times = [&](const char* name, double Event::* time) {
      events.column(name, lane.events, [&](const Event& event) { return whole(event.*time); });
    };
    times("ready", &Event::ready);
    times("start", &Event::start);
    times("end", &Event::end);
    times("issued", &Event::issued);
    times("issuing", &Event::issuing);
    json.end_object().field("recorded", lane.events.size());
    json.field("packed_events", events.end_object().text()).end_object();
  }
  json.end_array();
}

}  // namespace ascendc_sim
