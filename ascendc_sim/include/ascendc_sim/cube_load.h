// The way into the cube: ND to NZ copies into L1, and LoadData from L1 into L0A and L0B.
#pragma once

#include "ascendc_sim/copy.h"

#define ASC_REFUSE_INT4_ON_950(T) \
  static_assert(ASC_ARCHITECTURE != 3510 || !std::is_same_v<T, AscendC::int4b_t>, "ascendc:unsupported.cube-int4")

namespace AscendC {

constexpr uint8_t PAD_SIZE = 4;

#if ASC_ARCHITECTURE == 3510
struct Nd2NzParams {
  Nd2NzParams() = default;
  ASC_API Nd2NzParams(uint16_t matrices, uint16_t rows, uint32_t columns, uint64_t srcMatrixStride, uint64_t srcPitch,
                      uint16_t dstColumnStride, uint16_t dstRowStride, uint32_t dstMatrixStride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(srcMatrixStride),
        srcDValue(srcPitch),
        dstNzC0Stride(dstColumnStride),
        dstNzNStride(dstRowStride),
        dstNzMatrixStride(dstMatrixStride) {}

  uint16_t ndNum = 0, nValue = 0;
  uint32_t dValue = 0;
  uint64_t srcNdMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0;
  uint32_t dstNzMatrixStride = 0;
};
#else
struct Nd2NzParams {
  Nd2NzParams() = default;
  ASC_API Nd2NzParams(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrixStride, uint16_t srcPitch,
                      uint16_t dstColumnStride, uint16_t dstRowStride, uint16_t dstMatrixStride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(srcMatrixStride),
        srcDValue(srcPitch),
        dstNzC0Stride(dstColumnStride),
        dstNzNStride(dstRowStride),
        dstNzMatrixStride(dstMatrixStride) {}

  uint16_t ndNum = 0, nValue = 0, dValue = 0, srcNdMatrixStride = 0, srcDValue = 0;
  uint16_t dstNzC0Stride = 0, dstNzNStride = 0, dstNzMatrixStride = 0;
};
#endif

struct Nz2NdParamsFull {
  Nz2NdParamsFull() = default;
  ASC_API Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrixStride,
                          uint16_t srcColumnStride, uint16_t dstPitch, uint16_t dstMatrixStride)
      : ndNum(matrices),
        nValue(rows),
        dValue(columns),
        srcNdMatrixStride(srcMatrixStride),
        srcNStride(srcColumnStride),
        dstDStride(dstPitch),
        dstNdMatrixStride(dstMatrixStride) {}

  uint16_t ndNum = 1, nValue = 0, dValue = 0, srcNdMatrixStride = 1, srcNStride = 0;
  uint16_t dstDStride = 0, dstNdMatrixStride = 1;
};

struct LoadData2DParams {
  LoadData2DParams() = default;
  ASC_API LoadData2DParams(uint16_t first, uint8_t repeats, uint16_t stride, uint8_t id, uint16_t gap, bool transpose,
                           uint8_t descending)
      : startIndex(first),
        repeatTimes(repeats),
        srcStride(stride),
        sid(id),
        dstGap(gap),
        ifTranspose(transpose),
        addrMode(descending) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0;
  uint8_t sid = 0;
  uint16_t dstGap = 0;
  bool ifTranspose = false;
  uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

// For Ascend 950. Programs that serve several chips name it in code that Atlas A2 never instantiates.
struct LoadData2DParamsV2 {
  LoadData2DParamsV2() = default;
  ASC_API LoadData2DParamsV2(uint32_t mStart, uint32_t kStart, uint16_t rows, uint16_t columns, int32_t srcPitch,
                             uint16_t dstPitch, bool transpose, uint8_t id)
      : mStartPosition(mStart),
        kStartPosition(kStart),
        mStep(rows),
        kStep(columns),
        srcStride(srcPitch),
        dstStride(dstPitch),
        ifTranspose(transpose),
        sid(id) {}

  uint32_t mStartPosition = 0, kStartPosition = 0;
  uint16_t mStep = 0, kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};

struct LoadData2dTransposeParams {
  LoadData2dTransposeParams() = default;
  ASC_API LoadData2dTransposeParams(uint16_t first, uint8_t repeats, uint16_t stride, uint16_t gap, uint16_t fractalGap,
                                    uint8_t descending = 0)
      : startIndex(first),
        repeatTimes(repeats),
        srcStride(stride),
        dstGap(gap),
        dstFracGap(fractalGap),
        addrMode(descending) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0;
  uint8_t addrMode = 0;
};

template <typename T>
struct InitConstValueParams {
  InitConstValueParams() = default;
  ASC_API InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value) {}
  ASC_API InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value) {}

  uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
  T initValue{};
};

struct LoadDataRepeatParam {
  LoadDataRepeatParam() = default;
  ASC_API LoadDataRepeatParam(uint16_t stride, uint8_t repeats, uint8_t mode, uint16_t dstPitch = 0)
      : repeatStride(stride), repeatTime(repeats), repeatMode(mode), dstStride(dstPitch) {}

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1;
  uint8_t repeatMode = 0;
  uint16_t dstStride = 0;  // only Ascend 950 reads it
};

struct IsResetLoad3dConfig {
  constexpr IsResetLoad3dConfig(bool setsMatrix, bool setsPadding)
      : isSetFMatrix(setsMatrix), isSetPadding(setsPadding) {}

  bool isSetFMatrix = true;
  bool isSetPadding = true;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct LoadData3DParamsV2Pro {
  LoadData3DParamsV2Pro() = default;
  ASC_API LoadData3DParamsV2Pro(uint16_t channels, bool transpose, bool smallK, bool wideWindow, bool tallWindow,
                                bool rightMatrix, uint64_t extent, uint64_t filter)
      : channelSize(channels),
        enTranspose(transpose),
        enSmallK(smallK),
        filterSizeW(wideWindow),
        filterSizeH(tallWindow),
        fMatrixCtrl(rightMatrix),
        extConfig(extent),
        filterConfig(filter) {}

  uint16_t channelSize = 0;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
  uint64_t extConfig = 0;
  uint64_t filterConfig = 0x10101010101;
};

}  // namespace AscendC

namespace ascendc_sim {

// The untyped part of LoadData3DParamsV2.
struct ImageWindow {
  uint8_t padList[4] = {};
  uint16_t l1H = 0, l1W = 0, channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

void copy_to_nz(const Local& dst, const Global& src, uint32_t element, const AscendC::Nd2NzParams& params, Site site);
void copy_from_nz(const Global& dst, const Local& src, uint32_t element, const AscendC::Nz2NdParamsFull& params,
                  Site site);
void copy_widening_bias(const Local& dst, const Local& src, const AscendC::DataCopyParams& blocks, Site site);
void load_2d(const Local& dst, const Local& src, DType dtype, const AscendC::LoadData2DParams& params, Site site);
void load_2d(const Local& dst, const Global& src, DType dtype, const AscendC::LoadData2DParams& params, Site site);
void load_squares(const Local& dst, const Local& src, DType dtype, const AscendC::LoadData2dTransposeParams& params,
                  Site site);
void load_sparse(const Local& dst, const Local& src, const Local& index, const AscendC::LoadData2DParams& params,
                 Site site);
void load_image(const Local& dst, const Local& src, DType dtype, const ImageWindow& window, Site site);
void load_image(const Local& dst, const Local& src, DType dtype, const AscendC::LoadData3DParamsV2Pro& params,
                Site site);
void set_image_padding(const void* value, uint32_t bytes, Site site);
void fill_cube_memory(const Local& dst, uint32_t repeats, uint32_t blocks, uint32_t gap, const void* value,
                      uint32_t element, Site site);

}  // namespace ascendc_sim

namespace AscendC {

template <typename T>
struct LoadData3DParamsV2 : ascendc_sim::ImageWindow {
  LoadData3DParamsV2() = default;
  ASC_API LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels,
                             uint16_t kLength, uint16_t mLength, uint16_t kStart, uint16_t mStart, uint8_t stepW,
                             uint8_t stepH, uint8_t windowW, uint8_t windowH, uint8_t dilationW, uint8_t dilationH,
                             bool transpose, bool smallK, T value)
      : LoadData3DParamsV2(pads, height, width, channels, kLength, mLength, kStart, mStart, stepW, stepH, windowW,
                           windowH, dilationW, dilationH, transpose, smallK, value, false, false, false) {}
  ASC_API LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels,
                             uint16_t kLength, uint16_t mLength, uint16_t kStart, uint16_t mStart, uint8_t stepW,
                             uint8_t stepH, uint8_t windowW, uint8_t windowH, uint8_t dilationW, uint8_t dilationH,
                             bool transpose, bool smallK, T value, bool wideWindow, bool tallWindow, bool rightMatrix)
      // clang-format off
      : ImageWindow{{pads[0], pads[1], pads[2], pads[3]}, height, width, channels, kLength, mLength, kStart, mStart,
                    stepW, stepH, windowW, windowH, dilationW, dilationH, transpose, smallK, wideWindow, tallWindow,
                    rightMatrix},
        padValue(value) {}
  // clang-format on

