// The kernels for int64. The vector unit has no 64-bit arithmetic, so the scalar unit does it, element by element.
// Sums and products are taken unsigned, which wraps on overflow.
#pragma once

#include "tiles.h"

namespace builtin {

// A tile that the scalar unit reads and writes. Queues order copies only against the vector unit.
class ScalarTile {
 public:
  __aicore__ inline explicit ScalarTile(TPipe& pipe) {
    pipe.InitBuffer(buffer, kTile * sizeof(int64_t));
    tile = buffer.Get<int64_t>();
  }

  __aicore__ inline uint64_t Get(uint32_t index) const { return tile.GetValue(index); }
  __aicore__ inline void Set(uint32_t index, uint64_t value) { tile.SetValue(index, static_cast<int64_t>(value)); }

  __aicore__ inline void Load(GM_ADDR from, uint64_t at, uint32_t count) {
    Wait<HardEvent::S_MTE2>();
    DataCopyPad(tile, Global(from, at, count), OneBurst(count), DataCopyPadExtParams<int64_t>{});
    Wait<HardEvent::MTE2_S>();
  }

  __aicore__ inline void Store(GM_ADDR to, uint64_t at, uint32_t count) {
    Wait<HardEvent::S_MTE3>();
    DataCopyPad(Global(to, at, count), tile, OneBurst(count));
    Wait<HardEvent::MTE3_S>();
  }

 private:
  template <HardEvent event>
  __aicore__ inline static void Wait() {
    const event_t id = static_cast<event_t>(GetTPipePtr()->FetchEventID(event));
    SetFlag<event>(id);
    WaitFlag<event>(id);
  }

  __aicore__ inline static GlobalTensor<int64_t> Global(GM_ADDR address, uint64_t at, uint32_t count) {
    GlobalTensor<int64_t> tensor;
    tensor.SetGlobalBuffer((__gm__ int64_t*)address + at, count);
    return tensor;
  }

  __aicore__ inline static DataCopyExtParams OneBurst(uint32_t count) {
    return DataCopyExtParams{1, count * uint32_t{sizeof(int64_t)}, 0, 0, 0};
  }

  TBuf<TPosition::VECCALC> buffer;
  LocalTensor<int64_t> tile;
};

__global__ __vector__ void add_int64(GM_ADDR self, GM_ADDR other, GM_ADDR out, uint64_t length, int64_t alpha) {
  TPipe pipe;
  ScalarTile first(pipe), second(pipe);
  for (uint64_t at = GetBlockIdx() * kTile; at < length; at += GetBlockNum() * kTile) {
    const uint32_t count = TileLength(length - at);
    first.Load(self, at, count);
    second.Load(other, at, count);
    for (uint32_t i = 0; i < count; ++i) first.Set(i, first.Get(i) + alpha * second.Get(i));
    first.Store(out, at, count);
  }
}

template <bool kIsAbs>
__aicore__ inline void MapInt64Tiles(GM_ADDR self, GM_ADDR out, uint64_t length, int64_t factor) {
  TPipe pipe;
  ScalarTile values(pipe);
  for (uint64_t at = GetBlockIdx() * kTile; at < length; at += GetBlockNum() * kTile) {
    const uint32_t count = TileLength(length - at);
    values.Load(self, at, count);
    for (uint32_t i = 0; i < count; ++i) {
      const uint64_t value = values.Get(i);
      if (!kIsAbs || static_cast<int64_t>(value) < 0) values.Set(i, value * factor);
    }
    values.Store(out, at, count);
  }
}

__global__ __vector__ void muls_int64(GM_ADDR self, GM_ADDR out, uint64_t length, int64_t other) {
  MapInt64Tiles<false>(self, out, length, other);
}

__global__ __vector__ void abs_int64(GM_ADDR self, GM_ADDR out, uint64_t length) {
  MapInt64Tiles<true>(self, out, length, -1);
}

// out[column] = sum over rows.
__global__ __vector__ void sum_columns_int64(GM_ADDR self, GM_ADDR out, uint64_t rows, uint64_t columns) {
  TPipe pipe;
  ScalarTile values(pipe), totals(pipe);
  for (uint64_t at = GetBlockIdx() * kTile; at < columns; at += GetBlockNum() * kTile) {
    const uint32_t count = TileLength(columns - at);
    for (uint32_t i = 0; i < count; ++i) totals.Set(i, 0);
    for (uint64_t row = 0; row < rows; ++row) {
      values.Load(self, row * columns + at, count);
      for (uint32_t i = 0; i < count; ++i) totals.Set(i, totals.Get(i) + values.Get(i));
    }
    totals.Store(out, at, count);
  }
}

// out[row] = sum over columns.
__global__ __vector__ void sum_rows_int64(GM_ADDR self, GM_ADDR out, uint64_t rows, uint64_t columns) {
  TPipe pipe;
  ScalarTile values(pipe);
  for (uint64_t row = GetBlockIdx(); row < rows; row += GetBlockNum()) {
    uint64_t total = 0;
    for (uint64_t at = 0; at < columns; at += kTile) {
      const uint32_t count = TileLength(columns - at);
      values.Load(self, row * columns + at, count);
      for (uint32_t i = 0; i < count; ++i) total += values.Get(i);
    }
    values.Set(0, total);
    values.Store(out, row, 1);
  }
}

}  // namespace builtin
