// The pool tiler: deals the tiles of an image out to the cores.
#pragma once

#include "common/atvc_host.h"
#include "pool/common/pool_common.h"

namespace ATVC::Detail {

inline bool TileImage(Layout2Dim image, Layout2Dim tile, uint64_t narrowest, PoolParam& param) {
  const uint64_t elements = uint64_t{image.width} * image.height, tileElements = uint64_t{tile.width} * tile.height;
  if (elements == 0 || tileElements == 0) return Refuse("the image and the tile must have a width and a height.");
  if (elements > UINT32_MAX) return Refuse("the image has too many elements.");
  if (tile.width * narrowest % UB_ALIGN_32 != 0) return Refuse("a tile's width must be a multiple of 32 bytes.");
  if (tileElements > UnifiedBufferBytes() / narrowest) return Refuse("the tile is larger than the Unified Buffer.");

  const uint64_t tiles = CeilDiv(image.width, tile.width) * CeilDiv(image.height, tile.height);
  const uint64_t inLastTile = ((image.width - 1) % tile.width + 1) * ((image.height - 1) % tile.height + 1);
  PoolTilingData& tiling = param.tilingData;
  tiling.width = image.width;
  tiling.height = image.height;
  tiling.tiledCntW = tile.width;
  tiling.tiledCntH = tile.height;
  tiling.tiledCnt = tileElements;
  tiling.tailElemCnt = inLastTile % tileElements;
  tiling.blockNum = Least(tiles, VectorCores());
  tiling.numPerBlock = tiles / tiling.blockNum;
  tiling.tailBlockCnt = tiles % tiling.blockNum;
  param.totalCnt = elements;
  param.nBufferNum = BuffersFor(param.nBufferNum);
  return true;
}

}  // namespace ATVC::Detail

namespace ATVC::Host {

// Fills `param`. `tileLayout` is the functor's TILE_LAYOUT. On false, the reason is on standard error.
template <typename Traits>
bool CalcPoolTiling(Layout2Dim totalLayout, Layout2Dim tileLayout, PoolParam& param) {
  using Queued = typename Detail::Joined<typename Traits::In::types, typename Traits::Out::types>::Type;
  return DebugCheck<Traits, TemplateType::ELE_WISE>() &&
         Detail::TileImage(totalLayout, tileLayout, Detail::Narrowest(Queued()), param);
}

}  // namespace ATVC::Host
