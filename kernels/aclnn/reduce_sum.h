// The kernels of aclnnReduceSum. Each sums a matrix along one axis, in float or int32.
#pragma once

#include "tiles.h"

namespace builtin {

// out[column] = sum over rows. Each row adds one tile to the totals, so this suits wide matrices.
template <typename T>
__global__ __vector__ void sum_columns(GM_ADDR self, GM_ADDR out, uint64_t rows, uint64_t columns) {
  TPipe pipe;
  Loader<T> loader;
  Storer<T> storer;
  loader.Init(pipe);
  storer.Init(pipe);
  for (uint64_t at = GetBlockIdx() * kTile; at < columns; at += GetBlockNum() * kTile) {
    const uint32_t count = TileLength(columns - at);
    const LocalTensor<Wide<T>> totals = storer.Begin();
    Duplicate(totals, Wide<T>{0}, count);
    for (uint64_t row = 0; row < rows; ++row) {
      const LocalTensor<Wide<T>> values = loader.Load((__gm__ T*)self + row * columns + at, count);
      PipeBarrier<PIPE_V>();
      Add(totals, totals, values, count);
      loader.Release();
    }
    storer.Store((__gm__ T*)out + at, count);
  }
}

// out[row] = sum over columns. A row is added up tile by tile, and the tile is then folded in half down to one block.
template <typename T>
__global__ __vector__ void sum_rows(GM_ADDR self, GM_ADDR out, uint64_t rows, uint64_t columns) {
  constexpr uint32_t kBlock = 32 / sizeof(Wide<T>);
  TPipe pipe;
  Loader<T> loader;
  Storer<T> storer;
  TBuf<TPosition::VECCALC> partialSums;
  loader.Init(pipe);
  storer.Init(pipe);
  pipe.InitBuffer(partialSums, kTile * sizeof(Wide<T>));
  const LocalTensor<Wide<T>> partial = partialSums.Get<Wide<T>>();
  uint32_t width = kBlock;
  while (width < TileLength(columns)) width *= 2;

  for (uint64_t row = GetBlockIdx(); row < rows; row += GetBlockNum()) {
    Duplicate(partial, Wide<T>{0}, width);
    for (uint64_t at = 0; at < columns; at += kTile) {
      const uint32_t count = TileLength(columns - at);
      const LocalTensor<Wide<T>> values = loader.Load((__gm__ T*)self + row * columns + at, count);
      PipeBarrier<PIPE_V>();
      Add(partial, partial, values, count);
      loader.Release();
    }
    for (uint32_t kept = width / 2; kept >= kBlock; kept /= 2) {
      PipeBarrier<PIPE_V>();
      Add(partial, partial, partial[kept], kept);
    }
    const event_t folded = static_cast<event_t>(pipe.FetchEventID(HardEvent::V_S));
    SetFlag<HardEvent::V_S>(folded);
    WaitFlag<HardEvent::V_S>(folded);
    Wide<T> total = 0;
    for (uint32_t lane = 0; lane < kBlock; ++lane) total += partial.GetValue(lane);
    const event_t read = static_cast<event_t>(pipe.FetchEventID(HardEvent::S_V));
    SetFlag<HardEvent::S_V>(read);
    WaitFlag<HardEvent::S_V>(read);
    Duplicate(storer.Begin(), total, 1);
    storer.Store((__gm__ T*)out + row, 1);
  }
}

}  // namespace builtin