  T padValue{};
};

void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[4], const FmatrixMode& mode, ASC_SITE);
void SetLoadDataBoundary(uint32_t boundaryValue, ASC_SITE);
void SetLoadDataRepeat(const LoadDataRepeatParam& repeatParams, ASC_SITE);

template <typename T>
ASC_API void SetLoadDataPaddingValue(T padValue, ASC_SITE) {
  ascendc_sim::set_image_padding(&padValue, sizeof(T), site);
}

#if ASC_ARCHITECTURE != 3510
template <typename T>
ASC_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params, ASC_SITE) {
  ascendc_sim::copy_to_nz(dst, src, sizeof(T), params, site);
}

template <typename T>
ASC_API void DataCopy(const LocalTensor<T>&, const LocalTensor<T>&, const Nd2NzParams&) {
  static_assert(sizeof(T) == 0, "ascendc:not-simulated.ub-to-nz");
}

template <typename T, typename Params>
ASC_API void DataCopyPad(const LocalTensor<T>&, const LocalTensor<T>&, const Params&, const Nd2NzParams&) {
  static_assert(sizeof(T) == 0, "ascendc:not-simulated.padded-to-l1");
}

template <typename Dst, typename Src, typename Params,
          std::enable_if_t<std::is_same_v<Params, LoadData2DParamsV2>, int> = 0>
ASC_API void LoadData(const Dst&, const Src&, const Params&) {
  static_assert(sizeof(Dst) == 0, "ascendc:unsupported.load-2d-v2");
}
#endif

template <typename T>
ASC_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params, ASC_SITE) {
  ASC_ACCEPTS_FOR(DataCopy, nz, T);
  ascendc_sim::copy_from_nz(dst, src, sizeof(T), params, site);
}

template <typename T, typename U, std::enable_if_t<std::is_same_v<T(U), float(half)>, int> = 0>
ASC_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params, ASC_SITE) {
  ascendc_sim::copy_widening_bias(dst, src, params, site);
}

template <typename T>
ASC_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& params, ASC_SITE) {
  ASC_REFUSE_INT4_ON_950(T);
  ASC_ACCEPTS_FOR(LoadData, matrix, T);
  ascendc_sim::load_2d(dst, src, ascendc_sim::kDType<T>, params, site);
}

template <typename T>
ASC_API void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& params, ASC_SITE) {
  ASC_ACCEPTS_FOR(LoadData, global_matrix, T);
  ascendc_sim::load_2d(dst, src, ascendc_sim::kDType<T>, params, site);
}

template <typename T, const IsResetLoad3dConfig& config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename = T>
ASC_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<T>& params,
                      ASC_SITE) {
  ASC_ACCEPTS_FOR(LoadData, image, T);
  if (config.isSetFMatrix) SetFmatrix(params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT, site);
  if (config.isSetPadding) SetLoadDataPaddingValue(params.padValue, site);
  ascendc_sim::load_image(dst, src, ascendc_sim::kDType<T>, params, site);
}

template <typename T>
ASC_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2Pro& params,
                      ASC_SITE) {
  ASC_ACCEPTS_FOR(LoadData, image, T);
  ascendc_sim::load_image(dst, src, ascendc_sim::kDType<T>, params, site);
}

template <typename T>
ASC_API void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                   const LoadData2dTransposeParams& params, ASC_SITE) {
  ASC_ACCEPTS(LoadDataWithTranspose, T);
  ascendc_sim::load_squares(dst, src, ascendc_sim::kDType<T>, params, site);
}

template <typename T = int8_t, typename U = uint8_t>
ASC_API void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& idx,
                                const LoadData2DParams& params, ASC_SITE) {
  ASC_ACCEPTS(LoadDataWithSparse, T);
  ASC_ACCEPTS_FOR(LoadDataWithSparse, index, U);
  ascendc_sim::load_sparse(dst, src, idx, params, site);
}

template <typename T, typename = T>
ASC_API void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<T>& params, ASC_SITE) {
  ASC_ACCEPTS(Fill, T);
  ascendc_sim::fill_cube_memory(dst, params.repeatTimes, params.blockNum, params.dstGap, &params.initValue, sizeof(T),
                                site);
}

template <typename T, typename = T>
ASC_API void Fill(const LocalTensor<T>& dst, const InitConstValueParams<T>& params, ASC_SITE) {
  ASC_SINCE_9_0(T, Fill(LocalTensor), InitConstValue);
  InitConstValue(dst, params, site);
}

}  // namespace AscendC
