// Which tile an access to global memory belongs to. A tile may be loaded or stored in several pieces.
#pragma once

#include <utility>

#include "machine/instruction.h"

namespace ascendc_sim {

// Follows one core's loaded data through its on-chip buffers.
class DataFlow {
 public:
  void buffer_made(const Core& core) { newest_load_.resize(core.buffers.size()); }

  // Call with every instruction, before its accesses are numbered.
  void follow(const Core& core, const Instruction& instruction) {
    source_ = 0;
    on_chip_ = nullptr;
    for (const Access& access : instruction) {
      if (access.buffer == nullptr) {
        access.writes() ? ++uses_ : source_ = ++loads_;
        continue;
      }
      if (on_chip_ == nullptr) on_chip_ = &access;
      if (access.writes()) continue;
      source_ = std::max(source_, newest_load_[access.buffer - core.buffers.data()]);
      ++uses_;
    }
    if (on_chip_ == nullptr) {
      source_ = loads_;  // a scalar store, whose value may come from anything loaded so far
    } else if (on_chip_->writes()) {
      newest_load_[on_chip_->buffer - core.buffers.data()] = source_;
    }
  }

  // The newest load that the instruction's data comes from, counting from 1. 0: the core made the data up.
  uint64_t source() const { return source_; }
  // Grows whenever the core works on what it has loaded.
  uint64_t uses() const { return uses_; }
  // The on-chip end of a copy. Null for a scalar access.
  const Access* on_chip() const { return on_chip_; }

 private:
  std::vector<uint64_t> newest_load_;  // by buffer
  uint64_t loads_ = 0, uses_ = 0, source_ = 0;
  const Access* on_chip_ = nullptr;
};

// Numbers one core's reads, or its writes, of one tensor.
class TileNumbers {
 public:
  // Loads are one tile until the core works on them, or turns to the room for another tile.
  int64_t of_read(const DataFlow& flow, uint32_t origin, const Access& access) {
    const Place place = place_of(flow, origin);
    if (flow.uses() != mark_ || !loads_beside(place, access)) begin_tile(flow.uses(), place);
    return add(access);
  }

  // Stores are one tile while their data comes from the same load, or else from further parts of the same buffer.
  int64_t of_write(const DataFlow& flow, uint32_t origin, const Access& access) {
    const Place place = place_of(flow, origin);
    const bool beside = place.buffer == first_.buffer && place.address != first_.address;
    // Where one buffer holds two tiles, the last two seem to come from the same load.
    const bool full = bytes_ == bytes_before_;
    if (full || flow.source() != mark_ || (mark_ == 0 && !beside)) begin_tile(flow.source(), place);
    return add(access);
  }

  // Scalar accesses that are a tile each. Gives the last one's number.
  int64_t skip(const DataFlow& flow, const Access& access, int64_t tiles) {
    mark_ = access.writes() ? flow.source() : flow.uses();
    bytes_ = bytes_before_ = access.element;
    end_ = access.hull.end;
    return tile_ += tiles;
  }

 private:
  struct Place {
    uint32_t origin = 0, queue = 0;
    const Buffer* buffer = nullptr;  // only compared
    int64_t address = 0;
  };

  static Place place_of(const DataFlow& flow, uint32_t origin) {
    const Access* end = flow.on_chip();
    return end != nullptr ? Place{origin, end->buffer->queue, end->buffer, end->start} : Place{origin};
  }

  bool loads_beside(const Place& place, const Access& access) const {
    if (tile_ < 0) return false;
    if (place.buffer == first_.buffer) return place.buffer == nullptr || place.address != first_.address;
    if (place.origin == first_.origin) return false;
    // Without queues, loading what comes next into another buffer is ping-pong.
    return place.queue != first_.queue || (place.queue == 0 && access.hull.begin != end_);
  }

  void begin_tile(uint64_t mark, const Place& place) {
    ++tile_;
    mark_ = mark;
    first_.origin = place.origin, first_.queue = place.queue, first_.buffer = place.buffer,
    first_.address = place.address;
    bytes_before_ = std::exchange(bytes_, 0);
  }

  int64_t add(const Access& access) {
    bytes_ += access.hull.size();
    end_ = access.hull.end;
    return tile_;
  }

  int64_t tile_ = -1;
  uint64_t mark_ = 0;
  Place first_;                           // of the current tile
  int64_t bytes_ = 0, bytes_before_ = 0;  // of the current tile, and of the one before
  int64_t end_ = 0;                       // of the latest piece, in global memory
};

}  // namespace ascendc_sim
