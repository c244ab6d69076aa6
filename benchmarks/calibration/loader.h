// Loads a matrix of halves, tile by tile. `Path` says how many cores do that, and how a tile reaches their memory.
#pragma once

#include "host.h"
#include "kernels.h"

constexpr uint32_t kSide = 12288;
constexpr uint32_t kRoom = 64 << 10;  // elements that receive tiles

enum class Bands : uint32_t { Own, AllInStep, AllStaggered };

struct Plan {
  uint32_t rows, columns;
  uint32_t tile_rows, tile_columns;
  uint32_t strips;  // vertical; a core finishes its passes over one before it starts the next
  uint32_t passes;
  Bands bands;  // horizontal, as many as there are cores
};

template <typename Path>
class Loader {
 public:
  __aicore__ Loader(GM_ADDR source, const Plan& plan) : plan_(plan), room_(Path::kPosition, 0, kRoom) {
    matrix_.SetGlobalBuffer((__gm__ half*)source);
    if (plan.bands != Bands::Own) matrix_.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  }

  __aicore__ void load_all() {
    const uint32_t core = GetBlockIdx();
    if (plan_.bands == Bands::Own) {
      for (uint32_t step = 0; step < plan_.strips * plan_.passes; ++step) load(core, step / plan_.passes);
    } else {
      const uint32_t first = plan_.bands == Bands::AllStaggered ? core : 0;
      for (uint32_t step = 0; step < Path::kCores; ++step) load((first + step) % Path::kCores, 0);
    }
  }

 private:
  __aicore__ void load(uint32_t band, uint32_t strip) {
    const uint32_t height = plan_.rows / Path::kCores, width = plan_.columns / plan_.strips;
    const uint32_t right = (strip + 1) * width;
    for (uint32_t row = band * height; row < (band + 1) * height; row += plan_.tile_rows) {
      for (uint32_t column = strip * width; column < right; column += plan_.tile_columns) {
        load_tile(row * plan_.columns + column, min(plan_.tile_columns, right - column));
      }
    }
  }

  __aicore__ void load_tile(uint32_t first, uint32_t columns) {
    // Tiles fill the room in turn, so that no two loads in flight write the same bytes.
    if (used_ == kRoom) {
      PipeBarrier<PIPE_MTE2>();
      used_ = 0;
    }
    Path::copy(room_[used_], matrix_[first], plan_.tile_rows, columns, plan_.columns);
    used_ += plan_.tile_rows * plan_.tile_columns;
  }

  Plan plan_;
  GlobalTensor<half> matrix_;
  LocalTensor<half> room_;
  uint32_t used_ = 0;
};
