// The elementwise template: a core's tiles are consecutive runs of elements.
#pragma once

#include "common/tile_loop.h"
#include "elewise/common/elewise_common.h"

namespace ATVC::Detail {

class FlatTiles {
 public:
  using Param = EleWiseParam;

  __aicore__ inline explicit FlatTiles(const EleWiseTilingData& tiling) : tile_(tiling.tiledCnt) {
    ascendc_assert(tiling.blockNum == AscendC::GetBlockNum(),
                   "ATVC: launch the kernel on param.tilingData.blockNum cores, after CalcEleWiseTiling returns true");
    const uint32_t core = AscendC::GetBlockIdx();
    const uint32_t tiles = tiling.numPerBlock + (core < tiling.tailBlockCnt ? 1 : 0);
    start_ = (core * tiling.numPerBlock + min(core, tiling.tailBlockCnt)) * tile_;
    end_ = start_ + tiles * tile_ + (core + 1 == tiling.blockNum ? tiling.tailElemCnt : 0);
  }

  __aicore__ inline uint32_t Capacity() const { return tile_; }
  __aicore__ inline uint32_t Count() const { return min(tile_, end_ - start_); }
  __aicore__ inline bool Done() const { return start_ >= end_; }
  __aicore__ inline void Advance() { start_ += tile_; }

  template <typename T>
  __aicore__ inline void Load(const AscendC::LocalTensor<T>& tile, const AscendC::GlobalTensor<T>& source) const {
    AscendC::DataCopyPad(tile, source[start_], AscendC::DataCopyExtParams(1, Count() * sizeof(T), 0, 0, 0), {});
  }

  template <typename T>
  __aicore__ inline void Store(const AscendC::GlobalTensor<T>& destination, const AscendC::LocalTensor<T>& tile) const {
    AscendC::DataCopyPad(destination[start_], tile, AscendC::DataCopyExtParams(1, Count() * sizeof(T), 0, 0, 0));
  }

 private:
  uint32_t tile_, start_, end_;
};

}  // namespace ATVC::Detail

namespace ATVC::Kernel {

template <typename Functor>
class EleWiseOpTemplate {
 public:
  // Takes the inputs, the outputs, a pointer to the EleWiseParam, and then any scalars for the functor.
  template <typename... Arguments>
  __aicore__ inline void Run(Arguments... arguments) {
    Detail::TileLoop<Functor, Detail::FlatTiles> loop;
    loop.Run(arguments...);
  }
};

}  // namespace ATVC::Kernel
