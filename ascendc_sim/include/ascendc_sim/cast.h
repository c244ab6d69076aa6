// Conversions between dtypes: of tensors, with a scale, and of scalars.
#pragma once

#include "ascendc_sim/mask.h"

namespace AscendC {

enum class RoundMode { CAST_NONE = 0, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };

enum class SaturationMode : uint8_t { FLOAT, CAST };

constexpr int32_t VDEQ_TENSOR_SIZE = 16;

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
  ascendc_sim::cast("Cast", dst, ascendc_sim::kDType<T>, src, ascendc_sim::kDType<U>, mode, {true, count}, site);
}

template <typename T, typename U, bool isSetMask = true>
ASC_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, const ascendc_sim::Mask& mask,
                  int32_t repeatTime, const UnaryRepeatParams& params, ASC_SITE) {
  static_assert(ascendc_sim::kCastExists<U, T>, "ascendc:unsupported.cast-pair");
  ascendc_sim::cast("Cast", dst, ascendc_sim::kDType<T>, src, ascendc_sim::kDType<U>, mode,
                    ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site);
}

template <SaturationMode mode>
ASC_API void SetSaturationFlag(bool enableSat, ASC_SITE) {
  ascendc_sim::saturation_flag(mode, site) = enableSat;
}

template <SaturationMode mode>
ASC_API bool GetSaturationFlag(ASC_SITE) {
  return ascendc_sim::saturation_flag(mode, site);
}

struct AscendCUtils {
  ASC_API static void SetOverflow(uint64_t keepsInfinity, ASC_SITE) {
    SetSaturationFlag<SaturationMode::FLOAT>(keepsInfinity == 0, site);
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
#define ASC_CAST_DEQUANT(name)                                                                           \
  template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                         \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count, ASC_SITE) {    \
    ASC_DEQUANTISE(name, {true, count})                                                                  \
  }                                                                                                      \
  template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>  \
  ASC_API void name(const LocalTensor<T>& dst, const LocalTensor<U>& src, const ascendc_sim::Mask& mask, \
                    int32_t repeatTime, const UnaryRepeatParams& params, ASC_SITE) {                     \
    ASC_DEQUANTISE(name, ascendc_sim::lanes(isSetMask, mask, repeatTime, params))                        \
  }
ASC_CAST_DEQUANT(CastDequant)
ASC_CAST_DEQUANT(CastDeq)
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
                        const ascendc_sim::Mask& mask, int32_t repeatTime, const BinaryRepeatParams& params, ASC_SITE) {
  ASC_ACCEPTS_PAIR(AddDeqRelu, T(U));
  ascendc_sim::add_dequantise(dst, src0, src1, ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site);
}

template <bool isSetMask>
ASC_API void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                        const LocalTensor<int32_t>& src1, const ascendc_sim::Mask& mask, int32_t repeatTime,
                        const BinaryRepeatParams& params, ASC_SITE) {
  ascendc_sim::add_dequantise(dst, src0, src1, ascendc_sim::lanes(isSetMask, mask, repeatTime, params), site);
}

// Scalars. ScalarCast, ToFloat and ToBfloat16 are the names before CANN 9.

template <typename T, typename U, RoundMode roundMode>
ASC_API U Cast(T valueIn) {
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
ASC_API U ScalarCast(T valueIn) {
  return Cast<T, U, roundMode>(valueIn);
}

constexpr float Cast(const bfloat16_t& value) { return ascendc_sim::widen_bfloat16(value.bits); }
constexpr bfloat16_t Cast(const float& value) { return value; }

}  // namespace AscendC
