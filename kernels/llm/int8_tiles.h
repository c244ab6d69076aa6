// The int32 sums of x @ w.T, a tile at a time. x is int8 [m, k], and w is int8 [n, k].
#pragma once
#include "block_product.h"

constexpr int32_t TILE_M = 128, TILE_N = 256, SLOT = TILE_M * TILE_N;  // a slot holds the sums of one tile

struct Tile {
  int32_t row, column, rows, columns;
};

// The tiles of the result, down one column after another, so that neighbours share their weights.
class Tiles {
 public:
  __aicore__ inline Tiles(int32_t m, int32_t n, int32_t width = TILE_N)
      : m(m), n(n), width(width), down(CeilDivision(m, TILE_M)) {}

  __aicore__ inline int32_t Count() const { return down * CeilDivision(n, width); }

  __aicore__ inline Tile operator[](int32_t index) const {
    const int32_t row = index % down * TILE_M, column = index / down * width;
    return {row, column, min(TILE_M, m - row), min(width, n - column)};
  }

 private:
  int32_t m, n, width, down;
};

// For a cube core.
class Multiplier {
 public:
  __aicore__ inline Multiplier(TPipe& pipe, __gm__ int8_t* x, __gm__ int8_t* w, int32_t k) : k(k) {
    xGm.SetGlobalBuffer(x);
    wGm.SetGlobalBuffer(w);
    product.Init(pipe, {TILE_M, TILE_N});
  }

  // Leaves the tile's sums in L0C.
  __aicore__ inline void Multiply(const Tile& tile) {
    sums = product.Multiply(xGm[int64_t{tile.row} * k], wGm[int64_t{tile.column} * k], tile.rows, tile.columns, k);
  }

  // Stores them on FIX, with `pitch` elements from one row to the next.
  __aicore__ inline void Store(const Tile& tile, __gm__ int32_t* to, int32_t pitch = TILE_N) {
    GlobalTensor<int32_t> toGm;
    toGm.SetGlobalBuffer(to);
    Fixpipe(toGm, sums, AsRows(tile.rows, tile.columns, pitch));
    product.Free(sums);
  }

 private:
  BlockProduct<int8_t> product;
  LocalTensor<int32_t> sums;
  GlobalTensor<int8_t> xGm, wGm;
  int32_t k;
};
