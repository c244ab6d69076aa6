// y = sums * xScale[:, None] * wScale on a vector core. xScale is [m], wScale [n], and y bfloat16 [m, n].
#pragma once
#include "int8_tiles.h"

// The rows of a tile that vector core `sub` takes, of two. The second has none if the tile has one row.
__aicore__ inline Tile HalfOf(const Tile& tile, int32_t sub) {
  const int32_t upper = (tile.rows + 1) / 2;
  return {tile.row + sub * upper, tile.column, sub == 0 ? upper : tile.rows - upper, tile.columns};
}

class Dequantiser {
 public:
  __aicore__ inline Dequantiser(TPipe& pipe, __gm__ float* xScale, __gm__ float* wScale, __gm__ bfloat16_t* y,
                                int32_t n)
      : n(n) {
    xScaleGm.SetGlobalBuffer(xScale);
    wScaleGm.SetGlobalBuffer(wScale);
    yGm.SetGlobalBuffer(y);
    pipe.InitBuffer(sumQueue, 1, SLOT / 2 * sizeof(int32_t));
    pipe.InitBuffer(valueBuffer, SLOT / 2 * sizeof(float));
    pipe.InitBuffer(outQueue, 1, SLOT / 2 * sizeof(bfloat16_t));
    pipe.InitBuffer(scaleQueue, 2, (TILE_N + TILE_M / 2) * sizeof(float));
    pipe.InitBuffer(spreadBuffer, TILE_M / 2 * 32);
  }

  // Loads one half of the tile's sums on MTE2, scales them on V, and stores them in y on MTE3.
  __aicore__ inline void Run(const Tile& tile, int32_t sub, __gm__ int32_t* sums, int32_t pitch = TILE_N) {
    const Tile part = HalfOf(tile, sub);
    if (part.rows == 0) return;
    Load(part, sums + int64_t{part.row - tile.row} * pitch, pitch);
    Scale(part);
    Store(part);
  }

 private:
  // In the UB a row has Padded(columns) elements, which are whole 32-byte blocks in both dtypes.
  __aicore__ inline void Load(const Tile& part, __gm__ int32_t* sums, int32_t pitch) {
    const uint32_t rowBytes = part.columns * sizeof(float), tokenBytes = part.rows * sizeof(float);
    const DataCopyPadExtParams<float> noPadding;
    const LocalTensor<float> scales = scaleQueue.AllocTensor<float>();
    DataCopyPad(scales, wScaleGm[part.column], DataCopyExtParams(1, rowBytes, 0, 0, 0), noPadding);
    DataCopyPad(scales[TILE_N], xScaleGm[part.row], DataCopyExtParams(1, tokenBytes, 0, 0, 0), noPadding);
    scaleQueue.EnQue(scales);

    GlobalTensor<int32_t> sumGm;
    sumGm.SetGlobalBuffer(sums);
    const LocalTensor<int32_t> in = sumQueue.AllocTensor<int32_t>();
    const uint32_t gmGap = (pitch - part.columns) * sizeof(int32_t), ubGap = (Padded(part.columns) - part.columns) / 8;
    DataCopyPad(in, sumGm, DataCopyExtParams(part.rows, rowBytes, gmGap, ubGap, 0), DataCopyPadExtParams<int32_t>());
    sumQueue.EnQue(in);
  }

  __aicore__ inline void Scale(const Tile& part) {
    const int32_t count = part.rows * Padded(part.columns);
    const uint8_t rowBlocks = Padded(part.columns) / 8;
    const LocalTensor<float> values = valueBuffer.Get<float>(), spread = spreadBuffer.Get<float>();
    LocalTensor<int32_t> in = sumQueue.DeQue<int32_t>();
    Cast(values, in, RoundMode::CAST_RINT, count);
    sumQueue.FreeTensor(in);

    LocalTensor<float> scales = scaleQueue.DeQue<float>();
    Brcb(spread, scales[TILE_N], CeilDivision(part.rows, 8), {1, 8});
    for (int32_t at = 0; at < part.columns; at += 64) {  // a repeat is 64 columns of one row
      const uint64_t lanes = min(64, part.columns - at);
      Mul(values[at], values[at], spread, lanes, part.rows, {1, 1, 0, rowBlocks, rowBlocks, 1});
      Mul(values[at], values[at], scales[at], lanes, part.rows, {1, 1, 1, rowBlocks, rowBlocks, 0});
    }
    scaleQueue.FreeTensor(scales);

    const LocalTensor<bfloat16_t> out = outQueue.AllocTensor<bfloat16_t>();
    Cast(out, values, RoundMode::CAST_RINT, count);
    outQueue.EnQue(out);
  }

  __aicore__ inline void Store(const Tile& part) {
    LocalTensor<bfloat16_t> out = outQueue.DeQue<bfloat16_t>();
    const uint32_t rowBytes = part.columns * sizeof(bfloat16_t), gmGap = (n - part.columns) * sizeof(bfloat16_t);
    DataCopyPad(yGm[int64_t{part.row} * n + part.column], out, DataCopyExtParams(part.rows, rowBytes, 0, gmGap, 0));
    outQueue.FreeTensor(out);
  }

  TQue<TPosition::VECIN, 1> sumQueue, scaleQueue;
  TQue<TPosition::VECOUT, 1> outQueue;
  TBuf<> valueBuffer, spreadBuffer;
  GlobalTensor<float> xScaleGm, wScaleGm;
  GlobalTensor<bfloat16_t> yGm;
  int32_t n;
};
