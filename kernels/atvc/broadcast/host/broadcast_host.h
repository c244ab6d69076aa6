// The broadcast tiler: merges the axes, cuts tiles from the last two, and deals them out to the cores.
#pragma once

#include <vector>

#include "broadcast/common/broadcast_common.h"
#include "common/atvc_host.h"

namespace ATVC::Detail {

// It counts in elements, for either size: the traits of a fused operator do not say which type is broadcast.
class BroadcastTiler {
 public:
  explicit BroadcastTiler(BroadcastOpTilingData& tiling) : tiling_(tiling) {}

  bool Tile(const std::vector<int64_t>& from, const std::vector<int64_t>& to) {
    const size_t rank = to.size();
    if (!Within(rank, 1, MAX_DIM - 1)) return Refuse("the output must have 1 to 8 dimensions.");
    if (from.size() > rank) return Refuse("the input has more dimensions than the output.");
    const uint64_t elements = CountElements(to.data(), rank);
    if (elements == 0) return false;
    bool repeated[MAX_DIM] = {};
    const size_t missing = rank - from.size();
    for (size_t i = 0; i < rank; ++i) {
      const int64_t length = i < missing ? 1 : from[i - missing];
      if (length != 1 && length != to[i]) return Refuse("each dimension of the input must be 1, or the output's.");
      repeated[i] = length != to[i];
    }
    tiling_ = {};
    const uint64_t inputs = MergeAxes(to.data(), rank, repeated, tiling_.dstShape, tiling_.dstStride, tiling_.stride);
    const int32_t last = RankOf(tiling_.dstShape) - 1;
    for (int32_t axis = 0; axis <= last; ++axis) tiling_.shape[axis] = axis % 2 == 0 ? tiling_.dstShape[axis] : 1;
    CutTiles(last, inputs, elements / inputs);
    return true;
  }

 private:
  static constexpr uint64_t kBlock = 16;       // elements: whole data blocks in either size
  static constexpr uint64_t kSmallest = 1024;  // elements that are worth a core
  static constexpr uint64_t kLargest = 6144;   // two inputs and two outputs of this size leave room for fused steps

  void CutTiles(int32_t last, uint64_t inputs, uint64_t copies) {
    const uint64_t cores = VectorCores();
    tiling_.basicBlock = Least(kLargest, Most(kSmallest, RoundUp(CeilDiv(inputs * copies, cores), kBlock)));
    // Whole rows, or part of one: either is one run of the output.
    const uint64_t columns = Least(tiling_.dstShape[last], tiling_.basicBlock);
    const uint64_t rows = Least(tiling_.dstShape[last - 1], tiling_.basicBlock / RoundUp(columns, kBlock));
    const bool endsInA = last % 2 == 0;
    const uint64_t lengthA = tiling_.dstShape[endsInA ? last : last - 1];
    const uint64_t lengthB = tiling_.dstShape[endsInA ? last - 1 : last];
    tiling_.A2 = endsInA ? columns : rows;
    tiling_.B2 = endsInA ? rows : columns;
    tiling_.A12 = 1;
    tiling_.factorATotalCnt = inputs / lengthA * CeilDiv(lengthA, tiling_.A2);
    tiling_.factorBTotalCnt = copies / lengthB * CeilDiv(lengthB, tiling_.B2);

    // A is shared out first, since cores that share an A-tile each load it.
    tiling_.A11 = tiling_.factorACntPerCore = CeilDiv(tiling_.factorATotalCnt, cores);
    tiling_.A0 = CeilDiv(tiling_.factorATotalCnt, tiling_.A11);
    tiling_.B1 = tiling_.factorBCntPerCore = CeilDiv(tiling_.factorBTotalCnt, cores / tiling_.A0);
    tiling_.B0 = CeilDiv(tiling_.factorBTotalCnt, tiling_.B1);
    tiling_.coreNum = tiling_.A0 * tiling_.B0;
  }

  BroadcastOpTilingData& tiling_;
};

}  // namespace ATVC::Detail

namespace ATVC::Host {

// Fills `policy` and `param`. The shapes are matched from the right. On false, the reason is on standard error.
template <typename Traits, typename PreTraits = void, typename PostTraits = void>
bool CalcBroadcastTiling(const std::vector<int64_t>& shapeIn, const std::vector<int64_t>& shapeOut,
                         BroadcastPolicy* policy, BroadcastParam* param) {
  if (!Detail::IsFused<Traits, PreTraits, PostTraits>()) {
    constexpr size_t kBytes = Traits::In::types::bytes;
    if (!DebugCheck<Traits, TemplateType::BROADCAST>()) return false;
    if (kBytes != 2 && kBytes != 4) return Detail::Refuse("a broadcast takes a type of 2 or 4 bytes.");
  }
  if (policy == nullptr || param == nullptr) return Detail::Refuse("policy and param must not be null.");
  if (!Detail::BroadcastTiler(param->tilingData).Tile(shapeIn, shapeOut)) return false;
  *policy = Detail::PatternOf(param->tilingData) == AB_PATTERN::AB ? BROADCAST_POLICY0 : BROADCAST_POLICY1;
  param->nBufferNum = Detail::BuffersFor(param->nBufferNum);
  param->workspaceSize = UB_ALIGN_32;  // callers allocate it, and aclrtMalloc refuses 0
  return true;
}

}  // namespace ATVC::Host
