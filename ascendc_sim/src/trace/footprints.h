// Which core and tile read and wrote each part of each allocation.
#pragma once

#include "machine/events.h"
#include "trace/tile_numbers.h"

namespace ascendc_sim {

// Equal accesses from one line of one core, a constant step apart: a whole tile loop is one sweep.
struct Sweep {
  uint32_t core_id;
  int64_t core;
  Use use;
  uint32_t origin;
  int64_t first_tile;
  int64_t begin, row_bytes, rows, pitch;
  int64_t count = 1;
  int64_t step = 0;
  int64_t tile_step = 0;
  bool is_scattered = false;  // threads have touched only some of these bytes

  // Field by field, so that the piece can stay in registers.
  void become(const Sweep& piece) {
    core_id = piece.core_id, core = piece.core, use = piece.use, origin = piece.origin, first_tile = piece.first_tile;
    begin = piece.begin, row_bytes = piece.row_bytes, rows = piece.rows, pitch = piece.pitch;
  }

  // Takes in another piece of the same tile: one that adjoins it, or its next row.
  bool join(const Sweep& piece) {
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

  bool absorb(const Sweep& next) {
    if (next.core_id != core_id || next.use != use || next.row_bytes != row_bytes || next.rows != rows ||
        (rows > 1 && next.pitch != pitch)) {
      return false;
    }
    if (count == 1) {
      step = next.begin - begin;
      tile_step = next.first_tile - first_tile;
    }
    if (next.begin != begin + count * step || next.first_tile != first_tile + count * tile_step) return false;
    if (next.count > 1 && (next.step != step || next.tile_step != tile_step)) return false;
    count += next.count;
    return true;
  }
};

class Footprints final : public LaunchListener {
 public:
  static bool hears(const Instruction& instruction) { return instruction.kind != Instruction::Kind::Print; }

  void core_began(const Core& core) override { state_of(cores_, core) = {}; }
  void core_ended(const Core& core) override;
  void buffer_made(const Core& core, const Buffer&) override { cores_[core.slot].flow.buffer_made(core); }

  void instruction(const Core& core, const Instruction& instruction) override {
    OfCore& own = cores_[core.slot];
    own.flow.follow(core, instruction);
    if (instruction.global == nullptr || instruction.global->allocation == nullptr) return;
    const Access& access = *instruction.global;
    Footprint& footprint = state_of(footprints_, *access.allocation);
    footprint.element = access.element;
    (access.writes() ? footprint.bytes_written : footprint.bytes_read) += access.bytes();
    if (__builtin_expect(instruction.is_of_threads(), 0)) return add_threads(instruction, footprint);
    Side& side = state_of(own.sides, *access.allocation)[access.writes()];
    if (instruction.elements > 1 && side.is_open && side.open.row_bytes == access.element && side.open.rows == 1)
      return add_tile_for_each_element(instruction, own.flow, side, footprint);
    const uint32_t origin = instruction.origin;
    const int64_t tile =
        access.writes() ? side.tiles.of_write(own.flow, origin, access) : side.tiles.of_read(own.flow, origin, access);
    const bool listed = access.list != nullptr;
    const int64_t row_bytes = listed ? access.hull.size() : access.row_bytes, rows = listed ? 1 : access.count;
    const Sweep piece{core.id, core.index, access.use, origin, tile, access.hull.begin, row_bytes, rows, access.pitch};
    if (side.is_open && side.open.join(piece)) return;
    if (std::exchange(side.is_open, true)) footprint.add(side.open);
    side.open.become(piece);
  }

 private:
  // One core's reads, or its writes, of one allocation.
  struct Side {
    TileNumbers tiles;
    bool is_open = false;
    Sweep open = {};  // the latest tile, of which more pieces may come
  };

  struct OfCore {
    DataFlow flow;
    std::vector<std::array<Side, 2>> sides;  // by allocation
  };

  struct Footprint {
    void add(const Sweep& sweep) {
      uint32_t& last = state_at(latest, sweep.origin);
      if (last == 0 || !sweeps[last - 1].absorb(sweep)) last = keep(sweep);
    }
    // Gives its place plus one, or 0 if there are too many.
    uint32_t keep(const Sweep& sweep);

    std::vector<Sweep> sweeps;
    std::vector<uint32_t> latest;  // by origin: its last sweep, plus one
    bool complete = true;
    uint32_t element = 0;
    int64_t bytes_read = 0, bytes_written = 0;
  };

  static void add_threads(const Instruction& instruction, Footprint& footprint);
  static void add_tile_for_each_element(const Instruction& streak, const DataFlow& flow, Side& side,
                                        Footprint& footprint);
  void launch_began(const Launch&) override { footprints_.clear(); }
  void append(LaunchListener& in_the_next_part, const Renumbering& numbers) override;
  void describe(const Launch& launch, Json& json) override;

  std::vector<Footprint> footprints_;  // by allocation
  std::vector<OfCore> cores_;
};

}  // namespace ascendc_sim
