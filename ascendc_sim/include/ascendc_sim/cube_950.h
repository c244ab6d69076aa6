// What the cube of Ascend 950 adds: products of 8-bit floats, and of 8-bit and 4-bit floats with MX scales.
#pragma once

#include "ascendc_sim/cube_bit_modes.h"
#include "ascendc_sim/cube_fixpipe_950.h"
#include "ascendc_sim/cube_load_950.h"

namespace ascendc_sim {

template <typename A, typename B, typename... Kinds>
inline constexpr bool kAreBoth = kIsOneOf<A, Kinds...> && kIsOneOf<B, Kinds...>;

// Types that always have scales make a plain Mmad an MmadMx.
template <typename C, typename A, typename B, bool is_mx>
constexpr Factors mmad_type() {
  ASC_REFUSE_INT4_ON_950(A);
  constexpr bool are_bytes = kAreBoth<A, B, fp8_e4m3fn_t, fp8_e5m2_t>;
  constexpr bool need_scales =
      kAreBoth<A, B, fp4x2_e2m1_t, fp4x2_e1m2_t> || kAreBoth<A, B, AscendC::mx_fp8_e4m3_t, AscendC::mx_fp8_e5m2_t>;
  constexpr bool are_plain = std::is_same_v<A, B> && kIsOneOf<A, ASC_DTYPES_OF_Mmad>;
  static_assert(!is_mx || are_bytes || need_scales, "ascendc:unsupported.mx-types");
  static_assert(std::is_same_v<A, int4b_t> || ((is_mx || are_bytes || need_scales || are_plain) &&
                                               std::is_same_v<C, typename AscendC::GetMmDstType<A>::Type>),
                "ascendc:unsupported.mmad-types-950");
  return {kDType<A>, kDType<B>, is_mx || need_scales};
}

}  // namespace ascendc_sim

namespace AscendC {

template <typename T, typename U, typename S>
ASC_API void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                    const MmadParams& params, ASC_SITE) {
  ascendc_sim::mmad(dst, fm, filter, nullptr, ascendc_sim::mmad_type<T, U, S, true>(), params, site);
}

template <typename T, typename U, typename S, typename V>
ASC_API void MmadMx(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                    const LocalTensor<V>& bias, const MmadParams& params, ASC_SITE) {
  static_assert(std::is_same_v<T, V>, "ascendc:unsupported.mmad-types-950");
  ascendc_sim::mmad(dst, fm, filter, &bias, ascendc_sim::mmad_type<T, U, S, true>(), params, site);
}

#define ASC_WITH_BIT_MODE(Call)                                                                        \
  template <typename T, typename U, typename S>                                                        \
  ASC_API void Call(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, \
                    const MmadBitModeParams& params, ASC_SITE) {                                       \
    Call(dst, fm, filter, params.unpacked(), site);                                                    \
  }                                                                                                    \
  template <typename T, typename U, typename S, typename V>                                            \
  ASC_API void Call(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, \
                    const LocalTensor<V>& bias, const MmadBitModeParams& params, ASC_SITE) {           \
    Call(dst, fm, filter, bias, params.unpacked(), site);                                              \
  }
ASC_WITH_BIT_MODE(Mmad)
ASC_WITH_BIT_MODE(MmadMx)
#undef ASC_WITH_BIT_MODE

}  // namespace AscendC
