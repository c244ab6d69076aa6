// The ways into L1, L0A and L0B that Ascend 950 adds, and the way from L1 to the Unified Buffer.
#pragma once

#include "ascendc_sim/cube_forms.h"

namespace AscendC {

// 8-bit floats in L0A or L0B that have scales.
enum class mx_fp8_e4m3_t : uint8_t {};
enum class mx_fp8_e5m2_t : uint8_t {};

struct Dn2NzParams {
  Dn2NzParams() = default;
  ASC_API Dn2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t srcMatrixStride, uint64_t srcPitch,
                      uint16_t dstColumnStride, uint16_t dstRowStride, uint32_t dstMatrixStride)
      : dnNum(matrices),
        nValue(rows),
        dValue(columns),
        srcDnMatrixStride(srcMatrixStride),
        srcDValue(srcPitch),
        dstNzC0Stride(dstColumnStride),
        dstNzNStride(dstRowStride),
        dstNzMatrixStride(dstMatrixStride) {}

  uint16_t dnNum = 0, nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcDnMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};

struct LoadData2DMxParams {
  LoadData2DMxParams() = default;
  ASC_API LoadData2DMxParams(uint16_t xStart, uint16_t yStart, uint8_t bands, uint8_t fractals, uint16_t srcPitch,
                             uint16_t dstPitch)
      : xStartPosition(xStart),
        yStartPosition(yStart),
        xStep(bands),
        yStep(fractals),
        srcStride(srcPitch),
        dstStride(dstPitch) {}

  uint16_t xStartPosition = 0, yStartPosition = 0;
  uint8_t xStep = 0, yStep = 0;
  uint16_t srcStride = 0, dstStride = 0;
};

struct LoadData2dTransposeParamsV2 {
  LoadData2dTransposeParamsV2() = default;
  ASC_API LoadData2dTransposeParamsV2(uint16_t first, uint8_t repeats, uint16_t stride, uint16_t gap,
                                      uint16_t dstFractalGap, uint16_t srcFractalGap, uint8_t descending = 0)
      : startIndex(first),
        repeatTimes(repeats),
        srcStride(stride),
        dstGap(gap),
        dstFracGap(dstFractalGap),
        srcFracGap(srcFractalGap),
        addrMode(descending) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0;
  uint8_t addrMode = 0;
};

using LoadDataRepeatParamWithStride = LoadDataRepeatParam;

}  // namespace AscendC

namespace ascendc_sim {

template <>
inline constexpr DType kDType<AscendC::mx_fp8_e4m3_t> = DType::Float8E4M3;
template <>
inline constexpr DType kDType<AscendC::mx_fp8_e5m2_t> = DType::Float8E5M2;

template <typename Params>
ASC_API MatrixCopy matrix_copy(const Params& params, int64_t matrices, int64_t src_matrix_stride, int64_t element,
                               bool has_small_c0) {
  return {matrices,
          params.nValue,
          params.dValue,
          src_matrix_stride * element,
          static_cast<int64_t>(params.srcDValue) * element,
          params.dstNzC0Stride,
          params.dstNzNStride,
          params.dstNzMatrixStride * element,
          std::is_same_v<Params, AscendC::Dn2NzParams>,
          has_small_c0};
}

}  // namespace ascendc_sim

namespace AscendC {

template <typename T, bool enableSmallC0 = false>
ASC_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params, ASC_SITE) {
  ascendc_sim::copy_matrices(
      dst, src, sizeof(T),
      ascendc_sim::matrix_copy(params, params.ndNum, params.srcNdMatrixStride, sizeof(T), enableSmallC0), site);
}

template <typename T, bool enableSmallC0 = false>
ASC_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Dn2NzParams& params, ASC_SITE) {
  ascendc_sim::copy_matrices(
      dst, src, sizeof(T),
      ascendc_sim::matrix_copy(params, params.dnNum, params.srcDnMatrixStride, sizeof(T), enableSmallC0), site);
}

template <typename T>
ASC_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params, ASC_SITE) {
  ascendc_sim::copy_matrices(dst, src, sizeof(T),
                             ascendc_sim::matrix_copy(params, params.ndNum, params.srcNdMatrixStride, sizeof(T), false),
                             site);
}

