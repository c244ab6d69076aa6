// TCubeTiling: how a Matmul is cut up among the cores, and into blocks on each. Programs copy it as raw words.
#pragma once

#include <cstdint>

// clang-format off
#define ASC_CUBE_TILING_FIELDS(X)                                                                  \
  X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) X(singleCoreM) X(singleCoreN) X(singleCoreK)                \
  X(baseM) X(baseN) X(baseK) X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength)      \
  X(iterateOrder) X(shareMode) X(shareL1Size) X(shareL0CSize) X(shareUbSize)                       \
  X(batchM) X(batchN) X(singleBatchM) X(singleBatchN) X(stepKa) X(stepKb)                          \
  X(depthAL1CacheUB) X(depthBL1CacheUB) X(dbL0A) X(dbL0B) X(dbL0C)                                 \
  X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) X(ALayoutInfoG) X(ALayoutInfoD)                  \
  X(BLayoutInfoB) X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD)                  \
  X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) X(CLayoutInfoG) X(CLayoutInfoS2)                \
  X(BatchNum) X(mxTypePara)
// clang-format on

namespace AscendC::tiling {

struct TCubeTiling {
#define ASC_FIELD(name) int32_t name = 0;
  ASC_CUBE_TILING_FIELDS(ASC_FIELD)
#undef ASC_FIELD
};

}  // namespace AscendC::tiling

using AscendC::tiling::TCubeTiling;
