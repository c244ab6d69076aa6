// The arithmetic of a sum, on tiles that are already in the Unified Buffer.
#pragma once

#include "common/kernel_utils.h"
#include "reduce/common/reduce_common.h"
#include "tile_sums.h"

namespace ATVC {

template <typename Traits>
class ReduceSumCompute {
 public:
  using inputDTypeList = typename Traits::In::types;
  using DataType = typename TypeListGet<inputDTypeList, 0>::Type;
  using PrompteDtype = DataType;  // the interface spells it so

  __aicore__ inline ReduceSumCompute() {
    if constexpr (!std::is_same_v<DataType, float>)
      GetTPipePtr()->InitBuffer(gatherSpace_, 2 * kMostRows * sizeof(int32_t));
  }

  // Sums a tile whose lengths along A and R are in `shape`. Its last axis is padded to whole data blocks.
  template <bool needMask, typename Pattern>
  __aicore__ inline void Compute(KernelUtils::Shape<2>& shape, const AscendC::LocalTensor<DataType>& dst,
                                 const AscendC::LocalTensor<DataType>& src) {
    const uint32_t lengthA = shape.value[0], lengthR = shape.value[1];
    if constexpr (Pattern::TailA) {
      TileSums::FoldRows(src, {lengthR, lengthA, lengthA});
      AscendC::DataCopy(dst, src, lengthA);
    } else if constexpr (std::is_same_v<DataType, float>) {
      TileSums::SumEachRow(dst, src, {lengthA, lengthR, lengthR});
    } else {
      SumEachIntegerRow(dst, src, {lengthA, lengthR, lengthR});
    }
  }

  __aicore__ inline void ReduceBetweenUB(const AscendC::LocalTensor<DataType>& total,
                                         const AscendC::LocalTensor<DataType>& part, const int32_t& count) {
    AscendC::Add(total, total, part, count);
  }

  template <typename U>
  __aicore__ inline U GetPaddingValue() {
    return 0;
  }

 private:
  static constexpr uint32_t kMostRows = 256;

  // No reduce instruction takes integers, and a detour through float would round sums above 2^24.
  __aicore__ inline void SumEachIntegerRow(const AscendC::LocalTensor<int32_t>& sums,
                                           const AscendC::LocalTensor<int32_t>& tile, TileSums::Extent extent) {
    const uint32_t columns = TileSums::FoldColumns(tile, extent, TileSums::kBlock);
    const AscendC::LocalTensor<int32_t> rowStarts = gatherSpace_.Get<int32_t>(), column = rowStarts[kMostRows];
    AscendC::CreateVecIndex(rowStarts, 0, extent.rows);
    AscendC::Muls(rowStarts, rowStarts, static_cast<int32_t>(extent.pitch * sizeof(int32_t)), extent.rows);
    for (uint32_t i = 0; i < columns; ++i) {
      AscendC::Gather(i == 0 ? sums : column, tile, rowStarts.ReinterpretCast<uint32_t>(), i * sizeof(int32_t),
                      extent.rows);
      if (i > 0) AscendC::Add(sums, sums, column, extent.rows);
    }
  }

  AscendC::TBuf<AscendC::TPosition::VECCALC> gatherSpace_;
};

}  // namespace ATVC
