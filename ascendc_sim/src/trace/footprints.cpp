#include "trace/footprints.h"

namespace ascendc_sim {
namespace {

constexpr size_t kMostSweeps = 4096;
constexpr size_t kMostWrittenRanges = 4096;

void write_sweep(Json& json, const Sweep& sweep) {
  json.begin_object().field("core", sweep.core).field("writes", sweep.use != Use::Read);
  json.field("atomic", sweep.use == Use::Atomic).field("first_tile", sweep.first_tile).field("begin", sweep.begin);
  json.field("row_bytes", sweep.row_bytes).field("rows", sweep.rows).field("pitch", sweep.pitch);
  if (sweep.is_scattered) json.field("scattered", true);
  json.field("repeats", sweep.count).field("step", sweep.step).field("tile_step", sweep.tile_step).end_object();
}

}  // namespace

uint32_t Footprints::Footprint::keep(const Sweep& sweep) {
  if (sweeps.size() == kMostSweeps) {
    complete = false;
    return 0;
  }
  sweeps.push_back(sweep);
  return sweeps.size();
}

// Each call of a SIMT function is a tile.
void Footprints::add_threads(const Instruction& instruction, Footprint& footprint) {
  const Access& access = *instruction.global;
  const Core& core = instruction.core;
  Sweep sweep{core.id,           core.index,       access.use,   instruction.origin, instruction.visit,
              access.hull.begin, access.row_bytes, access.count, access.pitch};
  if (access.list == nullptr) return footprint.add(sweep);
  sweep.pitch = sweep.row_bytes = access.hull.size();
  sweep.rows = 1;
  sweep.is_scattered = true;
  footprint.keep(sweep);
}

// The loop has made a tile of its previous element too.
void Footprints::add_tile_for_each_element(const Instruction& streak, const DataFlow& flow, Side& side,
                                           Footprint& footprint) {
  const Access& access = *streak.global;
  const int64_t bytes = access.element, count = streak.elements, last_tile = side.tiles.skip(flow, access, count);
  const auto from = [&](int64_t nth, int64_t elements) {
    return Sweep{streak.core.id,
                 streak.core.index,
                 access.use,
                 streak.origin,
                 last_tile + 1 - count + nth,
                 access.start + nth * bytes,
                 bytes,
                 1,
                 bytes,
                 elements,
                 bytes,
                 1};
  };
  footprint.add(side.open);
  footprint.add(from(0, count - 1));
  side.open.become(from(count - 1, 1));
}

void Footprints::core_ended(const Core& core) {
  const auto& sides = cores_[core.slot].sides;
  for (size_t operand = 0; operand < sides.size(); ++operand) {
    for (const Side& side : sides[operand]) {
      if (side.is_open) footprints_[operand].add(side.open);
    }
  }
}

void Footprints::append(LaunchListener& in_the_next_part, const Renumbering& numbers) {
  const auto& next = static_cast<Footprints&>(in_the_next_part);
  for (size_t i = 0; i < next.footprints_.size(); ++i) {
    const Footprint& later = next.footprints_[i];
    Footprint& own = state_at(footprints_, numbers.operands[i]);
    for (const Sweep& sweep : later.sweeps) own.keep(sweep);
    own.complete &= later.complete;
    if (later.element != 0) own.element = later.element;
    own.bytes_read += later.bytes_read;
    own.bytes_written += later.bytes_written;
  }
}

void Footprints::describe(const Launch& launch, Json& json) {
  json.key("tensors").begin_array();
  for (const Launch::Operand& operand : launch.operands) {
    if (operand.allocation->id == 0) continue;  // a library's own memory
    const Footprint& footprint = state_of(footprints_, *operand.allocation);
    json.begin_object().field("name", operand.allocation->name).field("bytes", operand.allocation->bytes);
    json.field("element", footprint.element).field("complete", footprint.complete);
    json.field("bytes_read", footprint.bytes_read).field("bytes_written", footprint.bytes_written);
    json.key("sweeps").begin_array();
    for (const Sweep& sweep : footprint.sweeps) write_sweep(json, sweep);
    json.end_array();
    if (operand.stored.ranges().size() <= kMostWrittenRanges) {
      json.key("written_edges").begin_array();
      for (const auto& [begin, end] : operand.stored.ranges()) json.value(begin).value(end);
      json.end_array();
    }
    json.end_object();
  }
  json.end_array();
}

}  // namespace ascendc_sim
