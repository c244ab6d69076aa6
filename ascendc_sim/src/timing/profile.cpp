#include "timing/profile.h"

#include "machine/events.h"
#include "machine/machine.h"
#include "timing/launch_costs.h"

namespace ascendc_sim {
namespace {

int64_t whole(double cycles) { return cycles + 0.5; }

void describe_means(Json& json, const Profile::Wait& wait) {
  const TimedStep& step = wait.at;
  const auto through = [&](const char* means) -> Json& { return json.field("through", means); };
  if (step.op() == TimedStep::Op::Acquire) {
    through("cores").field("event", wait.flag_of_cores);
  } else if (step.op() == TimedStep::Op::Barrier) {
    through("barrier");
  } else if (step.sync_id() < Handoff::kFirstOfMutexes) {
    through("flag").field("source", name_of(step.pipe())).field("event", step.sync_id() % kEventIds);
  } else if (step.sync_id() < Handoff::kAutomatic) {
    through("mutex");
  } else if (step.sync_id() < Handoff::kFirstOfBuffers) {
    through(step.sync_id() == Handoff::kAutomatic      ? "compiler"
            : step.sync_id() < Handoff::kFirstOfMatmul ? "unit"
                                                       : "matmul");
  } else {
    through("queue");
    if (wait.queue) json.field("queue", *wait.queue);
  }
}

void describe_row(Json& json, const Profile::Row& row) {
  json.begin_object().field("call", name_of_call(row.origin.call)).field("at", row.origin.site);
  json.field("cube", row.cube).field("pipe", name_of(row.pipe)).field("count", row.count);
  for (const auto& [name, total] : {std::pair{"busy", whole(row.busy)},
                                    {"issuing", whole(row.issuing)},
                                    {"conflicts", whole(row.conflicts)},
                                    {"bytes", row.bytes}}) {
    if (total != 0) json.field(name, total);
  }
  json.key("waits").begin_array();
  for (const Profile::Wait& wait : row.waits) {
    if (whole(wait.cycles) <= 0) continue;
    json.begin_object().field("call", name_of_call(wait.at.call())).field("at", wait.at.site());
    json.field("cycles", whole(wait.cycles)).field("count", wait.count);
    if (wait.cause != Profile::kNoRow) json.field("cause", wait.cause);
    describe_means(json, wait);
    json.end_object();
  }
  json.end_array().end_object();
}

}  // namespace

void Profile::reset() {
  rows_.clear();
  row_ids_.clear();
  recent_ = {};
  working_cores_ = {};
}

Profile::RowId Profile::row_of(const Origin& origin, bool cube, pipe_t pipe) {
  const Key key{origin.call, origin.site.file, uint64_t{origin.site.line} << 16 | pipe << 8 | cube};
  const uint64_t mixed =
      std::get<2>(key) + reinterpret_cast<uintptr_t>(origin.call) + reinterpret_cast<uintptr_t>(origin.site.file);
  auto& [known, id] = recent_[mixed * TimedStep::kMixer >> 56];
  if (known == key) return id;
  const auto [found, added] = row_ids_.try_emplace(known = key, rows_.size());
  if (added) rows_.push_back({origin, cube, pipe});
  return id = found->second;
}

std::vector<double> Profile::busy_by_origin(const Launch& launch) const {
  std::vector<double> busy(launch.origins.size());
  for (const Row& row : rows_) {
    if (row.busy > 0) busy[launch.index_of(row.origin)] += row.busy;
  }
  return busy;
}

// With every core of the chip at work, whatever the launch used.
void Profile::describe_floors(Json& json, const Chip& chip, const MemorySystem::Needs& needs) const {
  const int64_t all_cores = chip.vector_cores + (chip.is_coupled ? 0 : chip.cube_cores);
  json.field("bytes_read", needs.read).field("bytes_written", needs.written);
  json.field("bytes_written_back", needs.written_back).field("gm_bytes_per_us", chip.cost.gm_bytes_per_us);
  json.field("store_bytes_per_us", chip.cost.store_bytes_per_cycle * chip.megahertz * all_cores);
  json.key("units").begin_array();
  for (const auto& [pipe, cores] : {std::pair{PIPE_V, chip.vector_cores}, {PIPE_M, chip.cube_cores}}) {
    double needed = 0;
    int64_t operations = 0;
    for (const Row& row : rows_) {
      if (row.pipe == pipe) needed += row.needed, operations += row.operations;
    }
    if (needed == 0) continue;
    json.begin_object().field("pipe", name_of(pipe)).field("cores", cores).field("operations", operations);
    json.field("cycles", whole(needed)).end_object();
  }
  json.end_array();
}

void Profile::describe(Json& json, const Launch& launch, const MemorySystem::Needs& needs) const {
  const Chip& chip = launch.machine.chip;
  const int64_t at_once = launch.blocks_at_once();
  json.key("profile").begin_object().field("megahertz", chip.megahertz);
  const CostConstants cost = costs_of(launch);
  json.field("start_up_us", cost.task_us + (at_once - 1) * cost.dispatch_us + cost.core_start / chip.megahertz);
  json.field("vector_cores", std::min(working_cores_[false], at_once * launch.kernel.vectors_per_block));
  json.field("cube_cores", std::min(working_cores_[true], at_once * launch.kernel.cubes_per_block));
  json.field("chip_vector_cores", chip.vector_cores).field("chip_cube_cores", chip.cube_cores);
  describe_floors(json, chip, needs);
  json.key("calls").begin_array();
  for (const Row& row : rows_) describe_row(json, row);
  json.end_array().end_object();
}

}  // namespace ascendc_sim
