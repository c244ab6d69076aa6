// Instructions that fill, spread and gather elements within the Unified Buffer.
#pragma once

#include "ascendc_sim/mask.h"

namespace AscendC {

struct BrcbRepeatParams {
  BrcbRepeatParams() = default;
  ASC_API BrcbRepeatParams(uint16_t dstBlock, uint16_t dstRepeat) : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}

  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;

  // Reserved.
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE, src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE, src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false, strideSizeMode = false;
};

struct GatherRepeatParams {
  GatherRepeatParams() = default;
  ASC_API GatherRepeatParams(uint8_t dstBlock, uint8_t dstRepeat) : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}

  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t dstRepStride = DEFAULT_REPEAT_STRIDE;

  // Reserved.
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE, src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE, src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false, strideSizeMode = false;
};

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

struct GatherMaskParams {
  GatherMaskParams() = default;
  ASC_API GatherMaskParams(uint8_t src0Block, uint16_t repeats, uint16_t src0Repeat, uint8_t src1Repeat)
      : src0BlockStride(src0Block), repeatTimes(repeats), src0RepeatStride(src0Repeat), src1RepeatStride(src1Repeat) {}

  uint8_t src0BlockStride = DEFAULT_BLK_STRIDE;
  uint16_t repeatTimes = 0;
  uint16_t src0RepeatStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepeatStride = DEFAULT_REPEAT_STRIDE;
};

struct CopyRepeatParams {
  CopyRepeatParams() = default;
  ASC_API CopyRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat)
      : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}

  uint16_t dstStride = DEFAULT_DATA_COPY_STRIDE;
  uint16_t srcStride = DEFAULT_DATA_COPY_STRIDE;
  uint16_t dstRepeatSize = DEFAULT_REPEAT_STRIDE;
  uint16_t srcRepeatSize = DEFAULT_REPEAT_STRIDE;
};

}  // namespace AscendC

namespace ascendc_sim {

void broadcast_blocks(const Local& dst, const Local& src, uint32_t element, int32_t repeats, Stride stride, Site site);
void copy_lanes(const Local& dst, const Local& src, uint32_t element, const Lanes& lanes, Site site);
void create_indices(const Local& dst, DType dtype, const void* first, const Lanes& lanes, Site site);
void gather(const Local& dst, const Local& src, uint32_t element, const Local& offsets, uint32_t base,
            const Lanes& lanes, Site site);
void scatter(const Local& dst, const Local& src, uint32_t element, const Local& offsets, uint32_t base,
             const Lanes& lanes, Site site);
void gather_blocks(const Local& dst, const Local& src, uint32_t element, const Local& offsets, int32_t repeats,
                   Stride stride, Site site);
// Keeps the elements whose bit is set in `bits` or, without it, in the built-in pattern. Gives how many.
uint64_t gather_by_bits(const Local& dst, const Local& src, uint32_t element, const Local* bits, uint8_t pattern,
                        int64_t per_repeat, const AscendC::GatherMaskParams& params, Site site);

}  // namespace ascendc_sim

namespace AscendC {

template <typename T>
ASC_API void Brcb(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,
                  const BrcbRepeatParams& params, ASC_SITE) {
  ASC_ACCEPTS(Brcb, T);
  ascendc_sim::broadcast_blocks(dst, src, sizeof(T), repeatTime, {params.dstBlkStride, params.dstRepStride}, site);
}

template <typename T, bool isSetMask = true>
ASC_API void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const ascendc_sim::LanesOrConstBits& mask,
                  int32_t repeatTime, const CopyRepeatParams& params, ASC_SITE) {
  ASC_ACCEPTS(Copy, T);
  ASC_TAKES_MASK(Copy, T);
  ascendc_sim::copy_lanes(dst, src, sizeof(T),
                          {isSetMask,
                           repeatTime,
                           &mask,
                           {{params.dstStride, params.dstRepeatSize}, {params.srcStride, params.srcRepeatSize}}},
                          site);
}

#if ASC_ARCHITECTURE != 3510
template <typename T, bool isSetMask = true>
ASC_API void Copy(const LocalTensor<T>&, const LocalTensor<T>&, uint32_t) {
  static_assert(sizeof(T) == 0, "ascendc:unsupported.copy-count");
}
#endif

