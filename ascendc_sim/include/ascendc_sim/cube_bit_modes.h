// The parameters of LoadData, SetFmatrix and Mmad on Ascend 950, packed into the words that the instructions take.
#pragma once

#include "ascendc_sim/cube_load_950.h"

namespace AscendC {

#define ASC_PACKED(Name, Type, word, first, bits)                                                            \
  ASC_API Type Get##Name() const { return static_cast<Type>(words_[word] >> first & ~0ULL >> (64 - bits)); } \
  ASC_API void Set##Name(Type value) {                                                                       \
    words_[word] ^= (words_[word] ^ static_cast<uint64_t>(value) << first) & ~0ULL >> (64 - bits) << first;  \
  }

class MmadBitModeParams {
 public:
  MmadBitModeParams() = default;
  ASC_API MmadBitModeParams(const MmadParams& params) {
    SetM(params.m), SetK(params.k), SetN(params.n), SetUnitFlag(params.unitFlag), SetDisableGemv(params.disableGemv);
    SetCmatrixSource(params.cmatrixSource), SetCmatrixInitVal(params.cmatrixInitVal);
  }
  ASC_PACKED(Config0, uint64_t, 0, 0, 64)
  ASC_PACKED(M, uint16_t, 0, 0, 12)
  ASC_PACKED(K, uint16_t, 0, 12, 12)
  ASC_PACKED(N, uint16_t, 0, 24, 12)
  ASC_PACKED(UnitFlag, uint8_t, 0, 55, 2)
  ASC_PACKED(DisableGemv, bool, 0, 61, 1)
  ASC_PACKED(CmatrixSource, bool, 0, 62, 1)
  ASC_PACKED(CmatrixInitVal, bool, 0, 63, 1)

  ASC_API MmadParams unpacked() const {
    MmadParams params(GetM(), GetN(), GetK(), GetUnitFlag(), GetCmatrixSource(), GetCmatrixInitVal());
    params.disableGemv = GetDisableGemv();
    return params;
  }

 private:
  uint64_t words_[1] = {1ULL << 63};
};

class Load2DBitModeParam {
 public:
  Load2DBitModeParam() = default;
  ASC_API Load2DBitModeParam(const LoadData2DParamsV2& params) {
    SetMStartPosition(params.mStartPosition), SetKStartPosition(params.kStartPosition), SetMStep(params.mStep);
    SetKStep(params.kStep), SetSrcStride(params.srcStride), SetDstStride(params.dstStride);
    SetIfTranspose(params.ifTranspose);
  }
  ASC_PACKED(Config0, uint64_t, 0, 0, 64)
  ASC_PACKED(Config1, uint64_t, 1, 0, 64)
  ASC_PACKED(MStartPosition, uint32_t, 0, 0, 16)
  ASC_PACKED(KStartPosition, uint32_t, 0, 16, 16)
  ASC_PACKED(MStep, uint16_t, 0, 32, 8)
  ASC_PACKED(KStep, uint16_t, 0, 40, 8)
  ASC_PACKED(SrcStride, int16_t, 1, 0, 16)
  ASC_PACKED(DstStride, uint16_t, 1, 16, 16)
  ASC_PACKED(IfTranspose, bool, 2, 0, 1)

 private:
  uint64_t words_[3] = {};
};

