// The pool template: a tile is a rectangle of an image. It is loaded with its neighbours, and stored without them.
#pragma once

#include "common/tile_loop.h"
#include "pool/common/pool_common.h"

namespace ATVC::Detail {

// Every tile has the same layout in the Unified Buffer, also at the image's border, beyond which it holds zeros.
template <typename Functor, const Layout2Dim& image>
class PaddedTiles {
  static constexpr uint32_t kImageWidth = image.width, kImageHeight = image.height;
  static constexpr uint32_t kWidth = Functor::TILE_LAYOUT.width, kHeight = Functor::TILE_LAYOUT.height;
  static constexpr uint32_t kLeft = Functor::TILE_PADDING.left, kRight = Functor::TILE_PADDING.right;
  static constexpr uint32_t kUp = Functor::TILE_PADDING.up, kDown = Functor::TILE_PADDING.down;
  static constexpr uint32_t kPitch = kLeft + kWidth + kRight, kRows = kUp + kHeight + kDown;
  static_assert(kWidth > 0 && kHeight > 0, "ATVC: TILE_LAYOUT must have a width and a height");
  static constexpr uint32_t kAcross = (kImageWidth + kWidth - 1) / kWidth;

 public:
  using Param = PoolParam;

  __aicore__ inline explicit PaddedTiles(const PoolTilingData& tiling) {
    ascendc_assert(tiling.blockNum == AscendC::GetBlockNum(),
                   "ATVC: launch the kernel on param.tilingData.blockNum cores, after CalcPoolTiling returns true");
    ascendc_assert(tiling.width == kImageWidth && tiling.height == kImageHeight && tiling.tiledCntW == kWidth &&
                       tiling.tiledCntH == kHeight,
                   "ATVC: CalcPoolTiling was given another image or tile than this kernel was instantiated for");
    const uint32_t core = AscendC::GetBlockIdx();
    index_ = core * tiling.numPerBlock + min(core, tiling.tailBlockCnt);
    end_ = index_ + tiling.numPerBlock + (core < tiling.tailBlockCnt ? 1 : 0);
  }

  __aicore__ inline uint32_t Capacity() const { return kRows * kPitch; }
  __aicore__ inline uint32_t Count() const { return Capacity(); }
  __aicore__ inline bool Done() const { return index_ >= end_; }
  __aicore__ inline void Advance() { ++index_; }

  template <typename T>
  __aicore__ inline void Load(const AscendC::LocalTensor<T>& tile, const AscendC::GlobalTensor<T>& source) const {
    const uint32_t left = min(kLeft, X()), up = min(kUp, Y());
    const uint32_t columns = left + min(kWidth + kRight, kImageWidth - X());
    const uint32_t rows = up + min(kHeight + kDown, kImageHeight - Y());
    if (rows * columns < Capacity()) {
      AscendC::Duplicate(tile.template ReinterpretCast<uint16_t>(), uint16_t{0}, Capacity() * sizeof(T) / 2);
      SyncDataQueue<AscendC::HardEvent::V_MTE2>();
    }
    const AscendC::DataCopyExtParams copy(rows, columns * sizeof(T), GlobalGap<T>(columns), LocalGap<T>(columns), 0);
    const AscendC::DataCopyPadExtParams<T> zeros(true, 0, AscendC::AlignUp(columns, kPerBlock<T>) - columns, 0);
    AscendC::DataCopyPad(tile[(kUp - up) * kPitch + kLeft - left], source[(Y() - up) * kImageWidth + X() - left], copy,
                         zeros);
  }

  template <typename T>
  __aicore__ inline void Store(const AscendC::GlobalTensor<T>& destination, const AscendC::LocalTensor<T>& tile) const {
    const uint32_t columns = min(kWidth, kImageWidth - X()), rows = min(kHeight, kImageHeight - Y());
    const AscendC::DataCopyExtParams copy(rows, columns * sizeof(T), LocalGap<T>(columns), GlobalGap<T>(columns), 0);
    AscendC::DataCopyPad(destination[Y() * kImageWidth + X()], tile[kUp * kPitch + kLeft], copy);
  }

 private:
  __aicore__ inline uint32_t X() const { return index_ % kAcross * kWidth; }
  __aicore__ inline uint32_t Y() const { return index_ / kAcross * kHeight; }

  template <typename T>
  __aicore__ inline static uint32_t GlobalGap(uint32_t columns) {
    return (kImageWidth - columns) * sizeof(T);
  }

  template <typename T>
  __aicore__ inline static uint32_t LocalGap(uint32_t columns) {
    static_assert(kWidth % kPerBlock<T> == 0 && kLeft % kPerBlock<T> == 0 && kRight % kPerBlock<T> == 0,
                  "ATVC: the width of TILE_LAYOUT, and left and right of TILE_PADDING, must be multiples of 32 bytes");
    return (kPitch - columns) / kPerBlock<T>;
  }

  uint32_t index_, end_;
};

}  // namespace ATVC::Detail

namespace ATVC::Kernel {

template <typename Functor, const Layout2Dim& totalLayout>
class PoolOpTemplate {
 public:
  // Takes the inputs, the outputs, a pointer to the PoolParam, and then any scalars for the functor.
  template <typename... Arguments>
  __aicore__ inline void Run(Arguments... arguments) {
    Detail::TileLoop<Functor, Detail::PaddedTiles<Functor, totalLayout>> loop;
    loop.Run(arguments...);
  }
};

}  // namespace ATVC::Kernel