template <typename T>
ASC_API void CreateVecIndex(const LocalTensor<T>& dst, const T& firstValue, uint32_t count, ASC_SITE) {
  ASC_ACCEPTS(CreateVecIndex, T);
  ascendc_sim::create_indices(dst, ascendc_sim::kDType<T>, &firstValue, {true, count}, site);
}

template <typename T>
ASC_API void CreateVecIndex(LocalTensor<T>& dst, const T& firstValue, const ascendc_sim::LanesOrBits& mask,
                            int32_t repeatTime, uint16_t dstBlkStride, uint8_t dstRepStride, ASC_SITE) {
  ASC_ACCEPTS(CreateVecIndex, T);
  ASC_TAKES_MASK(CreateVecIndex, T);
  ascendc_sim::create_indices(dst, ascendc_sim::kDType<T>, &firstValue,
                              {true, repeatTime, &mask, {{dstBlkStride, dstRepStride}}}, site);
}

template <typename T>
ASC_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
                    uint32_t srcBaseAddr, uint32_t count, ASC_SITE) {
  ASC_ACCEPTS(Gather, T);
  ascendc_sim::gather(dst, src, sizeof(T), srcOffset, srcBaseAddr, {true, count}, site);
}

template <typename T>
ASC_API void Gather(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& srcOffset,
                    uint32_t srcBaseAddr, const ascendc_sim::LanesOrConstBits& mask, int32_t repeatTime,
                    uint16_t dstRepStride, ASC_SITE) {
  ASC_ACCEPTS(Gather, T);
  ascendc_sim::gather(dst, src, sizeof(T), srcOffset, srcBaseAddr, {true, repeatTime, &mask, {{1, dstRepStride}}},
                      site);
}

#ifdef ASC_DTYPES_OF_Scatter
#define ASC_SCATTERS(T) ASC_ACCEPTS(Scatter, T)
#else
#define ASC_SCATTERS(T) static_assert(sizeof(T) == 0, "ascendc:unsupported.name name=Scatter")
#endif

template <typename T>
ASC_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
                     uint32_t dstBaseAddr, uint32_t count, ASC_SITE) {
  ASC_SCATTERS(T);
  ascendc_sim::scatter(dst, src, sizeof(T), dstOffset, dstBaseAddr, {true, count}, site);
}

template <typename T>
ASC_API void Scatter(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& dstOffset,
                     uint32_t dstBaseAddr, const ascendc_sim::LanesOrConstBits& mask, int32_t repeatTime,
                     uint8_t srcRepStride, ASC_SITE) {
  ASC_SCATTERS(T);
  ascendc_sim::scatter(dst, src, sizeof(T), dstOffset, dstBaseAddr, {true, repeatTime, &mask, {{1, srcRepStride}}},
                       site);
}

template <typename T>
ASC_API void Gatherb(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint32_t>& offset,
                     int32_t repeatTime, const GatherRepeatParams& params, ASC_SITE) {
  ASC_ACCEPTS(Gatherb, T);
  ascendc_sim::gather_blocks(dst, src, sizeof(T), offset, repeatTime, {params.dstBlkStride, params.dstRepStride}, site);
}

template <typename T, typename U, GatherMaskMode = defaultGatherMaskMode>
ASC_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<U>& src1Pattern,
                        bool reduceMode, uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt, ASC_SITE) {
  ASC_ACCEPTS(GatherMask, T);
  static_assert(std::is_unsigned_v<U> && sizeof(U) == sizeof(T), "ascendc:unsupported.gather-pattern");
  rsvdCnt = ascendc_sim::gather_by_bits(dst, src0, sizeof(T), &src1Pattern, 0, reduceMode ? mask : 256 / sizeof(T),
                                        params, site);
}

template <typename T, GatherMaskMode = defaultGatherMaskMode>
ASC_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t src1Pattern, bool reduceMode,
                        uint32_t mask, const GatherMaskParams& params, uint64_t& rsvdCnt, ASC_SITE) {
  ASC_ACCEPTS(GatherMask, T);
  rsvdCnt = ascendc_sim::gather_by_bits(dst, src0, sizeof(T), nullptr, src1Pattern, reduceMode ? mask : 256 / sizeof(T),
                                        params, site);
}
}  // namespace AscendC