class Load3DBitModeParam {
 public:
  Load3DBitModeParam() = default;
  template <typename T>
  ASC_API Load3DBitModeParam(const LoadData3DParamsV2<T>& params) {
    SetKExtension(params.kExtension), SetMExtension(params.mExtension), SetKStartPt(params.kStartPt);
    SetMStartPt(params.mStartPt), SetStrideW(params.strideW), SetStrideH(params.strideH), SetFilterW(params.filterW);
    SetFilterH(params.filterH), SetDilationFilterW(params.dilationFilterW), SetDilationFilterH(params.dilationFilterH);
    SetFilterSizeW(params.filterSizeW), SetFilterSizeH(params.filterSizeH), SetTranspose(params.enTranspose);
    SetFMatrixCtrl(params.fMatrixCtrl), SetChannelSize(params.channelSize);
  }
  ASC_PACKED(Config0, uint64_t, 0, 0, 64)
  ASC_PACKED(Config1, uint64_t, 1, 0, 64)
  ASC_PACKED(KExtension, uint16_t, 0, 0, 16)
  ASC_PACKED(MExtension, uint16_t, 0, 16, 16)
  ASC_PACKED(KStartPt, uint16_t, 0, 32, 16)
  ASC_PACKED(MStartPt, uint16_t, 0, 48, 16)
  ASC_PACKED(StrideW, uint8_t, 1, 0, 6)
  ASC_PACKED(StrideH, uint8_t, 1, 6, 6)
  ASC_PACKED(FilterW, uint8_t, 1, 12, 8)
  ASC_PACKED(FilterH, uint8_t, 1, 20, 8)
  ASC_PACKED(DilationFilterW, uint8_t, 1, 28, 8)
  ASC_PACKED(DilationFilterH, uint8_t, 1, 36, 8)
  ASC_PACKED(FilterSizeW, bool, 1, 44, 1)
  ASC_PACKED(FilterSizeH, bool, 1, 45, 1)
  ASC_PACKED(Transpose, bool, 1, 46, 1)
  ASC_PACKED(FMatrixCtrl, bool, 1, 47, 1)
  ASC_PACKED(ChannelSize, uint16_t, 1, 48, 16)

 private:
  uint64_t words_[2] = {};
};

class SetFMatrixBitModeParams {
 public:
  SetFMatrixBitModeParams() = default;
  template <typename T>
  ASC_API SetFMatrixBitModeParams(const LoadData3DParamsV2<T>& params) {
    SetL1H(params.l1H), SetL1W(params.l1W), SetPadList(params.padList);
  }
  ASC_PACKED(Config0, uint64_t, 0, 0, 64)
  ASC_PACKED(L1H, uint16_t, 0, 0, 16)
  ASC_PACKED(L1W, uint16_t, 0, 16, 16)
  ASC_API void SetPadList(const uint8_t padList[4]) {
    words_[0] &= UINT32_MAX;
    for (int side = 0; side < 4; ++side) words_[0] |= uint64_t{padList[side]} << (32 + 8 * side);
  }

 private:
  uint64_t words_[1] = {};
};
#undef ASC_PACKED

ASC_API void SetFmatrix(const SetFMatrixBitModeParams& params, const FmatrixMode& mode, ASC_SITE) {
  uint8_t padList[4];
  for (int side = 0; side < 4; ++side) padList[side] = params.GetConfig0() >> (32 + 8 * side);
  SetFmatrix(params.GetL1H(), params.GetL1W(), padList, mode, site);
}

template <TPosition, TPosition, typename T>
ASC_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load2DBitModeParam& params,
                      ASC_SITE) {
  LoadData(
      dst, src,
      LoadData2DParamsV2(params.GetMStartPosition(), params.GetKStartPosition(), params.GetMStep(), params.GetKStep(),
                         params.GetSrcStride(), params.GetDstStride(), params.GetIfTranspose(), 0),
      site);
}

template <TPosition, TPosition, typename T>
ASC_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Load3DBitModeParam& params,
                      ASC_SITE) {
  ASC_ACCEPTS_FOR(LoadData, image, T);
  ascendc_sim::load_image(dst, src, ascendc_sim::kDType<T>,
                          ascendc_sim::ImageWindow{{},
                                                   0,
                                                   0,
                                                   params.GetChannelSize(),
                                                   params.GetKExtension(),
                                                   params.GetMExtension(),
                                                   params.GetKStartPt(),
                                                   params.GetMStartPt(),
                                                   params.GetStrideW(),
                                                   params.GetStrideH(),
                                                   params.GetFilterW(),
                                                   params.GetFilterH(),
                                                   params.GetDilationFilterW(),
                                                   params.GetDilationFilterH(),
                                                   params.GetTranspose(),
                                                   false,
                                                   params.GetFilterSizeW(),
                                                   params.GetFilterSizeH(),
                                                   params.GetFMatrixCtrl()},
                          site);
}

}  // namespace AscendC
