// Copies of a slice of a tensor with several dimensions, and filling an output.
#pragma once

#include "ascendc_sim/tensor.h"

namespace AscendC {

// One dimension, innermost first. endIndex is the last element, and stride the gap between pieces.
struct SliceInfo {
  SliceInfo() = default;
  ASC_API SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t blocks, uint32_t length = 0)
      : startIndex(start), endIndex(end), stride(gap), burstLen(blocks), shapeValue(length) {}

  uint32_t startIndex = 0;
  uint32_t endIndex = 31;
  uint32_t stride = 0;
  uint32_t burstLen = ONE_BLK_SIZE;
  uint32_t shapeValue = 0;
};

}  // namespace AscendC

namespace ascendc_sim {

struct Slices {
  const AscendC::SliceInfo* dst;
  const AscendC::SliceInfo* src;
  uint32_t dimensions;
};

void copy_slices(const Local& dst, const Global& src, uint32_t element, const Slices& slices, Site site);
void copy_slices(const Global& dst, const Local& src, uint32_t element, const Slices& slices, Site site);
void init_output(const Global& dst, uint32_t count, const void* value, uint32_t element, Site site);

}  // namespace ascendc_sim

namespace AscendC {

#define ASC_COPY_SLICES(Dst, Src)                                                                \
  template <typename T>                                                                          \
  ASC_API void DataCopy(const Dst<T>& dst, const Src<T>& src, const SliceInfo dstSliceInfo[],    \
                        const SliceInfo srcSliceInfo[], uint32_t dimValue = 1, ASC_SITE) {       \
    static_assert(sizeof(T) <= 4, "ascendc:unsupported.wide-slices");                            \
    ascendc_sim::copy_slices(dst, src, sizeof(T), {dstSliceInfo, srcSliceInfo, dimValue}, site); \
  }
ASC_COPY_SLICES(LocalTensor, GlobalTensor)
ASC_COPY_SLICES(GlobalTensor, LocalTensor)
#undef ASC_COPY_SLICES

template <typename T>
ASC_API void InitOutput(const GlobalTensor<T>& gmWorkspaceAddr, uint32_t size, T value = 0, ASC_SITE) {
  ASC_ACCEPTS(InitOutput, T);
  ascendc_sim::init_output(gmWorkspaceAddr, size, &value, sizeof(T), site);
}

}  // namespace AscendC
