// What the reduce tiler tells the kernel. An axis is A if it is kept and R if it is reduced.
#pragma once

#include "common/atvc_opdef.h"
#include "common/merged_axes.h"
#include "reduce/common/patterns.h"

namespace ATVC {

struct ReducePolicy {
  int32_t patternID = -1;
  int32_t loopARCount = -1;       // tens: a variant of the pattern; units: 1 if cores share an output
  int32_t loopInnerARCount = -1;  // units: 1 if a core adds up several tiles for one output
  int32_t ID = patternID * 1000 + loopARCount * 10 + loopInnerARCount;

  ATVC_ON_BOTH_SIDES constexpr int32_t getID() const { return patternID * 1000 + loopARCount * 10 + loopInnerARCount; }
  constexpr bool operator==(const ReducePolicy& other) const { return getID() == other.getID(); }
  constexpr bool operator!=(const ReducePolicy& other) const { return !(*this == other); }
};

// This tiler picks among the first variant's. The rest exist so that a dispatch over all 23 compiles.
inline constexpr ReducePolicy REDUCE_POLICY0{ReducePattern::A::ID, 10, 0};
inline constexpr ReducePolicy REDUCE_POLICY1{ReducePattern::AR::ID, AR_COUNT::A0R1, 10};
inline constexpr ReducePolicy REDUCE_POLICY2{ReducePattern::AR::ID, 10, 0};
inline constexpr ReducePolicy REDUCE_POLICY3{ReducePattern::AR::ID, 10, 1};
inline constexpr ReducePolicy REDUCE_POLICY4{ReducePattern::AR::ID, 11, 1};
inline constexpr ReducePolicy REDUCE_POLICY5{ReducePattern::ARA::ID, 11, 0};
inline constexpr ReducePolicy REDUCE_POLICY6{ReducePattern::ARA::ID, 11, 1};
inline constexpr ReducePolicy REDUCE_POLICY7{ReducePattern::ARA::ID, 21, 0};
inline constexpr ReducePolicy REDUCE_POLICY8{ReducePattern::ARA::ID, 21, 1};
inline constexpr ReducePolicy REDUCE_POLICY9{ReducePattern::ARA::ID, 10, 0};
inline constexpr ReducePolicy REDUCE_POLICY10{ReducePattern::ARA::ID, 10, 1};
inline constexpr ReducePolicy REDUCE_POLICY11{ReducePattern::ARA::ID, 20, 1};
inline constexpr ReducePolicy REDUCE_POLICY12{ReducePattern::ARAR::ID, 11, 0};
inline constexpr ReducePolicy REDUCE_POLICY13{ReducePattern::ARAR::ID, 11, 1};
inline constexpr ReducePolicy REDUCE_POLICY14{ReducePattern::ARAR::ID, 21, 0};
inline constexpr ReducePolicy REDUCE_POLICY15{ReducePattern::ARAR::ID, 21, 1};
inline constexpr ReducePolicy REDUCE_POLICY16{ReducePattern::ARAR::ID, 10, 0};
inline constexpr ReducePolicy REDUCE_POLICY17{ReducePattern::ARAR::ID, 10, 1};
inline constexpr ReducePolicy REDUCE_POLICY18{ReducePattern::ARARA::ID, 11, 0};
inline constexpr ReducePolicy REDUCE_POLICY19{ReducePattern::ARARA::ID, 11, 1};
inline constexpr ReducePolicy REDUCE_POLICY20{ReducePattern::ARARA::ID, 10, 0};
inline constexpr ReducePolicy REDUCE_POLICY21{ReducePattern::ARARA::ID, 10, 1};
inline constexpr ReducePolicy REDUCE_POLICY22{ReducePattern::ARARA::ID, 20, 1};

// A tile is cut from the last A axis and the last R axis. A-tiles are counted over all A axes, R-tiles likewise.
struct ReduceTilingData {
  uint64_t factorACntPerCore;  // A-tiles for one core
  uint64_t factorATotalCnt;
  uint64_t ubFactorA;          // a tile's length along A
  uint64_t factorRCntPerCore;  // R-tiles for one core
  uint64_t factorRTotalCnt;
  uint64_t ubFactorR;   // a tile's length along R
  uint64_t groupR;      // cores that share one output
  uint64_t outSize;     // elements of the output
  uint64_t basicBlock;  // bytes of a tile's buffer
  int32_t coreNum;
  float meanVar;                // outputs per input, for a mean
  uint64_t shape[MAX_DIM];      // the merged axes A, R, A, ..., then zeros
  uint64_t stride[MAX_DIM];     // in the input, in elements
  uint64_t dstStride[MAX_DIM];  // in the output; 0 for an R axis
};

struct ReduceParam {
  uint64_t workspaceAddr = 0;  // the caller allocates workspaceSize bytes of device memory and sets this
  uint32_t workspaceSize = 0;
  ReduceTilingData tilingData = {};
  uint32_t nBufferNum = 2;
  int32_t policyId = -1;
};

namespace Detail {

constexpr uint32_t kMostTileOutputs = 2048;

// Longer patterns run as the longest one with the same last axis.
ATVC_ON_BOTH_SIDES constexpr ReducePolicy PolicyOf(const ReduceTilingData& tiling) {
  const int32_t rank = RankOf(tiling.shape);
  const int32_t pattern = tiling.shape[1] == 1 ? ReducePattern::A::ID
                          : rank == 2          ? ReducePattern::AR::ID
                          : rank == 3          ? ReducePattern::ARA::ID
                          : rank % 2 == 0      ? ReducePattern::ARAR::ID
                                               : ReducePattern::ARARA::ID;
  if (pattern == AR_PATTERN::AR && tiling.groupR > 1 && tiling.factorRCntPerCore == 1) {
    return {pattern, AR_COUNT::A0R1, 10};  // REDUCE_POLICY1, whose numbers the interface fixes
  }
  return {pattern, tiling.groupR > 1 ? 11 : 10, tiling.factorRCntPerCore > 1 ? 1 : 0};
}

}  // namespace Detail
}  // namespace ATVC
