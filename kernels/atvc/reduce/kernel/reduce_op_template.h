// The reduce template: walks a core's tiles, and joins the partial results of cores that share an output.
#pragma once

#include "common/fused_step.h"
#include "reduce/common/reduce_common.h"
#include "tile_sums.h"

namespace ATVC::Detail {

// The policy is no parameter of this class, so a dispatch over 23 policies compiles it once.
template <typename Compute, typename PreCompute, typename PostCompute>
class Reducer {
  using T = typename Compute::DataType;
  static_assert(std::is_same_v<T, float> || std::is_same_v<T, int32_t>, "ATVC: a reduction takes float or int32_t");

 public:
  using Param = ReduceParam;
  using Pre = FusedStep<PreCompute, Side::Before>;
  using Post = FusedStep<PostCompute, Side::After>;

  __aicore__ inline Reducer(const ReduceParam& param, int32_t policyId, GM_ADDR* addresses)
      : tiling_(param.tilingData),
        last_(RankOf(tiling_.shape) - 1),
        workspace_(reinterpret_cast<GM_ADDR>(param.workspaceAddr)) {
    ascendc_assert(tiling_.coreNum == AscendC::GetBlockNum(),
                   "ATVC: launch the kernel on param.tilingData.coreNum cores, after CalcReduceTiling returns true");
    ascendc_assert(policyId == PolicyOf(tiling_).ID,
                   "ATVC: this kernel was instantiated for another policy than CalcReduceTiling chose");
    pipe_.InitBuffer(tiles_, param.nBufferNum, tiling_.basicBlock);
    pipe_.InitBuffer(totals_, param.nBufferNum, kMostTileOutputs * sizeof(T));
    pipe_.InitBuffer(part_, kMostTileOutputs * sizeof(T));
    pre_.Init(pipe_, addresses);
    post_.Init(pipe_, addresses + Pre::kAddresses);
  }

  template <typename... Scalars>
  __aicore__ inline void Run([[maybe_unused]] Scalars... scalars) {
    if constexpr (Pre::kPresent) pre_.functor.SetScalar(scalars...);
    if constexpr (Post::kPresent) post_.functor.SetScalar(scalars...);
    ReduceOwnTiles();
    if (tiling_.groupR == 1) return;
    AscendC::SyncAll();
    ReduceWorkspace();
  }

 private:
  static constexpr uint32_t kBlock = TileSums::kBlock;

  // A step before a reduction also takes an offset into its tensors, and the padding of its copy.
  struct CallWithPadding {
    template <typename Functor, typename... Tensors>
    __aicore__ inline void operator()(Functor& functor, uint32_t offset, AscendC::DataCopyExtParams& copy,
                                      Tensors&... tensors) const {
      AscendC::DataCopyPadExtParams<T> padding = PaddingOf(copy.blockLen / sizeof(T), value);
      functor(tensors..., 0u, offset, copy, padding);
    }
    T value;
  };

  __aicore__ inline static AscendC::DataCopyPadExtParams<T> PaddingOf(uint32_t columns, T value) {
    return AscendC::DataCopyPadExtParams<T>(true, 0, AscendC::AlignUp(columns, kBlock) - columns, value);
  }

  __aicore__ inline void ReduceOwnTiles() {
    const bool endsInA = last_ % 2 == 0;
    const uint64_t firstA = AscendC::GetBlockIdx() / tiling_.groupR * tiling_.factorACntPerCore;
    const uint64_t firstR = AscendC::GetBlockIdx() % tiling_.groupR * tiling_.factorRCntPerCore;
    const uint64_t endA = min(firstA + tiling_.factorACntPerCore, tiling_.factorATotalCnt);
    const uint64_t endR = min(firstR + tiling_.factorRCntPerCore, tiling_.factorRTotalCnt);
    for (uint64_t indexA = firstA; indexA < endA; ++indexA) {
      const Piece a = Locate(tiling_, tiling_.shape, indexA, endsInA ? last_ : last_ - 1, tiling_.ubFactorA);
      const AscendC::LocalTensor<T> total = totals_.template AllocTensor<T>();
      for (uint64_t indexR = firstR; indexR < endR; ++indexR) {
        const Piece r = Locate(tiling_, tiling_.shape, indexR, endsInA ? last_ - 1 : last_, tiling_.ubFactorR);
        const AscendC::LocalTensor<T> result = indexR == firstR ? total : part_.template Get<T>();
        const Window window{a.input + r.input, endsInA ? r.length : a.length, endsInA ? a.length : r.length,
                            tiling_.shape[last_]};
        if (endsInA) {
          ReduceTile<ReducePattern::RA>(result, LoadInput(window), window);
        } else {
          ReduceTile<ReducePattern::AR>(result, LoadInput(window), window);
        }
        if (indexR != firstR) compute_.ReduceBetweenUB(total, result, a.length);
      }
      if (tiling_.groupR == 1) {
        StoreOutput(a.output, total, a.length);
      } else {
        Store(workspace_, AscendC::GetBlockIdx() % tiling_.groupR * tiling_.outSize + a.output, total, a.length);
      }
    }
  }

