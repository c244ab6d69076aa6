// The host's size helpers for the library calls that only Ascend 950 has.
#pragma once

#include "tiling/library_sizes.h"

namespace AscendC {

#define ASC_NO_SCRATCH(name)                                                                                    \
  inline void Get##name##MaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& /*srcShape*/, \
                                       uint32_t /*typeSize*/, bool /*isReuseSource*/, uint32_t& maxValue,       \
                                       uint32_t& minValue) {                                                    \
    maxValue = minValue = 0;                                                                                    \
  }                                                                                                             \
  inline void Get##name##TmpBufferFactorSize(const platform_ascendc::PlatformAscendC&, uint32_t /*typeSize*/,   \
                                             uint32_t& maxLiveNodeCount, uint32_t& extraBuf) {                  \
    maxLiveNodeCount = extraBuf = 0;                                                                            \
  }
// clang-format off
ASC_NO_SCRATCH(BitwiseAnd) ASC_NO_SCRATCH(BitwiseNot) ASC_NO_SCRATCH(BitwiseOr) ASC_NO_SCRATCH(BitwiseXor)
ASC_NO_SCRATCH(LogicalAnd) ASC_NO_SCRATCH(LogicalAnds) ASC_NO_SCRATCH(LogicalNot) ASC_NO_SCRATCH(LogicalOr)
ASC_NO_SCRATCH(LogicalOrs) ASC_NO_SCRATCH(LogicalXor) ASC_NO_SCRATCH(Fma) ASC_NO_SCRATCH(IsInf) ASC_NO_SCRATCH(IsNan)
ASC_NO_SCRATCH(Rint) ASC_NO_SCRATCH(Where)
#undef ASC_NO_SCRATCH
    // clang-format on

    inline void GetQuantizeMaxMinTmpSize(const ge::Shape& /*srcShape*/, uint32_t /*typeSize*/, uint32_t& maxValue,
                                         uint32_t& minValue) {
  maxValue = minValue = 0;
}
inline void GetDequantizeMaxMinTmpSize(const ge::Shape& /*srcShape*/, uint32_t /*typeSize*/, uint32_t& maxValue,
                                       uint32_t& minValue) {
  maxValue = minValue = 0;
}
inline void GetAntiQuantizeMaxMinTmpSize(const ge::Shape& /*srcShape*/, const ge::Shape& /*scaleShape*/,
                                         bool /*isTranspose*/, ge::DataType /*inputDataType*/,
                                         ge::DataType /*outputDataType*/, uint32_t& maxValue, uint32_t& minValue) {
  maxValue = minValue = 0;
}

}  // namespace AscendC
