// What the pool tiler tells the kernel, and how a functor describes its tile.
#pragma once

#include "common/atvc_opdef.h"

namespace ATVC {

struct Layout2Dim {
  uint32_t width;
  uint32_t height;
};

// The neighbours that a tile is loaded with, in elements.
struct PoolTilePadding {
  uint32_t left = 0;
  uint32_t right = 0;
  uint32_t up = 0;
  uint32_t down = 0;
};

// Tiles are counted row by row. Their sizes here are without the padding.
struct PoolTilingData {
  uint32_t tiledCntH;     // a tile's height
  uint32_t tiledCntW;     // a tile's width
  uint32_t tailBlockCnt;  // the first this many cores take one more tile
  uint32_t tailElemCnt;   // elements in the last tile if the image cuts it short, or else 0
  uint32_t numPerBlock;   // tiles for every core
  uint32_t tiledCnt;      // elements in a tile
  uint32_t blockNum;      // cores to launch
  uint32_t height;        // of the image
  uint32_t width;
};

struct PoolParam {
  PoolTilingData tilingData = {};
  uint32_t totalCnt = 0;
  uint32_t nBufferNum = 2;
};

}  // namespace ATVC
