// Transposes within the Unified Buffer.
#pragma once

#include "ascendc_sim/mask.h"

namespace AscendC {

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16;

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
};

struct TransposeParamsExt {
  TransposeParamsExt() = default;
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRepeat, uint16_t srcRepeat)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstRepeat),
        srcRepStride(srcRepeat) {}

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
};

}  // namespace AscendC

namespace ascendc_sim {

void transpose_square(const Local& dst, const Local& src, Site site);
void transpose(const Local& dst, const Local& src, const Local& scratch, uint32_t element,
               const AscendC::TransposeParamsExt& params, Site site);

// The 16 destination blocks and the 16 source blocks: as tensors, as addresses, or as tensors of addresses.
void transpose_blocks(const Local* dst, const Local* src, uint32_t element, const AscendC::TransDataTo5HDParams& params,
                      Site site);
void transpose_blocks(const uint64_t* dst, const uint64_t* src, uint32_t element,
                      const AscendC::TransDataTo5HDParams& params, Site site);
void transpose_blocks(const Local& dst, const Local& src, uint32_t element, const AscendC::TransDataTo5HDParams& params,
                      Site site);

}  // namespace ascendc_sim

namespace AscendC {

template <typename T>
ASC_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, ASC_SITE) {
  ASC_ACCEPTS(Transpose, T);
  ascendc_sim::transpose_square(dst, src, site);
}

template <typename T>
ASC_API void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                       const LocalTensor<uint8_t>& sharedTmpBuffer, const TransposeParamsExt& params, ASC_SITE) {
  ASC_ACCEPTS_FOR(Transpose, typed, T);
  ascendc_sim::transpose(dst, src, sharedTmpBuffer, sizeof(T), params, site);
}

template <typename T>
ASC_API void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                            const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                            const TransDataTo5HDParams& params, ASC_SITE) {
  ASC_ACCEPTS(TransDataTo5HD, T);
  ascendc_sim::Local dst[NCHW_CONV_ADDR_LIST_SIZE], src[NCHW_CONV_ADDR_LIST_SIZE];
  for (int i = 0; i < NCHW_CONV_ADDR_LIST_SIZE; ++i) dst[i] = dstList[i], src[i] = srcList[i];
  ascendc_sim::transpose_blocks(dst, src, sizeof(T), params, site);
}

template <typename T>
ASC_API void TransDataTo5HD(uint64_t dstList[], uint64_t srcList[], const TransDataTo5HDParams& params, ASC_SITE) {
  ASC_ACCEPTS(TransDataTo5HD, T);
  ascendc_sim::transpose_blocks(dstList, srcList, sizeof(T), params, site);
}

template <typename T>
ASC_API void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                            const TransDataTo5HDParams& params, ASC_SITE) {
  ASC_ACCEPTS(TransDataTo5HD, T);
  ascendc_sim::transpose_blocks(dst, src, sizeof(T), params, site);
}
}  // namespace AscendC
