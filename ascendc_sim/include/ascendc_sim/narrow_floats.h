// The 8-bit and 4-bit floats of Ascend 950. They are for storage: instructions convert them, and C++ does not.
#pragma once

#include <cstdint>

#include "ascendc_sim/chip.h"

// X(enumerator, C++ type). A byte of the last two holds two numbers, the first in the low bits.
// clang-format off
#define ASC_NARROW_FLOATS(X) \
  X(HiFloat8, hifloat8_t) X(Float8E4M3, fp8_e4m3fn_t) X(Float8E5M2, fp8_e5m2_t) X(Float8E8M0, fp8_e8m0_t) \
  X(Float4E2M1, fp4x2_e2m1_t) X(Float4E1M2, fp4x2_e1m2_t)
// clang-format on

namespace ascendc_sim {

// To the front end, a struct could not be read from global memory or written there.
#ifdef ASC_FRONT_END
#define ASC_DECLARATION(name, type) enum class type : uint8_t {};
#else
#define ASC_DECLARATION(name, type) \
  struct type {                     \
    uint8_t bits;                   \
  };
#endif
ASC_NARROW_FLOATS(ASC_DECLARATION)
#undef ASC_DECLARATION

}  // namespace ascendc_sim

#if ASC_ARCHITECTURE == 3510
#define ASC_EXPORT(name, type) using ascendc_sim::type;
ASC_NARROW_FLOATS(ASC_EXPORT)
namespace AscendC {
ASC_NARROW_FLOATS(ASC_EXPORT)
}  // namespace AscendC
#undef ASC_EXPORT
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;
#endif
