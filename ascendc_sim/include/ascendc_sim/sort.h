// Sorting, largest first. A sorted list is 8-byte records: the score, then at byte 4 its index.
#pragma once

#include "ascendc_sim/mask.h"

namespace AscendC {

constexpr uint8_t MRG_SORT_ELEMENT_LEN = 4;

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  ASC_API MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second, const LocalTensor<T>& third,
                         const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

struct MrgSort4Info {
  MrgSort4Info() = default;
  ASC_API MrgSort4Info(const uint16_t lengths[], bool suspend, uint16_t valid, uint16_t repeats)
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspend),
        validBit(valid),
        repeatTimes(repeats) {}

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint16_t repeatTimes = 1;
};

}  // namespace AscendC

namespace ascendc_sim {

// Sorts each 32 scores on their own or, given scratch space, all of them together.
void sort_records(const char* call, const Local& dst, DType dtype, const Local& scores, const Local& indices,
                  const Local* scratch, int32_t repeats, Site site);
void merge_records(const Local& dst, DType dtype, const Local (&lists)[4], const AscendC::MrgSort4Info& params,
                   Site site);
void extract_records(const Local& scores, const Local& indices, uint32_t element, const Local& records, int32_t repeats,
                     Site site);

}  // namespace ascendc_sim

namespace AscendC {

template <typename T>
ASC_API void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<uint32_t>& src1,
                    int32_t repeatTime, ASC_SITE) {
  ASC_ACCEPTS(Sort32, T);
  ascendc_sim::sort_records("Sort32", dst, ascendc_sim::kDType<T>, src0, src1, nullptr, repeatTime, site);
}

template <typename T>
ASC_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params, ASC_SITE) {
  ASC_ACCEPTS(MrgSort, T);
  ascendc_sim::merge_records(dst, ascendc_sim::kDType<T>, {src.src1, src.src2, src.src3, src.src4}, params, site);
}

void GetMrgSortResult(uint16_t& first, uint16_t& second, uint16_t& third, uint16_t& fourth, ASC_SITE);

template <typename T, bool isExhaustedSuspension = false>
ASC_API void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& sortList, const uint16_t elementCountList[],
                     uint32_t sortedNum[], uint16_t validBit, int32_t repeatTime, ASC_SITE) {
  MrgSort(dst, sortList, MrgSort4Info(elementCountList, isExhaustedSuspension, validBit, repeatTime), site);
  if constexpr (isExhaustedSuspension) {
    uint16_t taken[MRG_SORT_ELEMENT_LEN];
    GetMrgSortResult(taken[0], taken[1], taken[2], taken[3], site);
    for (int i = 0; i < MRG_SORT_ELEMENT_LEN; ++i) sortedNum[i] = taken[i];
  }
}

// Atlas A2 sorts plain scores, so there is nothing to interleave: `concat` becomes a view of `src`.
template <typename T>
ASC_API void Concat(LocalTensor<T>& concat, const LocalTensor<T>& src, const LocalTensor<T>& /*tmp*/,
                    int32_t /*repeatTime*/) {
  ASC_ACCEPTS(Concat, T);
  concat = src;
}

template <typename T, bool isFullSort>
ASC_API void Sort(const LocalTensor<T>& dst, const LocalTensor<T>& concat, const LocalTensor<uint32_t>& index,
                  LocalTensor<T>& tmp, int32_t repeatTime, ASC_SITE) {
  ASC_ACCEPTS(Sort, T);
  ascendc_sim::sort_records("Sort", dst, ascendc_sim::kDType<T>, concat, index, isFullSort ? &tmp : nullptr, repeatTime,
                            site);
}

template <typename T>
ASC_API void Extract(const LocalTensor<T>& dstValue, const LocalTensor<uint32_t>& dstIndex,
                     const LocalTensor<T>& sorted, int32_t repeatTime, ASC_SITE) {
  ASC_ACCEPTS(Extract, T);
  ascendc_sim::extract_records(dstValue, dstIndex, sizeof(T), sorted, repeatTime, site);
}

template <typename T>
ASC_API uint32_t GetSortLen(uint32_t elemCount) {
  return elemCount * 8 / sizeof(T);
}

template <typename T>
ASC_API uint32_t GetSortOffset(uint32_t elemOffset) {
  return GetSortLen<T>(elemOffset);
}

}  // namespace AscendC
