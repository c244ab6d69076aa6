#include "machine/instruction.h"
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
  int64_t first_tile;  // how often this core read, or wrote, this allocation before
  int64_t begin, row_bytes, rows, pitch;
  int64_t count = 1;
  int64_t step = 0;
  int64_t tile_step = 0;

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

struct TileCounts {
  uint32_t core_id = 0;
  int64_t read = 0, written = 0;
};

struct Footprint {
  std::vector<TileCounts> tiles;  // by core
  std::vector<Run> runs;
  std::vector<uint32_t> latest;  // by origin: its last run, plus one
  bool complete = true;
  uint32_t element = 0;
  int64_t bytes_read = 0, bytes_written = 0;
  RangeSet written;
};

class Footprints : public Listener {
  void launch_began(const Launch&) override { footprints_.clear(); }

  void instruction(const Core& core, const Instruction& instruction) override {
    if (instruction.kind == Instruction::Kind::Print) return;
    for (const Access& access : instruction) {
      if (!access.is_global() || access.allocation == nullptr) continue;
      Footprint& footprint = state_of(footprints_, *access.allocation);
      footprint.element = access.element;
      access.for_each_range([&](Range range) {
        (access.writes() ? footprint.bytes_written : footprint.bytes_read) += range.size();
        if (access.writes()) footprint.written.add(range.clipped_to({0, access.allocation->bytes}));
      });
      TileCounts& tiles = state_of(footprint.tiles, core);
      if (tiles.core_id != core.id) tiles = {core.id};
      const int64_t tile = (access.writes() ? tiles.written : tiles.read)++;
      const bool listed = access.list != nullptr;
      add(footprint, {core.id, core.index, access.use, instruction.origin, tile, access.hull.begin,
                      listed ? access.hull.size() : access.row_bytes, listed ? 1 : access.count, access.pitch});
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
      const Footprint& footprint = state_of(footprints_, *operand.allocation);
      json.begin_object().field("name", operand.allocation->name).field("bytes", operand.allocation->bytes);
      json.field("element", footprint.element).field("complete", footprint.complete);
      json.field("bytes_read", footprint.bytes_read).field("bytes_written", footprint.bytes_written);
      json.key("runs").begin_array();
      for (const Run& run : footprint.runs) {
        json.row(run.core, static_cast<int>(run.use), run.origin, run.first_tile, run.begin, run.row_bytes, run.rows,
                 run.pitch, run.count, run.step, run.tile_step);
      }
      json.end_array();
      if (footprint.written.ranges().size() <= kMostWrittenRanges) {
        json.key("written").begin_array();
        for (const auto& [begin, end] : footprint.written.ranges()) json.row(begin, end);
        json.end_array();
      }
      json.end_object();
    }
    json.end_array();
  }

  std::vector<Footprint> footprints_;
};

}  // namespace

std::unique_ptr<Listener> make_footprints() { return std::make_unique<Footprints>(); }

}  // namespace ascendc_sim
