// The reduce tiler: merges the axes, cuts tiles from the last two, and deals them out to the cores.
#pragma once

#include <vector>

#include "common/atvc_host.h"
#include "reduce/common/reduce_common.h"

namespace ATVC::Host {

struct ReduceTilingHyperParam {
  uint32_t basicBlock = 48 * 1024;  // bytes in a tile
  uint32_t maxInnerA = 128;         // outputs in a tile, unless it holds the whole of R with room to spare
  double balanceThreshHold = 0.85;  // the share of the cores that a cut should keep busy
};

}  // namespace ATVC::Host

namespace ATVC::Detail {

class ReduceTiler {
 public:
  ReduceTiler(ReduceTilingData& tiling, const Host::ReduceTilingHyperParam& hyper) : tiling_(tiling), hyper_(hyper) {}

  bool Tile(const int64_t* shape, size_t rank, const int64_t* dims, size_t dimCount) {
    if (!Within(hyper_.basicBlock, 48 * 1024, 54 * 1024)) return Refuse("basicBlock must be 48 to 54 KiB.");
    if (!Within(hyper_.maxInnerA, 128, 256)) return Refuse("maxInnerA must be 128 to 256.");
    if (!Within(hyper_.balanceThreshHold, 0.8, 0.95)) return Refuse("balanceThreshHold must be 0.8 to 0.95.");
    if (!Within(rank, 1, MAX_DIM - 1)) return Refuse("the input must have 1 to 8 dimensions.");
    if (dimCount == 0) return Refuse("name at least one dimension to reduce.");
    bool reduced[MAX_DIM] = {};
    for (size_t i = 0; i < dimCount; ++i) {
      const int64_t dim = dims[i] < 0 ? dims[i] + static_cast<int64_t>(rank) : dims[i];
      if (!Within(dim, 0, rank - 1)) return Refuse("a dimension to reduce is out of range.");
      if (reduced[dim]) return Refuse("a dimension to reduce is named twice.");
      reduced[dim] = true;
    }
    const uint64_t elements = CountElements(shape, rank);
    if (elements == 0) return false;
    tiling_ = {};
    tiling_.outSize = MergeAxes(shape, rank, reduced, tiling_.shape, tiling_.stride, tiling_.dstStride);
    CutTiles();
    tiling_.basicBlock = hyper_.basicBlock;
    tiling_.meanVar = static_cast<float>(tiling_.outSize) / static_cast<float>(elements);
    return true;
  }

 private:
  static constexpr uint64_t kElementBytes = 4;
  static constexpr uint64_t kBlock = 8;         // elements in a data block
  static constexpr uint64_t kRepeat = 64;       // elements in a repeat
  static constexpr uint64_t kMostRows = 4095;   // of one DataCopyPad
  static constexpr uint64_t kLongBurst = 1024;  // elements: a row this long is copied at full speed

