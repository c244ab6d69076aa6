// The reduce template: walks a core's tiles, and joins the partial results of cores that share an output.
#pragma once

#include "kernel_operator.h"
#include "reduce/common/reduce_common.h"
#include "reduce/kernel/reduce_sum_compute.h"

namespace ATVC::Detail {

// The policy is no parameter of this class, so a dispatch over 23 policies compiles it once.
template <typename Compute>
class Reducer {
  using T = typename Compute::DataType;
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, int32_t>, "ATVC: a reduction takes float or int32_t");

 public:
  __aicore__ inline static void Run(GM_ADDR x, GM_ADDR y, const ReduceParam& param, int32_t policyId) {
    ascendc_assert(param.tilingData.coreNum == AscendC::GetBlockNum(),
                   "ATVC: launch the kernel on param.tilingData.coreNum cores, after CalcReduceTiling returns true");
    ascendc_assert(policyId == PolicyOf(param.tilingData).ID,
                   "ATVC: this kernel was instantiated for another policy than CalcReduceTiling chose");
    Reducer reducer(param);
    if (param.tilingData.groupR == 1) {
      reducer.ReduceOwnTiles(At(x), At(y));
      return;
    }
    // The workspace is a matrix with a row of partial results from each core of a group.
    const AscendC::GlobalTensor<T> workspace = At(reinterpret_cast<GM_ADDR>(param.workspaceAddr));
    reducer.ReduceOwnTiles(At(x),
                           workspace[AscendC::GetBlockIdx() % param.tilingData.groupR * param.tilingData.outSize]);
    AscendC::SyncAll();
    reducer.ReduceWorkspace(workspace, At(y));
  }

 private:
  static constexpr uint32_t kBlock = TileSums::kBlock;

  // Where a tile lies along the A axes, or along the R axes.
  struct Piece {
    uint64_t input;
    uint64_t output;
    uint32_t length;
  };

  __aicore__ inline explicit Reducer(const ReduceParam& param) : tiling_(param.tilingData), last_(RankOf(tiling_) - 1) {
    pipe_.InitBuffer(tiles_, param.nBufferNum, tiling_.basicBlock);
    pipe_.InitBuffer(totals_, param.nBufferNum, kMostTileOutputs * sizeof(T));
    pipe_.InitBuffer(part_, kMostTileOutputs * sizeof(T));
  }