// The device goes by way of global memory. That is one copy here, if its second leg reads the rows of the first.
template <typename T>
ASC_API void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                         const Nd2NzParams& nd2nzParams, ASC_SITE) {
  ascendc_sim::MatrixCopy shape = ascendc_sim::matrix_copy(nd2nzParams, nd2nzParams.ndNum, 0, sizeof(T), false);
  const int64_t bytes = params.blockLen;
  if (shape.rows > params.blockCount || shape.columns * int64_t{sizeof(T)} > bytes ||
      (shape.rows > 1 && shape.src_pitch != bytes + static_cast<int64_t>(params.dstStride))) {
    ascendc_sim::refuse_form("DataCopyPad", site);
  }
  shape.src_pitch = ((bytes + ONE_BLK_SIZE - 1) / ONE_BLK_SIZE + params.srcStride) * ONE_BLK_SIZE;
  ascendc_sim::copy_matrices(dst, src, sizeof(T), shape, site);
}

template <typename T, typename U, std::enable_if_t<std::is_same_v<T(U), float(bfloat16_t)>, long> = 0>
ASC_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params, ASC_SITE) {
  ascendc_sim::copy_widening_bias(dst, src, params, site);
}

template <typename T, uint8_t subBlockId = 0>
ASC_API void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
                            ASC_SITE) {
  const int64_t bytes = params.blockLen * ONE_BLK_SIZE;
  ascendc_sim::copy_rows_to_ub(
      dst, src, sizeof(T),
      {params.blockCount, bytes, bytes + params.dstGap * ONE_BLK_SIZE, bytes + params.srcGap * ONE_BLK_SIZE},
      subBlockId, site);
}

template <typename T, uint8_t subBlockId = 0>
ASC_API void DataCopyL1ToUB(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count, ASC_SITE) {
  const int64_t bytes = count * sizeof(T) / ascendc_sim::kPerUnit<T> / ONE_BLK_SIZE * ONE_BLK_SIZE;
  ascendc_sim::copy_rows_to_ub(dst, src, sizeof(T), {1, bytes, 0, 0}, subBlockId, site);
}

#define ASC_LOAD_FRACTALS(Src)                                                                                      \
  template <typename T>                                                                                             \
  ASC_API void LoadData(const LocalTensor<T>& dst, const Src<T>& src, const LoadData2DParamsV2& params, ASC_SITE) { \
    ASC_REFUSE_INT4_ON_950(T);                                                                                      \
    ASC_ACCEPTS_FOR(LoadData, fractals, T);                                                                         \
    ascendc_sim::load_fractals(dst, src, ascendc_sim::kDType<T>, params, site);                                     \
  }
ASC_LOAD_FRACTALS(LocalTensor)
ASC_LOAD_FRACTALS(GlobalTensor)
#undef ASC_LOAD_FRACTALS

template <typename T, typename U = T>
ASC_API void LoadData(const LocalTensor<U>& dst, const LocalTensor<T>& src, const LocalTensor<fp8_e8m0_t>& srcMx,
                      const LoadData2DParamsV2& params, const LoadData2DMxParams& mxParams, ASC_SITE) {
  ASC_ACCEPTS_FOR(LoadData, scaled, T);
  static_assert(ascendc_sim::kDType<T> == ascendc_sim::kDType<U>, "ascendc:unsupported.mx-types");
  ascendc_sim::load_fractals(dst, src, ascendc_sim::kDType<T>, params, site);
  ascendc_sim::load_scales(dst, srcMx,
                           {mxParams.xStartPosition, mxParams.yStartPosition, mxParams.xStep, mxParams.yStep,
                            mxParams.srcStride, mxParams.dstStride},
                           site);
}

template <typename T>
ASC_API void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                   const LoadData2dTransposeParamsV2& params, ASC_SITE) {
  ASC_ACCEPTS(LoadDataWithTranspose, T);
  ascendc_sim::load_squares(dst, src, ascendc_sim::kDType<T>,
                            ascendc_sim::SquareLoad{params.startIndex, params.repeatTimes,
                                                    params.addrMode != 0 ? -params.srcStride : params.srcStride,
                                                    params.dstGap + 1, params.srcFracGap + 1, params.dstFracGap + 1},
                            site);
}

ASC_API void SetLoadDataRepeatWithStride(const LoadDataRepeatParamWithStride& repeatParams, ASC_SITE) {
  SetLoadDataRepeat(repeatParams, site);
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename = T>
ASC_API void LoadDataWithStride(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                const LoadData3DParamsV2<T>& params, ASC_SITE) {
  ASC_ACCEPTS_FOR(LoadData, image, T);
  if (config.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT, site);
  if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue, site);
  ascendc_sim::load_image_with_stride(dst, src, ascendc_sim::kDType<T>, params, site);
}

}  // namespace AscendC
