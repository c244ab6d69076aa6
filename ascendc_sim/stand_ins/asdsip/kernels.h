// The stand-in's kernels. The vector unit has no complex type, so each tile is split into real and imaginary parts.
#pragma once

#include "kernel_operator.h"

namespace AsdSip::kernels {

using namespace AscendC;

constexpr int32_t kTile = 1024;  // complex numbers
constexpr int32_t kBlockBytes = 32;

// A split tile holds its real parts at 0 and its imaginary parts at kTile.
template <typename T>
class ComplexTiles {
 public:
  __aicore__ inline void Init(TPipe& pipe) {
    pipe.InitBuffer(inQueue, 2, kTile * kBlockBytes);
    pipe.InitBuffer(offsetBuffer, kTile * sizeof(int32_t));
    pipe.InitBuffer(splitBuffer, 7 * kTile * sizeof(T));
    left = splitBuffer.Get<T>();
    right = left[2 * kTile];
    product = left[4 * kTile];
    scratch = left[6 * kTile];
  }

  // `step` is in complex numbers. A copy with gaps puts each number in a 32-byte block of its own.
  __aicore__ inline void Load(const LocalTensor<T>& split, __gm__ T* from, int32_t count, int64_t step = 1) {
    constexpr uint32_t kBytes = 2 * sizeof(T);
    GlobalTensor<T> source;
    source.SetGlobalBuffer(from);
    const DataCopyExtParams dense{1, count * kBytes, 0, 0, 0};
    const DataCopyExtParams gapped{static_cast<uint16_t>(count), kBytes, static_cast<uint32_t>((step - 1) * kBytes), 0,
                                   0};
    LocalTensor<T> pairs = inQueue.AllocTensor<T>();
    DataCopyPad(pairs, source, step == 1 ? dense : gapped, DataCopyPadExtParams<T>{});
    inQueue.EnQue(pairs);
    pairs = inQueue.DeQue<T>();
    const LocalTensor<int32_t> offsets = offsetBuffer.Get<int32_t>();
    CreateVecIndex(offsets, 0, count);
    Muls(offsets, offsets, static_cast<int32_t>(step == 1 ? kBytes : kBlockBytes), count);
    Gather(split, pairs, offsets.ReinterpretCast<uint32_t>(), 0, count);
    Gather(split[kTile], pairs, offsets.ReinterpretCast<uint32_t>(), sizeof(T), count);
    inQueue.FreeTensor(pairs);
  }

  __aicore__ inline void Multiply(int32_t count) {
    Mul(product, left, right, count);
    Mul(scratch, left[kTile], right[kTile], count);
    Sub(product, product, scratch, count);
    Mul(product[kTile], left, right[kTile], count);
    Mul(scratch, left[kTile], right, count);
    Add(product[kTile], product[kTile], scratch, count);
  }

  LocalTensor<T> left, right, product, scratch;

 private:
  TQue<TPosition::VECIN, 1> inQueue;
  TBuf<TPosition::VECCALC> offsetBuffer, splitBuffer;
};

template <typename T>
__global__ __vector__ void complex_mul(__gm__ T* x, __gm__ T* y, __gm__ T* z, int64_t length) {
  TPipe pipe;
  ComplexTiles<T> tiles;
  tiles.Init(pipe);
  TQue<TPosition::VECOUT, 1> outQueue;
  TBuf<TPosition::VECCALC> offsetBuffer;
  pipe.InitBuffer(outQueue, 2, 2 * kTile * sizeof(T));
  pipe.InitBuffer(offsetBuffer, 4 * kTile * sizeof(int32_t));

  // Element j of the result is element j / 2 + (j % 2) * kTile of the split product.
  const LocalTensor<int32_t> offsets = offsetBuffer.Get<int32_t>(), pair = offsets[2 * kTile];
  CreateVecIndex(offsets, 0, 2 * kTile);
  ShiftRight(pair, offsets, 1, 2 * kTile);
  Muls(offsets, offsets, static_cast<int32_t>(kTile * sizeof(T)), 2 * kTile);
  Muls(pair, pair, static_cast<int32_t>((2 * kTile - 1) * sizeof(T)), 2 * kTile);
  Sub(offsets, offsets, pair, 2 * kTile);

  GlobalTensor<T> zGm;
  zGm.SetGlobalBuffer(z);
  for (int64_t at = GetBlockIdx() * kTile; at < length; at += GetBlockNum() * kTile) {
    const int32_t count = length - at < kTile ? length - at : kTile;
    tiles.Load(tiles.left, x + 2 * at, count);
    tiles.Load(tiles.right, y + 2 * at, count);
    tiles.Multiply(count);
    LocalTensor<T> pairs = outQueue.AllocTensor<T>();
    Gather(pairs, tiles.product, offsets.ReinterpretCast<uint32_t>(), 0, 2 * count);
    outQueue.EnQue(pairs);
    pairs = outQueue.DeQue<T>();
    DataCopyPad(zGm[2 * at], pairs, {1, static_cast<uint32_t>(2 * count * sizeof(T)), 0, 0, 0});
    outQueue.FreeTensor(pairs);
  }
}

struct Triangle {
  int64_t n, xStep;
  int64_t rowStep, columnStep;  // of op(A)
  bool lower, conjugate, unit;  // likewise
};

// One dot product for each row of op(A). Other cores still need x, so the result goes to the workspace.
__global__ __vector__ void complex_trmv(__gm__ float* A, __gm__ float* x, __gm__ float* workspace, Triangle triangle) {
  TPipe pipe;
  ComplexTiles<float> tiles;
  tiles.Init(pipe);
  TBuf<TPosition::VECCALC> sumBuffer;
  pipe.InitBuffer(sumBuffer, 3 * kBlockBytes);
  const LocalTensor<float> real = sumBuffer.Get<float>(), imaginary = real[8], result = real[16];
  GlobalTensor<float> workspaceGm;
  workspaceGm.SetGlobalBuffer(workspace);

  for (int64_t row = GetBlockIdx(); row < triangle.n; row += GetBlockNum()) {
    const int64_t begin = triangle.lower ? 0 : row + triangle.unit;
    const int64_t end = triangle.lower ? row + 1 - triangle.unit : triangle.n;
    float sums[2] = {0, 0};
    for (int part = 0; triangle.unit && part < 2; ++part) sums[part] = x[2 * row * triangle.xStep + part];
    for (int64_t at = begin; at < end; at += kTile) {
      const int32_t count = end - at < kTile ? end - at : kTile;
      tiles.Load(tiles.left, A + 2 * (row * triangle.rowStep + at * triangle.columnStep), count, triangle.columnStep);
      tiles.Load(tiles.right, x + 2 * at * triangle.xStep, count, triangle.xStep);
      if (triangle.conjugate) Muls(tiles.left[kTile], tiles.left[kTile], -1.0f, count);
      tiles.Multiply(count);
      ReduceSum(real, tiles.product, tiles.scratch, count);
      ReduceSum(imaginary, tiles.product[kTile], tiles.scratch, count);
      PipeBarrier<PIPE_ALL>();
      sums[0] += real.GetValue(0);
      sums[1] += imaginary.GetValue(0);
      PipeBarrier<PIPE_ALL>();
    }
    for (int part = 0; part < 2; ++part) result.SetValue(part, sums[part]);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(workspaceGm[2 * row], result, {1, 2 * sizeof(float), 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
  }
}

}  // namespace AsdSip::kernels
