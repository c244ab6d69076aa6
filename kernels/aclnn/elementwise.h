// The kernels of aclnnAdd, aclnnForeachAddListV2, aclnnMuls and aclnnAbs. The cores take the tiles in turn.
#pragma once

#include "kernel_operator_list_tensor_intf.h"
#include "tiles.h"

namespace builtin {

template <typename T>
class ScaledAdder {
 public:
  __aicore__ inline ScaledAdder(TPipe& pipe, Wide<T> factor) : alpha(factor) {
    first.Init(pipe);
    second.Init(pipe);
    sums.Init(pipe);
  }

  // `turn` is the first of this tensor's tiles that falls to this core.
  __aicore__ inline void Process(__gm__ T* x, __gm__ T* y, __gm__ T* out, uint64_t length, uint64_t turn) {
    for (uint64_t at = turn * kTile; at < length; at += GetBlockNum() * kTile) {
      const uint32_t count = TileLength(length - at);
      const LocalTensor<Wide<T>> a = first.Load(x + at, count), b = second.Load(y + at, count), sum = sums.Begin();
      Muls(sum, b, alpha, count);
      PipeBarrier<PIPE_V>();
      Add(sum, a, sum, count);
      first.Release();
      second.Release();
      sums.Store(out + at, count);
    }
  }

 private:
  Loader<T> first, second;
  Storer<T> sums;
  Wide<T> alpha;
};

template <typename T>
__global__ __vector__ void add(GM_ADDR self, GM_ADDR other, GM_ADDR out, uint64_t length, Wide<T> alpha) {
  TPipe pipe;
  ScaledAdder<T>(pipe, alpha).Process((__gm__ T*)self, (__gm__ T*)other, (__gm__ T*)out, length, GetBlockIdx());
}

// One launch for the whole list: the turns run on from one tensor to the next, so small tensors share the cores.
template <typename T>
__global__ __vector__ void foreach_add_list(GM_ADDR x1, GM_ADDR x2, GM_ADDR out, Wide<T> alpha) {
  TPipe pipe;
  ScaledAdder<T> adder(pipe, alpha);
  ListTensorDesc firsts(x1), seconds(x2), outs(out);
  const uint64_t cores = GetBlockNum();
  uint64_t shape[8], turn = GetBlockIdx();
  for (uint32_t i = 0; i < firsts.GetSize(); ++i) {
    TensorDesc<T> tensor;
    tensor.SetShapeAddr(shape);
    firsts.GetDesc(tensor, i);
    uint64_t length = 1;
    for (uint32_t dim = 0; dim < tensor.GetDim(); ++dim) length *= tensor.GetShape(dim);
    adder.Process(tensor.GetDataPtr(), seconds.GetDataPtr<T>(i), outs.GetDataPtr<T>(i), length, turn);
    turn = (turn + cores - (length + kTile - 1) / kTile % cores) % cores;
  }
}

template <typename T, bool kIsAbs>
__aicore__ inline void MapTiles(GM_ADDR self, GM_ADDR out, uint64_t length, Wide<T> factor) {
  TPipe pipe;
  Loader<T> loader;
  Storer<T> storer;
  loader.Init(pipe);
  storer.Init(pipe);
  for (uint64_t at = GetBlockIdx() * kTile; at < length; at += GetBlockNum() * kTile) {
    const uint32_t count = TileLength(length - at);
    const LocalTensor<Wide<T>> x = loader.Load((__gm__ T*)self + at, count), y = storer.Begin();
    if constexpr (!kIsAbs) {
      Muls(y, x, factor, count);
    } else if constexpr (std::is_integral_v<T>) {
      // The chip has no Abs for integers.
      Muls(y, x, -1, count);
      PipeBarrier<PIPE_V>();
      Max(y, x, y, count);
    } else {
      Abs(y, x, count);
    }
    loader.Release();
    storer.Store((__gm__ T*)out + at, count);
  }
}

template <typename T>
__global__ __vector__ void muls(GM_ADDR self, GM_ADDR out, uint64_t length, Wide<T> other) {
  MapTiles<T, false>(self, out, length, other);
}

template <typename T>
__global__ __vector__ void abs(GM_ADDR self, GM_ADDR out, uint64_t length) {
  MapTiles<T, true>(self, out, length, 0);
}

}  // namespace builtin
