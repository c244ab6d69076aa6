#include "trace/activity.h"

#include <set>

namespace ascendc_sim {

void Activity::launch_began(const Launch&) {
  totals_ = {};
  traffic_.clear();
}

void Activity::core_ended(const Core& core) {
  totals_.stored.add(cores_[core.slot].stored_bytes);
  totals_.printed.add(core.printed_bytes);
  totals_.ends_without_barrier |= cores_[core.slot].has_work_in_flight;
  totals_.queues |= core.queues.size() > 1;
}

void Activity::append(LaunchListener& in_the_next_part, const Renumbering& numbers) {
  const auto& next = static_cast<Activity&>(in_the_next_part);
  for (const auto count : {&Totals::vector, &Totals::cube, &Totals::scalar, &Totals::scalar_bytes})
    totals_.*count += next.totals_.*count;
  for (const auto fact : {&Totals::flags, &Totals::barriers, &Totals::queues, &Totals::matmul,
                          &Totals::starts_uninitialised, &Totals::ends_without_barrier}) {
    totals_.*fact |= next.totals_.*fact;
  }
  totals_.stored.add(next.totals_.stored);
  for (size_t i = 0; i < next.traffic_.size(); ++i) {
    if (const Traffic& later = next.traffic_[i]; later.bytes > 0 || later.read_first)
      state_at(traffic_, numbers.operands[i]).add(later);
  }
}

void Activity::summarise(const Launch& launch, Json& json) {
  json.key("activity").begin_object();
  write_calls(launch, json);
  write_arrays(launch, json);
  json.field("vector_instructions", totals_.vector).field("cube_instructions", totals_.cube);
  json.field("scalar_accesses", totals_.scalar).field("scalar_bytes", totals_.scalar_bytes);
  json.field("starts_uninitialised", totals_.starts_uninitialised);
  json.field("ends_without_barrier", totals_.ends_without_barrier);
  // Printing is the output only of a launch that stores nothing.
  const Shares& output = totals_.stored.total > 0 ? totals_.stored : totals_.printed;
  json.field("output_bytes", output.total).field("most_output_bytes", output.most);
  json.field("output_cores", output.cores).end_object();
}

void Activity::write_calls(const Launch& launch, Json& json) const {
  std::set<std::string_view> calls;
  for (const Origin& origin : launch.origins) calls.insert(origin.call);
  if (totals_.flags) calls.insert({"SetFlag", "WaitFlag"});
  if (totals_.barriers) calls.insert("PipeBarrier");
  if (totals_.queues) calls.insert("TQue");
  if (totals_.matmul) calls.insert("Matmul");
  json.key("calls").begin_array();
  for (const std::string_view call : calls) json.value(call);
  json.end_array();
}

void Activity::write_arrays(const Launch& launch, Json& json) {
  int64_t most_bytes = 0;
  json.key("inputs").begin_array();
  for (const Launch::Operand& operand : launch.operands) {
    const Traffic& traffic = state_of(traffic_, *operand.allocation);
    most_bytes = std::max(most_bytes, std::min(traffic.bytes, operand.allocation->bytes));
    if (traffic.read_first) json.value(operand.allocation->name);
  }
  json.end_array().field("data_bytes", most_bytes);
}

}  // namespace ascendc_sim
