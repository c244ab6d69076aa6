// The values of the 8-bit and 4-bit floats. A 4-bit code is in the low bits.
#pragma once

#include <array>

#include "ascendc_sim/cast.h"

namespace ascendc_sim {

// By code.
const std::array<float, 256>& values_of(DType narrow);

inline float decode(DType narrow, uint8_t code) { return values_of(narrow)[code]; }

// Past the largest number is infinity, or NaN in a format without one; with `saturates`, or in 4 bits, that number.
// CAST_NONE rounds as CAST_RINT.
uint8_t encode(DType narrow, float value, AscendC::RoundMode mode, bool saturates);

// CAST_HYBRID, which only the 950's headers name.
constexpr auto kHybrid = static_cast<AscendC::RoundMode>(7);

// To hifloat8. Far from 1, the source's own lowest bits decide which way it rounds.
uint8_t encode_hybrid(float value, bool is_from_half, bool saturates);

}  // namespace ascendc_sim
