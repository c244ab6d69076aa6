// The broadcast template: loads each piece of the input once, and stores every tile of the output that repeats it.
#pragma once

#include "broadcast/common/broadcast_common.h"
#include "common/fused_step.h"

namespace ATVC::Detail {

template <typename Compute, int32_t pattern, typename PreCompute, typename PostCompute>
class Broadcaster {
  using T = typename Compute::DataType;
  static_assert(sizeof(T) == 2 || sizeof(T) == 4, "ATVC: a broadcast takes a type of 2 or 4 bytes");
  static constexpr bool kEndsInA = pattern != AB_PATTERN::AB;

 public:
  using Param = BroadcastParam;
  using Pre = FusedStep<PreCompute, Side::Before>;
  using Post = FusedStep<PostCompute, Side::After>;

  __aicore__ inline Broadcaster(const BroadcastParam& param, int32_t patternId, GM_ADDR* addresses)
      : tiling_(param.tilingData) {
    ascendc_assert(tiling_.coreNum == AscendC::GetBlockNum(),
                   "ATVC: launch the kernel on param.tilingData.coreNum cores, after CalcBroadcastTiling returns true");
    ascendc_assert(patternId == PatternOf(tiling_),
                   "ATVC: this kernel was instantiated for another policy than CalcBroadcastTiling chose");
    pipe_.InitBuffer(values_, param.nBufferNum, AscendC::AlignUp(tiling_.A2, kPerBlock<T>) * sizeof(T));
    pipe_.InitBuffer(tiles_, param.nBufferNum, tiling_.basicBlock * sizeof(T));
    pre_.Init(pipe_, addresses);
    post_.Init(pipe_, addresses + Pre::kAddresses);
  }

  template <typename... Scalars>
  __aicore__ inline void Run([[maybe_unused]] Scalars... scalars) {
    if constexpr (Pre::kPresent) pre_.functor.SetParam(scalars...);
    if constexpr (Post::kPresent) post_.functor.SetParam(scalars...);
    // Cores that shared an A-tile would each store the same results of the step before, so then one does it all.
    const uint64_t shareB = Pre::kStoresResults ? tiling_.factorBTotalCnt : tiling_.B1;
    const uint64_t firstA = AscendC::GetBlockIdx() / tiling_.B0 * tiling_.A11;
    const uint64_t firstB = AscendC::GetBlockIdx() % tiling_.B0 * shareB;
    const uint64_t endA = min(firstA + tiling_.A11, tiling_.factorATotalCnt);
    const uint64_t endB = min(firstB + shareB, tiling_.factorBTotalCnt);
    const int32_t last = RankOf(tiling_.dstShape) - 1;
    for (uint64_t indexA = firstA; indexA < endA && firstB < endB; ++indexA) {
      const Piece a = Locate(tiling_, tiling_.dstShape, indexA, kEndsInA ? last : last - 1, tiling_.A2);
      AscendC::LocalTensor<T> values = Load(a);
      for (uint64_t indexB = firstB; indexB < endB; ++indexB) {
        const Piece b = Locate(tiling_, tiling_.dstShape, indexB, kEndsInA ? last - 1 : last, tiling_.B2);
        const uint32_t rows = kEndsInA ? b.length : a.length, columns = kEndsInA ? a.length : b.length;
        const uint32_t padded = AscendC::AlignUp(columns, kPerBlock<T>);
        AscendC::LocalTensor<T> tile = tiles_.template AllocTensor<T>();
        compute_.template Compute<pattern>(values, 0, tile, kEndsInA ? padded : rows, kEndsInA ? rows : padded);
        Store(tile, {a.output + b.output, rows, columns, columns});
      }
      values_.FreeTensor(values);
    }
  }

 private:
  __aicore__ inline AscendC::LocalTensor<T> Load(Piece a) {
    const AscendC::LocalTensor<T> values = values_.template AllocTensor<T>();
    if constexpr (Pre::kPresent) {
      pre_.Run(values, {a.input, 1, a.length, a.length}, 1, CallWithCopy());
    } else {
      AscendC::DataCopyPad(values, GlobalAt<T>(pre_.address)[a.input],
                           AscendC::DataCopyExtParams(1, a.length * sizeof(T), 0, 0, 0), {});
    }
    values_.EnQue(values);
    return values_.template DeQue<T>();
  }

  __aicore__ inline void Store(AscendC::LocalTensor<T> tile, Window window) {
    if (window.columns % kPerBlock<T> == 0) {
      // Rows that touch go as one.
      window.pitch = window.columns *= window.rows;
      window.rows = 1;
    }
    tiles_.EnQue(tile);
    tile = tiles_.template DeQue<T>();
    if constexpr (Post::kPresent) {
      // Row by row: a step counts its elements as blockCount * blockLen, which knows no padding between rows.
      post_.Run(tile, window, 1, CallWithCopy());
    } else {
      AscendC::DataCopyPad(GlobalAt<T>(post_.address)[window.offset], tile,
                           AscendC::DataCopyExtParams(window.rows, window.columns * sizeof(T), 0, 0, 0));
    }
    tiles_.FreeTensor(tile);
  }

  const BroadcastOpTilingData& tiling_;
  AscendC::TPipe pipe_;
  AscendC::TQue<AscendC::TPosition::VECIN, 1> values_;
  AscendC::TQue<AscendC::TPosition::VECOUT, 1> tiles_;
  // After the pipe, from which they may take memory.
  Compute compute_;
  Pre pre_;
  Post post_;
};

}  // namespace ATVC::Detail

namespace ATVC::Kernel {

template <typename Compute, const auto& Policy, typename PreCompute = void, typename PostCompute = void>
class BroadcastOpTemplate {
 public:
  using DataType = typename Compute::DataType;

  // Takes the input or PreCompute's addresses, the output or PostCompute's, a pointer to the BroadcastParam, and then
  // any scalars for the steps' SetParam.
  template <typename... Arguments>
  __aicore__ inline void Run(Arguments... arguments) {
    constexpr int32_t kPattern = Policy.patternID;
    Detail::FusedEntry<Detail::Broadcaster<Compute, kPattern, PreCompute, PostCompute>>::Run(kPattern, arguments...);
  }
};

}  // namespace ATVC::Kernel
