// The elementwise tiler: how many cores, and how long a tile.
#pragma once

#include "common/atvc_host.h"
#include "elewise/common/elewise_common.h"

namespace ATVC::Host {

struct EleWiseTilingHyperParam {
  uint32_t singleCoreBaseLine = 512;   // elements that are worth a core
  float ubSizeLimitThreshold = 0.95f;  // the share of the Unified Buffer that tiles may fill
  uint32_t nBufferNum = 2;
  // These bounds sort a core's share into four classes; it is cut into that class's number of tiles.
  uint32_t splitDataShape[3] = {1024, 32 * 1024, 64 * 1024};
  uint32_t dataSplitFactor[4] = {4, 4, 8, 6};
  uint32_t rsvLiveCnt = 0;  // spare copies of the inputs and outputs to leave room for
};

}  // namespace ATVC::Host

namespace ATVC::Detail {

inline bool InRange(const Host::EleWiseTilingHyperParam& hyper) {
  if (!Within(hyper.singleCoreBaseLine, 256, 128 * 1024)) return Refuse("singleCoreBaseLine must be 256 to 131072.");
  if (!Within(hyper.ubSizeLimitThreshold, 0.5f, 0.96f)) return Refuse("ubSizeLimitThreshold must be 0.5 to 0.96.");
  if (!Within(hyper.nBufferNum, 1, 2)) return Refuse("nBufferNum must be 1 or 2.");
  if (hyper.rsvLiveCnt > 1) return Refuse("rsvLiveCnt must be 0 or 1.");
  if (hyper.splitDataShape[0] > hyper.splitDataShape[1] || hyper.splitDataShape[1] > hyper.splitDataShape[2]) {
    return Refuse("splitDataShape must be in ascending order.");
  }
  for (const uint32_t factor : hyper.dataSplitFactor) {
    if (!Within(factor, 1, 32)) return Refuse("each dataSplitFactor must be 1 to 32.");
  }
  return true;
}

inline bool TileElements(int32_t count, uint64_t queuedBytes, uint64_t tempBytes, EleWiseParam& param,
                         const Host::EleWiseTilingHyperParam& hyper) {
  constexpr uint64_t kUnit = 32;  // elements: whole data blocks in any type
  if (count <= 0) return Refuse("the element count must be positive.");
  if (!InRange(hyper)) return false;

  const uint64_t bytesPerElement = queuedBytes * (hyper.nBufferNum + hyper.rsvLiveCnt) + tempBytes;
  const auto fitting = static_cast<uint64_t>(UnifiedBufferBytes() * hyper.ubSizeLimitThreshold / bytesPerElement);
  const uint64_t cores = Least(VectorCores(), Most(1, count / hyper.singleCoreBaseLine));
  const uint64_t share = count / cores;
  int sizeClass = 0;
  while (sizeClass < 3 && share > hyper.splitDataShape[sizeClass]) ++sizeClass;
  const uint64_t tile = Most(kUnit, Least(fitting, share / hyper.dataSplitFactor[sizeClass]) / kUnit * kUnit);

  param.tilingData.blockNum = cores;
  param.tilingData.tiledCnt = tile;
  param.tilingData.numPerBlock = count / tile / cores;
  param.tilingData.tailBlockCnt = count / tile % cores;
  param.tilingData.tailElemCnt = count % tile;
  param.totalCnt = count;
  param.nBufferNum = hyper.nBufferNum;
  return true;
}

}  // namespace ATVC::Detail

namespace ATVC::Host {

// Fills `param` for tensors of `totalCnt` elements. On false, the reason is on standard error.
template <typename Traits>
bool CalcEleWiseTiling(int32_t totalCnt, EleWiseParam& param, EleWiseTilingHyperParam hyperParam = {}) {
  return DebugCheck<Traits, TemplateType::ELE_WISE>() &&
         Detail::TileElements(totalCnt, Traits::In::types::bytes + Traits::Out::types::bytes,
                              Traits::Temp::types::bytes, param, hyperParam);
}

}  // namespace ATVC::Host
