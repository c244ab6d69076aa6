// Takes a core through its share of x [tokens, heads, dim]. A tile is some heads of one token, widened to float.
#pragma once

#include "queued_copies.h"

constexpr int32_t TILE = 4096;

struct RotaryTiles {
  __aicore__ inline RotaryTiles(int32_t tokens, int32_t heads, int32_t dim) : allHeads(heads), dim(dim) {
    ascendc_assert(dim >= 16 && dim <= 256 && dim % 16 == 0, "dim is a multiple of 16 up to 256, not %d", dim);
    mostHeads = min(TILE / dim, 255);  // an instruction has at most 255 repeats
    perToken = (heads + mostHeads - 1) / mostHeads;
    next = int64_t{tokens} * perToken * GetBlockIdx() / GetBlockNum();
    end = int64_t{tokens} * perToken * (GetBlockIdx() + 1) / GetBlockNum();
    pipe.InitBuffer(angleQueue, 2, 1024);
    pipe.InitBuffer(floats, 126 * 1024);  // from 2 KB to 128 KB
    pipe.InitBuffer(xQueue, 2, TILE * sizeof(bfloat16_t));
    pipe.InitBuffer(yQueue, 2, TILE * sizeof(bfloat16_t));
    wide = floats.Get<float>();
  }

  // Fills `wide` and `angles`, and sets `heads`. False when the core's share is done.
  __aicore__ inline bool Load(__gm__ bfloat16_t* x, __gm__ float* table, __gm__ int32_t* positions) {
    if (next >= end) return false;
    const int64_t token = next / perToken, position = positions[token];
    const int32_t head = next++ % perToken * mostHeads;
    ascendc_assert(position >= 0, "token %ld has the position %ld", token, position);
    heads = min(mostHeads, allHeads - head);
    at = (token * allHeads + head) * dim;
    CopyIn(xQueue, x + at, heads * dim);
    CopyIn(angleQueue, table + position * dim, dim);
    LocalTensor<bfloat16_t> in = xQueue.DeQue<bfloat16_t>();
    Cast(wide, in, RoundMode::CAST_NONE, heads * dim);
    xQueue.FreeTensor(in);
    angles = angleQueue.DeQue<float>();
    return true;
  }

  // Rounds `wide`, and stores it.
  __aicore__ inline void Store(__gm__ bfloat16_t* y) {
    angleQueue.FreeTensor(angles);
    LocalTensor<bfloat16_t> out = yQueue.AllocTensor<bfloat16_t>();
    Cast(out, wide, RoundMode::CAST_RINT, heads * dim);
    CopyOut(yQueue, y + at, out, heads * dim);
  }

  LocalTensor<float> wide;    // the tile. From wide[TILE] up to wide[7 * TILE] is spare
  LocalTensor<float> angles;  // the token's dim / 2 cosines, and then its sines
  int32_t heads;              // of this tile

 private:
  int32_t allHeads, dim, mostHeads, perToken;
  int64_t next, end, at;
  TPipe pipe;
  TQue<TPosition::VECIN, 1> xQueue, angleQueue;
  TQue<TPosition::VECOUT, 1> yQueue;
  TBuf<TPosition::VECCALC> floats;
};
