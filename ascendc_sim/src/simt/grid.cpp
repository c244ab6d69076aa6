#include "simt/grid.h"

#include "machine/machine.h"

namespace ascendc_sim::simt {
namespace {

constexpr size_t kMostDescribed = 256;

void write_extents(Json& json, const char* name, dim3 extents) {
  json.key(name).begin_array().value(extents.x);
  if (extents.y * extents.z > 1) json.value(extents.y);
  if (extents.z > 1) json.value(extents.z);
  json.end_array();
}

void write_place(Json& json, const Grid::Place& place) {
  const Counts& counts = place.counts;
  json.begin_object().field("origin", place.origin).field("requests", counts.requests).field("lanes", counts.lanes);
  if (place.touch != Touch::None) {
    place.buffer ? json.field("name", *place.buffer) : json.field("name", place.allocation->name);
    json.field("shared", place.buffer.has_value()).field("writes", writes(place.touch));
    json.field("atomic", place.touch == Touch::Atomic).field("passes", counts.passes).field("least", counts.least);
    const Sample& sample = place.sample;
    json.field("scattered", counts.scattered).field("element", sample.bytes).field("block", sample.block);
    json.key("sample").begin_array();
    for_each_lane(sample.lanes, [&](uint32_t lane) {
      json.begin_array().value(sample.first_thread + lane).value(sample.offsets[lane]).end_array();
    });
    json.end_array();
  }
  json.end_object();
}

}  // namespace

std::string coordinates_text(uint64_t number, dim3 extents) {
  if (extents.y * extents.z == 1) return std::to_string(number);
  std::string text = '(' + std::to_string(number % extents.x) + ", " + std::to_string(number / extents.x % extents.y);
  return text + (extents.z > 1 ? ", " + std::to_string(number / extents.x / extents.y) : "") + ')';
}

Grid& Grid::of(Launch& launch) {
  Grid& grid = launch.parts.get<Grid>();
  if (grid.arena_ != nullptr) return grid;
  grid.arena_ = &launch.machine.parts.get<MarkArena>();
  grid.arena_->clear();
#define ASC_READ(name) grid.constants.name = launch.machine.chip.simt.at(#name);
  ASC_SIMT_CONSTANTS(ASC_READ)
#undef ASC_READ
  grid.is_simt_kernel = launch.kernel.most_threads > 0;
  const uint32_t* extents = launch.shape.grid;
  grid.blocks = grid.is_simt_kernel ? dim3(extents[0], extents[1], extents[2])
                                    : dim3(launch.blocks * std::max(launch.kernel.vectors_per_block, 1));
  grid.blocks_at_once_ = launch.blocks_at_once();
  grid.checks_races = !launch.machine.settings.only_estimates;
  launch.listeners.push_back(&grid);
  return grid;
}

Shadow& Grid::shadow_of(const Allocation& allocation) {
  const auto [found, is_new] = shadows_.try_emplace(&allocation);
  if (is_new) found->second.reset(allocation.bytes, *arena_);
  return found->second;
}

double Grid::queue_at(const Allocation& allocation, int64_t line, double cycles, int64_t block) {
  // A later wave of blocks starts when the queues of the one before have ended.
  if (block / blocks_at_once_ > wave_) {
    wave_ = block / blocks_at_once_;
    queues_.clear();
  }
  return queues_[uint64_t{allocation.slot} << 40 | line] += cycles;
}

Grid::Place& Grid::place_of(uint32_t origin, Touch touch, const Core& core, const Region* region) {
  const bool is_shared = region != nullptr && region->is_shared();
  const int64_t where = region == nullptr ? 0
                        : is_shared       ? region->base - region->addresses.begin - 1
                                          : region->allocation->slot;
  const auto found = places_.find({origin, touch, where});
  if (found != places_.end()) return found->second;
  Place place{origin, touch, region != nullptr ? region->allocation : nullptr, std::nullopt};
  if (is_shared) place.buffer = core.buffers[region->buffer];
  return places_.emplace(std::tuple(origin, touch, where), place).first->second;
}

void Grid::summarise(const Launch&, Json& json) {
  if (!is_simt_kernel) return;
  write_extents(json, "grid", blocks);
  write_extents(json, "block_shape", threads);
}

void Grid::describe(const Launch&, Json& json) {
  json.key("threads").begin_object();
  write_extents(json.field("alone", is_simt_kernel), "shape", threads);
  json.key("places").begin_array();
  size_t described = 0;
  for (const auto& [key, place] : places_) {
    if (place.counts.requests > 0 && ++described <= kMostDescribed) write_place(json, place);
  }
  json.end_array().end_object();
}

}  // namespace ascendc_sim::simt