  __aicore__ inline static AscendC::GlobalTensor<T> At(GM_ADDR address) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
  }

  // Piece number `index`, when `axis` is cut every `step` elements and the like axes before it are counted through.
  __aicore__ inline Piece Locate(uint64_t index, int32_t axis, uint64_t step) const {
    const uint64_t pieces = (tiling_.shape[axis] + step - 1) / step;
    const uint64_t start = index % pieces * step;
    Piece piece{start * tiling_.stride[axis], start * tiling_.dstStride[axis],
                static_cast<uint32_t>(min(step, tiling_.shape[axis] - start))};
    for (index /= pieces, axis -= 2; axis >= 0; index /= tiling_.shape[axis], axis -= 2) {
      piece.input += index % tiling_.shape[axis] * tiling_.stride[axis];
      piece.output += index % tiling_.shape[axis] * tiling_.dstStride[axis];
    }
    return piece;
  }

  __aicore__ inline void ReduceOwnTiles(const AscendC::GlobalTensor<T>& x, const AscendC::GlobalTensor<T>& y) {
    const bool endsInA = last_ % 2 == 0;
    const uint64_t firstA = AscendC::GetBlockIdx() / tiling_.groupR * tiling_.factorACntPerCore;
    const uint64_t firstR = AscendC::GetBlockIdx() % tiling_.groupR * tiling_.factorRCntPerCore;
    const uint64_t endA = min(firstA + tiling_.factorACntPerCore, tiling_.factorATotalCnt);
    const uint64_t endR = min(firstR + tiling_.factorRCntPerCore, tiling_.factorRTotalCnt);
    for (uint64_t indexA = firstA; indexA < endA; ++indexA) {
      const Piece a = Locate(indexA, endsInA ? last_ : last_ - 1, tiling_.ubFactorA);
      const AscendC::LocalTensor<T> total = totals_.template AllocTensor<T>();
      for (uint64_t indexR = firstR; indexR < endR; ++indexR) {
        const Piece r = Locate(indexR, endsInA ? last_ - 1 : last_, tiling_.ubFactorR);
        const AscendC::LocalTensor<T> result = indexR == firstR ? total : part_.template Get<T>();
        if (endsInA) {
          ReduceTile<ReducePattern::RA>(result, x[a.input + r.input], r.length, a.length, tiling_.shape[last_]);
        } else {
          ReduceTile<ReducePattern::AR>(result, x[a.input + r.input], a.length, r.length, tiling_.shape[last_]);
        }
        if (indexR != firstR) compute_.ReduceBetweenUB(total, result, a.length);
      }
      Store(y[a.output], total, a.length);
    }
  }

  __aicore__ inline void ReduceWorkspace(const AscendC::GlobalTensor<T>& workspace, const AscendC::GlobalTensor<T>& y) {
    constexpr uint64_t kWidth = TileSums::kRepeat;
    for (uint64_t start = AscendC::GetBlockIdx() * kWidth; start < tiling_.outSize; start += tiling_.coreNum * kWidth) {
      const uint32_t columns = min(kWidth, tiling_.outSize - start);
      const AscendC::LocalTensor<T> total = totals_.template AllocTensor<T>();
      ReduceTile<ReducePattern::RA>(total, workspace[start], tiling_.groupR, columns, tiling_.outSize);
      Store(y[start], total, columns);
    }
  }

  template <typename Pattern>
  __aicore__ inline void ReduceTile(const AscendC::LocalTensor<T>& result, const AscendC::GlobalTensor<T>& source,
                                    uint32_t rows, uint32_t columns, uint64_t pitch) {
    const uint32_t padded = AscendC::AlignUp(columns, kBlock);
    const AscendC::DataCopyExtParams copy(rows, columns * sizeof(T), rows > 1 ? (pitch - columns) * sizeof(T) : 0, 0,
                                          0);
    const AscendC::DataCopyPadExtParams<T> padding(true, 0, padded - columns, compute_.template GetPaddingValue<T>());
    AscendC::LocalTensor<T> tile = tiles_.template AllocTensor<T>();
    AscendC::DataCopyPad(tile, source, copy, padding);
    tiles_.EnQue(tile);
    tile = tiles_.template DeQue<T>();
    KernelUtils::Shape<2> shape{{Pattern::TailA ? padded : rows, Pattern::TailA ? rows : padded}};
    compute_.template Compute<false, Pattern>(shape, result, tile);
    tiles_.FreeTensor(tile);
  }

  __aicore__ inline void Store(const AscendC::GlobalTensor<T>& destination, AscendC::LocalTensor<T> total,
                               uint32_t count) {
    totals_.EnQue(total);
    total = totals_.template DeQue<T>();
    AscendC::DataCopyPad(destination, total, AscendC::DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
    totals_.FreeTensor(total);
  }

  const ReduceTilingData& tiling_;
  const int32_t last_;  // the last merged axis
  AscendC::TPipe pipe_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> tiles_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> totals_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> part_;
  Compute compute_;  // after the pipe, from which it may take memory
};

}  // namespace ATVC::Detail

namespace ATVC::Kernel {

template <typename Compute, const auto& Policy, typename PreCompute = void, typename PostCompute = void>
class ReduceOpTemplate {
  static_assert(std::is_void_v<PreCompute> && std::is_void_v<PostCompute>, "ascendc:not-simulated.atvc-fused-reduce");

 public:
  __aicore__ inline void Run(GM_ADDR x, GM_ADDR y, const ReduceParam* param) {
    constexpr int32_t kPolicyId = Policy.getID();
    Detail::Reducer<Compute>::Run(x, y, *param, kPolicyId);
  }
};

}  // namespace ATVC::Kernel
