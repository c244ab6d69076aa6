// What the elementwise tiler tells the kernel.
#pragma once

#include "common/atvc_opdef.h"

namespace ATVC {

struct EleWiseTilingData {
  uint32_t tailBlockCnt;  // the first this many cores take one more tile
  uint32_t tailElemCnt;   // elements after the last whole tile, which go to the last core
  uint32_t numPerBlock;   // whole tiles for every core
  uint32_t tiledCnt;      // elements in a tile
  uint32_t blockNum;      // cores to launch
};

struct EleWiseParam {
  EleWiseTilingData tilingData = {};
  uint32_t totalCnt = 0;
  uint32_t nBufferNum = 2;
};

}  // namespace ATVC