  void CutTiles() {
    const int32_t last = RankOf(tiling_.shape) - 1;
    const bool endsInA = last % 2 == 0;
    const uint64_t lengthA = tiling_.shape[endsInA ? last : last - 1];
    const uint64_t lengthR = tiling_.shape[endsInA ? last - 1 : last];
    const uint64_t outerA = tiling_.outSize / lengthA;
    const uint64_t outerR = tiling_.stride[0] * tiling_.shape[0] / tiling_.outSize / lengthR;
    const uint64_t room = hyper_.basicBlock / kElementBytes;
    // The gap between the rows of one copy is a 32-bit count of bytes.
    const uint64_t mostRows = tiling_.shape[last] * kElementBytes > UINT32_MAX ? 1 : kMostRows;
    const uint64_t cores = VectorCores();

    uint64_t mostR;
    if (endsInA) {
      const uint64_t mostA = Least(kMostTileOutputs, Most(hyper_.maxInnerA, room / lengthR));
      tiling_.ubFactorA = LongestBalanced(lengthA, outerA, kRepeat, mostA, cores);
      mostR = Least(mostRows, room / RoundUp(tiling_.ubFactorA, kBlock));
    } else {
      const uint64_t mostA = Least(hyper_.maxInnerA, room / RoundUp(Least(lengthR, kLongBurst), kBlock));
      tiling_.ubFactorA = LongestBalanced(lengthA, outerA, 1, Least(mostRows, mostA), cores);
      mostR = room / tiling_.ubFactorA / kBlock * kBlock;
    }
    tiling_.factorATotalCnt = outerA * CeilDiv(lengthA, tiling_.ubFactorA);
    tiling_.factorACntPerCore = CeilDiv(tiling_.factorATotalCnt, cores);
    const uint64_t groupsA = CeilDiv(tiling_.factorATotalCnt, tiling_.factorACntPerCore);

    // Sharing an output costs a meeting and a second pass: worth it if cores are idle and R is more than a tile.
    const bool oneTile = outerR * lengthR <= mostR;
    const uint64_t sharers = oneTile ? 1 : cores / groupsA;
    tiling_.ubFactorR =
        sharers == 1 ? Least(lengthR, mostR) : LongestBalanced(lengthR, outerR, endsInA ? 1 : kRepeat, mostR, sharers);
    tiling_.factorRTotalCnt = outerR * CeilDiv(lengthR, tiling_.ubFactorR);
    tiling_.factorRCntPerCore = CeilDiv(tiling_.factorRTotalCnt, sharers);
    tiling_.groupR = CeilDiv(tiling_.factorRTotalCnt, tiling_.factorRCntPerCore);
    tiling_.coreNum = groupsA * tiling_.groupR;
  }

  // The longest piece, in whole units, for which `copies` axes of this length keep enough of the cores busy.
  uint64_t LongestBalanced(uint64_t length, uint64_t copies, uint64_t unit, uint64_t most, uint64_t cores) const {
    uint64_t piece = Most(unit, Least(most, RoundUp(length, unit)) / unit * unit);
    for (; piece > unit; piece -= unit) {
      const uint64_t pieces = copies * CeilDiv(length, piece);
      if (pieces >= hyper_.balanceThreshHold * RoundUp(pieces, cores)) break;
    }
    return Least(Least(piece, most), length);
  }

  ReduceTilingData& tiling_;
  const Host::ReduceTilingHyperParam& hyper_;
};

}  // namespace ATVC::Detail

namespace ATVC::Host {

// Fills `policy` and `param`, all but workspaceAddr. On false, the reason is on standard error.
template <typename Traits, typename PreTraits = void, typename PostTraits = void>
bool CalcReduceTiling(const std::vector<int64_t>& shape, const std::vector<int64_t>& dims, ReducePolicy* policy,
                      ReduceParam* param, ReduceTilingHyperParam hyperParam = {}) {
  if (!Detail::IsFused<Traits, PreTraits, PostTraits>()) {
    using T = typename TypeListGet<typename Traits::In::types, 0>::Type;
    if (!DebugCheck<Traits, TemplateType::REDUCE>()) return false;
    if (!std::is_same_v<T, float> && !std::is_same_v<T, int32_t>)
      return Detail::Refuse("a reduction takes float or int32_t.");
  }
  if (policy == nullptr || param == nullptr) return Detail::Refuse("policy and param must not be null.");
  ReduceTilingData& tiling = param->tilingData;
  if (!Detail::ReduceTiler(tiling, hyperParam).Tile(shape.data(), shape.size(), dims.data(), dims.size())) return false;
  param->nBufferNum = Detail::BuffersFor(param->nBufferNum);
  *policy = Detail::PolicyOf(tiling);
  param->policyId = policy->getID();
  // Never 0, which aclrtMalloc refuses.
  param->workspaceSize = Detail::RoundUp(tiling.groupR > 1 ? tiling.groupR * tiling.outSize * sizeof(float) : 1, 32);
  return true;
}

}  // namespace ATVC::Host
