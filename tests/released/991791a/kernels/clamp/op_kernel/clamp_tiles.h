// Moves tiles of any length between global memory and the vector unit.
#pragma once

#include "kernel_operator.h"
using namespace AscendC;

class Tiles {
 public:
  __aicore__ inline Tiles(TPipe& pipe, uint32_t bytes) {
    pipe.InitBuffer(loaded, 2, bytes);
    pipe.InitBuffer(results, 2, bytes);
  }

  // to[i] = max(from[i], least), for one tile.
  template <typename T>
  __aicore__ inline void Clamp(__gm__ T* to, __gm__ T* from, T least, uint32_t count) {
    LocalTensor<T> tile = Load(from, count), result = results.AllocTensor<T>();
    Maxs(result, tile, least, count);
    loaded.FreeTensor(tile);
    Store(to, result, count);
  }

  // to[i] = from[i], for one tile, with a cast if the types differ.
  template <typename To, typename From>
  __aicore__ inline void Copy(__gm__ To* to, __gm__ From* from, uint32_t count) {
    LocalTensor<From> tile = Load(from, count);
    LocalTensor<To> result = results.AllocTensor<To>();
    if constexpr (std::is_same_v<To, From>) {
      Adds(result, tile, To(0), count);
    } else {
      Cast(result, tile, RoundMode::CAST_RINT, count);
    }
    loaded.FreeTensor(tile);
    Store(to, result, count);
  }

  // Queues order the uses of their own buffers, not of global memory. Call this before loading what was just stored.
  __aicore__ inline void WaitForStores() {
    const event_t stored = static_cast<event_t>(GetTPipePtr()->FetchEventID(HardEvent::MTE3_MTE2));
    SetFlag<HardEvent::MTE3_MTE2>(stored);
    WaitFlag<HardEvent::MTE3_MTE2>(stored);
  }

 private:
  template <typename T>
  __aicore__ inline LocalTensor<T> Load(__gm__ T* from, uint32_t count) {
    GlobalTensor<T> source;
    source.SetGlobalBuffer(from, count);
    LocalTensor<T> tile = loaded.AllocTensor<T>();
    DataCopyPad(tile, source, DataCopyExtParams{1, count * uint32_t{sizeof(T)}, 0, 0, 0}, DataCopyPadExtParams<T>{});
    loaded.EnQue(tile);
    return loaded.DeQue<T>();
  }

  template <typename T>
  __aicore__ inline void Store(__gm__ T* to, LocalTensor<T> result, uint32_t count) {
    GlobalTensor<T> target;
    target.SetGlobalBuffer(to, count);
    results.EnQue(result);
    result = results.DeQue<T>();
    DataCopyPad(target, result, DataCopyExtParams{1, count * uint32_t{sizeof(T)}, 0, 0, 0});
    results.FreeTensor(result);
  }

  TQue<TPosition::VECIN, 2> loaded;
  TQue<TPosition::VECOUT, 2> results;
};
