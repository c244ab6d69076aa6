// What the built-in operators share: moving tiles of any length, and computing on 16-bit floats in float.
#pragma once

#include "kernel_operator.h"

namespace builtin {

using namespace AscendC;

constexpr uint32_t kTile = 4096;

template <typename T>
using Wide = std::conditional_t<sizeof(T) == 2, float, T>;

__aicore__ inline uint32_t TileLength(uint64_t left) { return left < kTile ? left : kTile; }

// Brings tiles in from global memory, widened.
template <typename T>
class Loader {
 public:
  __aicore__ inline void Init(TPipe& pipe) {
    pipe.InitBuffer(loaded, 2, kTile * sizeof(T));
    if constexpr (sizeof(T) == 2) pipe.InitBuffer(widened, kTile * sizeof(float));
  }

  // The tile is the caller's to read and change until Release.
  __aicore__ inline LocalTensor<Wide<T>> Load(__gm__ T* from, uint32_t count) {
    GlobalTensor<T> source;
    source.SetGlobalBuffer(from, count);
    tile = loaded.template AllocTensor<T>();
    DataCopyPad(tile, source, DataCopyExtParams{1, count * uint32_t{sizeof(T)}, 0, 0, 0}, DataCopyPadExtParams<T>{});
    loaded.EnQue(tile);
    tile = loaded.template DeQue<T>();
    if constexpr (sizeof(T) == 2) {
      Cast(widened.Get<float>(), tile, RoundMode::CAST_NONE, count);
      PipeBarrier<PIPE_V>();
      return widened.Get<float>();
    } else {
      return tile;
    }
  }

  __aicore__ inline void Release() { loaded.FreeTensor(tile); }

 private:
  TQue<TPosition::VECIN, 2> loaded;
  TBuf<TPosition::VECCALC> widened;
  LocalTensor<T> tile;
};

// Sends tiles out to global memory, rounded once.
template <typename T>
class Storer {
 public:
  __aicore__ inline void Init(TPipe& pipe) {
    pipe.InitBuffer(results, 2, kTile * sizeof(T));
    if constexpr (sizeof(T) == 2) pipe.InitBuffer(unrounded, kTile * sizeof(float));
  }

  // Where to compute the tile that Store sends.
  __aicore__ inline LocalTensor<Wide<T>> Begin() {
    tile = results.template AllocTensor<T>();
    if constexpr (sizeof(T) == 2) {
      return unrounded.Get<float>();
    } else {
      return tile;
    }
  }

  __aicore__ inline void Store(__gm__ T* to, uint32_t count) {
    if constexpr (sizeof(T) == 2) {
      PipeBarrier<PIPE_V>();
      Cast(tile, unrounded.Get<float>(), RoundMode::CAST_RINT, count);
    }
    results.EnQue(tile);
    tile = results.template DeQue<T>();
    GlobalTensor<T> target;
    target.SetGlobalBuffer(to, count);
    DataCopyPad(target, tile, DataCopyExtParams{1, count * uint32_t{sizeof(T)}, 0, 0, 0});
    results.FreeTensor(tile);
  }

 private:
  TQue<TPosition::VECOUT, 2> results;
  TBuf<TPosition::VECCALC> unrounded;
  LocalTensor<T> tile;
};

}  // namespace builtin
