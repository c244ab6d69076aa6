// Conversions between dtypes: of tensors, with a scale, and of scalars.
#pragma once

#include "ascendc_sim/mask.h"

namespace AscendC {

enum class RoundMode : uint8_t {
  CAST_NONE = 0,
  CAST_RINT,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_ROUND,
  CAST_TRUNC,
  CAST_ODD,
#if ASC_ARCHITECTURE == 3510
  CAST_HYBRID,
  UNKNOWN,
#endif
};

enum class SaturationMode : uint8_t { FLOAT, CAST };

constexpr uint8_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
  VdeqInfo() = default;
  VdeqInfo(const float scales[], const int16_t offsets[], const bool signModes[]);

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

}  // namespace AscendC

namespace ascendc_sim {

void cast(const char* call, const Local& dst, DType to, const Local& src, DType from, AscendC::RoundMode mode,
          const Lanes& lanes, Site site);
bool& saturation_flag(AscendC::SaturationMode mode, Site site);
void cast_scalar(void* result, DType to, float value, AscendC::RoundMode mode);
void add_dequantise(const Local& dst, const Local& src0, const Local& src1, const Lanes& lanes, Site site);
void requantise(const Local& dst, const Local& src, bool per_lane, bool second_half, const Lanes& lanes, Site site);
void set_requantisation_table(const Local& table, const AscendC::VdeqInfo& info, Site site);

// From U to T.
template <typename U, typename T>
inline constexpr bool kCastExists = kIsOneOf<T(U), ASC_PAIRS_OF_Cast>;

}  // namespace ascendc_sim

namespace AscendC {

template <typename T, typename U>
ASC_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count, ASC_SITE) {
  static_assert(ascendc_sim::kCastExists<U, T>, "ascendc:unsupported.cast-pair");
  ASC_UNIT::cast("Cast", dst, ascendc_sim::kDType<T>, src, ascendc_sim::kDType<U>, mode, {true, count}, site);
}

template <typename T, typename U, bool isSetMask = true>
ASC_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode,
                  const ascendc_sim::LanesOrConstBits& mask, int32_t repeatTime, const UnaryRepeatParams& params,
                  ASC_SITE) {
  static_assert(ascendc_sim::kCastExists<U, T>, "ascendc:unsupported.cast-pair");
  ASC_UNIT::cast("Cast", dst, ascendc_sim::kDType<T>, src, ascendc_sim::kDType<U>, mode,
                 ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site);
}

template <SaturationMode mode>
ASC_API void SetSaturationFlag(bool enableSat, ASC_SITE) {
  ASC_NEW_IN_9_1(ascendc_sim::Constant<mode>, SetSaturationFlag);
  ascendc_sim::saturation_flag(mode, site) = enableSat;
}

template <SaturationMode mode>
ASC_API bool GetSaturationFlag(ASC_SITE) {
  ASC_NEW_IN_9_1(ascendc_sim::Constant<mode>, GetSaturationFlag);
  return ascendc_sim::saturation_flag(mode, site);
}

struct AscendCUtils {
  ASC_API static constexpr int32_t GetBitSize(int32_t bytes) { return bytes * ONE_BYTE_BIT_SIZE; }
  ASC_API static constexpr int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
  ASC_API static constexpr int32_t GetC0Count(int32_t dtypeSize) { return DEFAULT_C0_SIZE / dtypeSize; }
  template <typename T, bool isSetMask = true>
  ASC_API static void SetMask(uint64_t maskHigh, uint64_t maskLow, ASC_SITE) {
    if (isSetMask) ascendc_sim::set_mask_bits(maskHigh, maskLow, site);
  }
  template <typename T, bool isSetMask = true>
  ASC_API static void SetMask(int32_t length, ASC_SITE) {
    if (isSetMask) ascendc_sim::set_mask_length(length, site);
  }
  template <typename T>
  ASC_API static void SetMaskCount(ASC_SITE) {
    AscendC::SetMaskCount(site);
  }
  template <typename T>
  ASC_API static void SetMaskNorm(ASC_SITE) {
    AscendC::SetMaskNorm(site);
  }
  ASC_API static void ResetMask(ASC_SITE) { AscendC::ResetMask(site); }
  ASC_API static void SetOverflow(uint64_t keepsInfinity, ASC_SITE) {
    ascendc_sim::saturation_flag(SaturationMode::FLOAT, site) = keepsInfinity == 0;
  }
};