  // The workspace is a matrix with a row of partial results from each core of a group.
  __aicore__ inline void ReduceWorkspace() {
    constexpr uint64_t kWidth = TileSums::kRepeat;
    for (uint64_t start = AscendC::GetBlockIdx() * kWidth; start < tiling_.outSize; start += tiling_.coreNum * kWidth) {
      const uint32_t columns = min(kWidth, tiling_.outSize - start);
      const Window window{start, static_cast<uint32_t>(tiling_.groupR), columns, tiling_.outSize};
      const AscendC::LocalTensor<T> total = totals_.template AllocTensor<T>();
      ReduceTile<ReducePattern::RA>(total, Load(workspace_, window), window);
      StoreOutput(start, total, columns);
    }
  }

  template <typename Pattern>
  __aicore__ inline void ReduceTile(const AscendC::LocalTensor<T>& result, AscendC::LocalTensor<T> tile,
                                    Window window) {
    const uint32_t padded = AscendC::AlignUp(window.columns, kBlock);
    tiles_.EnQue(tile);
    tile = tiles_.template DeQue<T>();
    KernelUtils::Shape<2> shape{{Pattern::TailA ? padded : window.rows, Pattern::TailA ? window.rows : padded}};
    compute_.template Compute<false, Pattern>(shape, result, tile);
    tiles_.FreeTensor(tile);
  }

  __aicore__ inline AscendC::LocalTensor<T> Load(GM_ADDR source, Window window) {
    const uint32_t gap = window.rows > 1 ? (window.pitch - window.columns) * sizeof(T) : 0;
    const AscendC::LocalTensor<T> tile = tiles_.template AllocTensor<T>();
    AscendC::DataCopyPad(tile, GlobalAt<T>(source)[window.offset],
                         AscendC::DataCopyExtParams(window.rows, window.columns * sizeof(T), gap, 0, 0),
                         PaddingOf(window.columns, compute_.template GetPaddingValue<T>()));
    return tile;
  }

  __aicore__ inline AscendC::LocalTensor<T> LoadInput(Window window) {
    if constexpr (Pre::kPresent) {
      const AscendC::LocalTensor<T> tile = tiles_.template AllocTensor<T>();
      // At most as many rows as one instruction has repeats.
      pre_.Run(tile, window, TileSums::kMostRepeats, CallWithPadding{compute_.template GetPaddingValue<T>()});
      RestorePadding(tile, window);
      return tile;
    } else {
      return Load(pre_.address, window);
    }
  }

  // The step may have computed on the padding, or never written it.
  __aicore__ inline void RestorePadding(const AscendC::LocalTensor<T>& tile, Window window) {
    const uint32_t inLastBlock = window.columns % kBlock, stride = AscendC::DivCeil(window.columns, kBlock);
    if (inLastBlock == 0) return;
    uint64_t lanes[2] = {(uint64_t{1} << kBlock) - (uint64_t{1} << inLastBlock), 0};
    const uint32_t rowsAtOnce = stride > TileSums::kLongestStride ? 1 : TileSums::kMostRepeats;
    for (uint32_t row = 0; row < window.rows; row += rowsAtOnce) {
      AscendC::Duplicate(tile[((row + 1) * stride - 1) * kBlock], compute_.template GetPaddingValue<T>(), lanes,
                         min(rowsAtOnce, window.rows - row), 1, rowsAtOnce == 1 ? 8 : stride);
    }
    AscendC::PipeBarrier<PIPE_V>();
  }

  __aicore__ inline void Store(GM_ADDR destination, uint64_t offset, AscendC::LocalTensor<T> total, uint32_t count) {
    totals_.EnQue(total);
    total = totals_.template DeQue<T>();
    AscendC::DataCopyPad(GlobalAt<T>(destination)[offset], total,
                         AscendC::DataCopyExtParams(1, count * sizeof(T), 0, 0, 0));
    totals_.FreeTensor(total);
  }

  __aicore__ inline void StoreOutput(uint64_t offset, AscendC::LocalTensor<T> total, uint32_t count) {
    if constexpr (Post::kPresent) {
      totals_.EnQue(total);
      total = totals_.template DeQue<T>();
      post_.Run(total, {offset, 1, count, count}, 1, CallWithCopy());
      totals_.FreeTensor(total);
    } else {
      Store(post_.address, offset, total, count);
    }
  }

  const ReduceTilingData& tiling_;
  const int32_t last_;  // the last merged axis
  GM_ADDR workspace_;
  AscendC::TPipe pipe_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> tiles_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> totals_;
  AscendC::TBuf<AscendC::TPosition::VECCALC> part_;
  // After the pipe, from which they may take memory.
  Compute compute_;
  Pre pre_;
  Post post_;
};

}  // namespace ATVC::Detail

namespace ATVC::Kernel {

template <typename Compute, const auto& Policy, typename PreCompute = void, typename PostCompute = void>
class ReduceOpTemplate {
 public:
  // Takes the input or PreCompute's addresses, the output or PostCompute's, a pointer to the ReduceParam, and then any
  // scalars for the steps' SetScalar.
  template <typename... Arguments>
  __aicore__ inline void Run(Arguments... arguments) {
    constexpr int32_t kPolicyId = Policy.getID();
    Detail::FusedEntry<Detail::Reducer<Compute, PreCompute, PostCompute>>::Run(kPolicyId, arguments...);
  }
};

}  // namespace ATVC::Kernel
