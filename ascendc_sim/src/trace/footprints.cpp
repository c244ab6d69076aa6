#include "machine/instruction.h"
#include "trace/tile_numbers.h"
#include "trace/trace.h"

namespace ascendc_sim {
namespace {

constexpr size_t kMostRuns = 4096;
constexpr size_t kMostWrittenRanges = 4096;

// Equal accesses from one line of one core, a constant step apart: a whole tile loop is one run.
struct Run {
  uint32_t core_id;
  int64_t core;
  Use use;
  uint32_t origin;
  int64_t first_tile;
  int64_t begin, row_bytes, rows, pitch;
  int64_t count = 1;
  int64_t step = 0;
  int64_t tile_step = 0;

  // Takes in another piece of the same tile: one that adjoins it, or its next row.
  bool join(const Run& piece) {
    if (piece.first_tile != first_tile || piece.use != use || piece.rows != 1) return false;
    if (rows == 1 && (piece.begin == begin + row_bytes || piece.begin + piece.row_bytes == begin)) {
      begin = std::min(begin, piece.begin);
      pitch = row_bytes += piece.row_bytes;
      return true;
    }
    const int64_t distance = rows == 1 ? piece.begin - begin : pitch;
    const bool next_row = distance > row_bytes && piece.begin == begin + rows * distance;
    if (!next_row || piece.origin != origin || piece.row_bytes != row_bytes) return false;
    pitch = distance;
    ++rows;
    return true;
  }

  bool absorb(const Run& next) {
    if (next.core_id != core_id || next.use != use || next.row_bytes != row_bytes || next.rows != rows ||
        (rows > 1 && next.pitch != pitch)) {
      return false;
    }
    if (count == 1) {
      step = next.begin - begin;
      tile_step = next.first_tile - first_tile;
    }
    if (next.begin != begin + count * step || next.first_tile != first_tile + count * tile_step) return false;
    ++count;
    return true;
  }
};

void write_json(Json& json, const Run& run) {
  json.begin_object().field("core", run.core).field("writes", run.use != Use::Read);
  json.field("atomic", run.use == Use::Atomic).field("first_tile", run.first_tile).field("begin", run.begin);
  json.field("row_bytes", run.row_bytes).field("rows", run.rows).field("pitch", run.pitch);
  json.field("repeats", run.count).field("step", run.step).field("tile_step", run.tile_step).end_object();
}

// One core's reads, or its writes, of one allocation.
struct Side {
  TileNumbers tiles;
  std::optional<Run> open;  // the latest tile, of which more pieces may come
};

struct Footprint {
  std::vector<std::array<Side, 2>> sides;  // by core
  std::vector<Run> runs;
  std::vector<uint32_t> latest;  // by origin: its last run, plus one
  bool complete = true;
  uint32_t element = 0;
  int64_t bytes_read = 0, bytes_written = 0;
  RangeSet written;
};

class Footprints : public LaunchListener {
  void launch_began(const Launch&) override { footprints_.clear(); }
  void core_began(const Core& core) override { state_of(flows_, core) = {}; }

  void core_ended(const Core& core) override {
    for (Footprint& footprint : footprints_) close(footprint, state_of(footprint.sides, core));
  }

  void instruction(const Core& core, const Instruction& instruction) override {
    if (instruction.kind == Instruction::Kind::Print) return;
    DataFlow& flow = flows_[core.slot];
    flow.follow(core, instruction);
    for (const Access& access : instruction) {
      if (!access.is_global() || access.allocation == nullptr) continue;
      Footprint& footprint = state_of(footprints_, *access.allocation);
      footprint.element = access.element;
      access.for_each_range([&](Range range) {
        (access.writes() ? footprint.bytes_written : footprint.bytes_read) += range.size();
        if (access.writes()) footprint.written.add(range.clipped_to({0, access.allocation->bytes}));
      });
      Side& side = state_of(footprint.sides, core)[access.writes()];
      const uint32_t origin = instruction.origin;
      const int64_t tile =
          access.writes() ? side.tiles.of_write(flow, origin, access) : side.tiles.of_read(flow, origin, access);
      const bool listed = access.list != nullptr;
      const int64_t row_bytes = listed ? access.hull.size() : access.row_bytes, rows = listed ? 1 : access.count;
      const Run piece{core.id, core.index, access.use, origin, tile, access.hull.begin, row_bytes, rows, access.pitch};
      if (side.open && side.open->join(piece)) continue;
      if (side.open) add(footprint, *side.open);
      side.open = piece;
    }
  }

  static void close(Footprint& footprint, std::array<Side, 2>& sides) {
    for (Side& side : sides) {
      if (side.open) add(footprint, *side.open);
      side = {};
    }
  }

  static void add(Footprint& footprint, const Run& run) {
    if (run.origin >= footprint.latest.size()) footprint.latest.resize(run.origin + 1);
    uint32_t& latest = footprint.latest[run.origin];
    if (latest != 0 && footprint.runs[latest - 1].absorb(run)) return;
    footprint.complete = footprint.runs.size() < kMostRuns;
    if (!footprint.complete) return;
    footprint.runs.push_back(run);
    latest = footprint.runs.size();
  }

  void describe(const Launch& launch, Json& json) override {
    json.key("tensors").begin_array();
    for (const Launch::Operand& operand : launch.operands) {
      if (operand.allocation->id == 0) continue;  // a library's own memory
      Footprint& footprint = state_of(footprints_, *operand.allocation);
      for (auto& sides : footprint.sides) close(footprint, sides);  // of cores that never ended
      json.begin_object().field("name", operand.allocation->name).field("bytes", operand.allocation->bytes);
      json.field("element", footprint.element).field("complete", footprint.complete);
      json.field("bytes_read", footprint.bytes_read).field("bytes_written", footprint.bytes_written);
      json.key("sweeps").begin_array();
      for (const Run& run : footprint.runs) json.value(run);
      json.end_array();
      if (footprint.written.ranges().size() <= kMostWrittenRanges) {
        json.key("written_edges").begin_array();
        for (const auto& [begin, end] : footprint.written.ranges()) json.value(begin).value(end);
        json.end_array();
      }
      json.end_object();
    }
    json.end_array();
  }

  std::vector<Footprint> footprints_;
  std::vector<DataFlow> flows_;  // by core
};

}  // namespace

std::unique_ptr<LaunchListener> make_footprints() { return std::make_unique<Footprints>(); }

}  // namespace ascendc_sim