void SetDeqScale(half scale, ASC_SITE);
void SetDeqScale(float scale, int16_t offset, bool signMode, ASC_SITE);

template <typename T>
ASC_API void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& vdeqInfo, ASC_SITE) {
  ascendc_sim::set_requantisation_table(vdeq, vdeqInfo, site);
}

#define ASC_DEQUANTISE(name, ...)                                                                                 \
  ASC_ACCEPTS_PAIR(name, T(U));                                                                                   \
  if constexpr (sizeof(T) == 1) {                                                                                 \
    ascendc_sim::requantise(dst, src, isVecDeq, halfBlock, __VA_ARGS__, site);                                    \
  } else {                                                                                                        \
    ascendc_sim::cast(#name, dst, ascendc_sim::DType::Half, src, ascendc_sim::DType::Int32, RoundMode::CAST_RINT, \
                      __VA_ARGS__, site);                                                                         \
  }
#define ASC_CAST_DEQUANT(name, releases)                                                                               \
  template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                                       \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count, ASC_SITE) {                  \
    releases;                                                                                                          \
    ASC_DEQUANTISE(name, {true, count})                                                                                \
  }                                                                                                                    \
  template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>                \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src,                                              \
                    const ascendc_sim::IntLanesOrConstBits& mask, int32_t repeatTime, const UnaryRepeatParams& params, \
                    ASC_SITE) {                                                                                        \
    releases;                                                                                                          \
    ASC_DEQUANTISE(name, ascendc_sim::lanes(isSetMask, mask, repeatTime, params))                                      \
  }
ASC_CAST_DEQUANT(CastDequant, ASC_SINCE_9_0(T, CastDequant, CastDeq))
ASC_CAST_DEQUANT(CastDeq, ASC_EVERY_RELEASE)
#undef ASC_CAST_DEQUANT
#undef ASC_DEQUANTISE

template <typename T, typename U>
ASC_API void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                        int32_t count, ASC_SITE) {
  ASC_ACCEPTS_PAIR(AddDeqRelu, T(U));
  ascendc_sim::add_dequantise(dst, src0, src1, {true, count}, site);
}

template <typename T, typename U, bool isSetMask = true>
ASC_API void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                        const ascendc_sim::LanesOrBits& mask, int32_t repeatTime, const BinaryRepeatParams& params,
                        ASC_SITE) {
  ASC_ACCEPTS_PAIR(AddDeqRelu, T(U));
  ascendc_sim::add_dequantise(dst, src0, src1, ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site);
}

template <bool isSetMask>
ASC_API void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                        const LocalTensor<int32_t>& src1, const ascendc_sim::LanesOrBits& mask, int32_t repeatTime,
                        const BinaryRepeatParams& params, ASC_SITE) {
  ascendc_sim::add_dequantise(dst, src0, src1, ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site);
}

// Scalars. ScalarCast, ToFloat and ToBfloat16 are the names before CANN 9.

template <typename T, typename U, RoundMode roundMode>
ASC_API U ScalarCast(T valueIn) {
  static_assert(std::is_same_v<T, float> &&
                    (std::is_same_v<U, half> ? roundMode == RoundMode::CAST_ODD
                                             : std::is_same_v<U, int32_t> && roundMode >= RoundMode::CAST_RINT &&
                                                   roundMode <= RoundMode::CAST_ROUND),
                "ascendc:unsupported.scalar-cast");
  U result;
  ascendc_sim::cast_scalar(&result, ascendc_sim::kDType<U>, valueIn, roundMode);
  return result;
}

template <typename T, typename U, RoundMode roundMode>
ASC_API U Cast(T valueIn) {
  ASC_SINCE_9_0(T, Cast(scalar), ScalarCast);
  return ScalarCast<T, U, roundMode>(valueIn);
}

template <typename Used = void>
ASC_API float Cast(const bfloat16_t& value) {
  ASC_SINCE_9_0(Used, Cast(bfloat16_t), ToFloat);
  return ascendc_sim::widen(value);
}

template <typename Used = void>
ASC_API bfloat16_t Cast(const float& value) {
  ASC_SINCE_9_0(Used, Cast(float), ToBfloat16);
  return value;
}

}  // namespace AscendC
