// What the broadcast tiler tells the kernel. An axis is A if the input has it, and B if the input is repeated along it.
#pragma once

#include "common/atvc_opdef.h"
#include "common/merged_axes.h"

namespace ATVC {

// The last two axes, from which a tile is cut.
namespace AB_PATTERN {
constexpr int32_t AB = 11;   // each value of a column fills a row
constexpr int32_t BA = 20;   // one row is repeated
constexpr int32_t ABA = BA;  // the same, counting the A before it
}  // namespace AB_PATTERN

struct BroadcastPolicy {
  int32_t patternID = -1;
  int32_t loopABCount = -1;  // this and the next are the same in both policies: the cuts are in the tiling data
  int32_t loopInnerABCount = -1;

  constexpr bool operator==(const BroadcastPolicy& other) const {
    return patternID == other.patternID && loopABCount == other.loopABCount &&
           loopInnerABCount == other.loopInnerABCount;
  }
  constexpr bool operator!=(const BroadcastPolicy& other) const { return !(*this == other); }
};

inline constexpr BroadcastPolicy BROADCAST_POLICY0{AB_PATTERN::AB, 0, 0};
inline constexpr BroadcastPolicy BROADCAST_POLICY1{AB_PATTERN::BA, 0, 0};

// A tile is cut from the last A axis and the last B axis. A-tiles are counted over all A axes, B-tiles likewise.
struct BroadcastOpTilingData {
  uint64_t A0;                 // groups of cores, each with A-tiles of its own
  uint64_t A11;                // A-tiles for one core
  uint64_t A12;                // A-tiles in one load: 1
  uint64_t A2;                 // a tile's length along A
  uint64_t B0;                 // cores in a group
  uint64_t B1;                 // B-tiles for one core
  uint64_t B2;                 // a tile's length along B
  uint64_t factorACntPerCore;  // as A11
  uint64_t factorATotalCnt;
  uint64_t factorBCntPerCore;  // as B1
  uint64_t factorBTotalCnt;
  uint64_t basicBlock;  // elements in a tile's buffer
  int32_t coreNum;
  uint64_t shape[MAX_DIM];      // the input's merged axes A, B, A, ..., then zeros
  uint64_t dstShape[MAX_DIM];   // the output's
  uint64_t stride[MAX_DIM];     // in the input, in elements; 0 for a B axis
  uint64_t dstStride[MAX_DIM];  // in the output
};

struct BroadcastParam {
  uint64_t workspaceAddr = 0;  // never read
  uint32_t workspaceSize = 0;
  BroadcastOpTilingData tilingData = {};
  int32_t nBufferNum = 2;
};

namespace Detail {

ATVC_ON_BOTH_SIDES constexpr int32_t PatternOf(const BroadcastOpTilingData& tiling) {
  return RankOf(tiling.dstShape) % 2 == 0 ? AB_PATTERN::AB : AB_PATTERN::BA;
}

}  // namespace Detail
}  // namespace ATVC
