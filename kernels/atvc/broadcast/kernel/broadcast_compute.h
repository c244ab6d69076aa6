// The repeating of values, on tiles that are already in the Unified Buffer.
#pragma once

#include "broadcast/common/broadcast_common.h"
#include "common/kernel_utils.h"

namespace ATVC {

template <typename Traits>
class BroadcastCompute {
 public:
  using inputDTypeList = typename Traits::In::types;
  using DataType = typename TypeListGet<inputDTypeList, 0>::Type;

  __aicore__ inline BroadcastCompute() { GetTPipePtr()->InitBuffer(spreadValues_, kRowsAtOnce * UB_ALIGN_32); }

  // Repeats dimA values into dst: [dimA, dimB] for AB, and [dimB, dimA] for BA. Its rows are whole data blocks.
  template <int32_t patternID>
  __aicore__ inline void Compute(const AscendC::LocalTensor<DataType>& src, uint32_t inputOffset,
                                 const AscendC::LocalTensor<DataType>& dst, uint32_t dimA, uint32_t dimB) {
    if constexpr (patternID == AB_PATTERN::AB) {
      for (uint32_t row = 0; row < dimA; row += kRowsAtOnce) {
        FillRows(dst[row * dimB], src[inputOffset + row], min(kRowsAtOnce, dimA - row), dimB);
      }
    } else {
      AscendC::DataCopy(dst, src[inputOffset], dimA);
      for (uint32_t done = 1; done < dimB; done *= 2) {
        AscendC::PipeBarrier<PIPE_V>();
        AscendC::DataCopy(dst[done * dimA], dst, min(done, dimB - done) * dimA);
      }
    }
  }

 private:
  static constexpr uint32_t kBlock = Detail::kPerBlock<DataType>, kRepeat = 8 * kBlock;
  static constexpr uint32_t kRowsAtOnce = 240;  // under 255 repeats, and a whole number of data blocks

  // Brcb turns each value into a data block, which a block stride of 0 then repeats along its row.
  __aicore__ inline void FillRows(const AscendC::LocalTensor<DataType>& dst,
                                  const AscendC::LocalTensor<DataType>& values, uint32_t rows, uint32_t columns) {
    const AscendC::LocalTensor<DataType> blocks = spreadValues_.Get<DataType>();
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::Brcb(blocks, values, AscendC::DivCeil(rows, 8), {1, 8});
    AscendC::PipeBarrier<PIPE_V>();
    // The repeats run along whichever side takes fewer instructions.
    const uint32_t alongRows = rows * kRepeat < columns ? columns / kRepeat : 0;
    for (uint32_t row = 0; alongRows > 0 && row < rows; ++row) {
      AscendC::Copy(dst[row * columns], blocks[row * kBlock], kRepeat, alongRows, {1, 0, 8, 0});
    }
    const AscendC::CopyRepeatParams rowByRow(1, 0, columns / kBlock, 1);
    for (uint32_t column = alongRows * kRepeat; column < columns; column += kRepeat) {
      AscendC::Copy(dst[column], blocks, min(kRepeat, columns - column), rows, rowByRow);
    }
  }

  AscendC::TBuf<AscendC::TPosition::VECCALC> spreadValues_;
};

}  // namespace ATVC
