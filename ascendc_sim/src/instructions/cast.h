// What Cast's pairs on Ascend 950 share with the others.
#pragma once

#include "ascendc_sim/cast.h"
#include "instructions/lanes.h"
#include "instructions/numbers.h"

namespace ascendc_sim {

constexpr uint32_t bit_of(AscendC::RoundMode mode) { return 1u << static_cast<int>(mode); }

// Reports a mode that has no bit in `allowed`.
void require_mode(const Instruction& instruction, DType from, DType to, AscendC::RoundMode mode, uint32_t allowed);

// Between 16 bits and 4. Two elements share a byte, so `loop` counts pairs.
void run_in_pairs(Instruction& instruction, const Local& dst, const Local& src, bool packs, const Lanes& lanes,
                  LaneLoop loop, const void* constant);

inline float round_to_whole(float value, AscendC::RoundMode mode) {
  using AscendC::RoundMode;
  switch (mode) {
    case RoundMode::CAST_FLOOR: return std::floor(value);
    case RoundMode::CAST_CEIL: return std::ceil(value);
    case RoundMode::CAST_ROUND: return std::round(value);
    case RoundMode::CAST_TRUNC: return std::trunc(value);
    default: return std::nearbyint(value);
  }
}

// Corrects the nearest value to the neighbour that the mode wants. long double holds every source exactly.
template <typename To>
To round_to_real(long double exact, To nearest, AscendC::RoundMode mode) {
  using Bits = std::conditional_t<sizeof(To) == 2, uint16_t, std::conditional_t<sizeof(To) == 4, uint32_t, uint64_t>>;
  const long double size = std::fabs(exact), nearest_size = std::fabs(widen(nearest));
  if (size == nearest_size || exact != exact) return nearest;
  const Bits inner = bit_cast<Bits>(nearest) - (nearest_size > size);
  const To toward_zero = bit_cast<To>(inner), away = bit_cast<To>(static_cast<Bits>(inner + 1));
  using AscendC::RoundMode;
  switch (mode) {
    case RoundMode::CAST_FLOOR: return exact < 0 ? away : toward_zero;
    case RoundMode::CAST_CEIL: return exact > 0 ? away : toward_zero;
    case RoundMode::CAST_TRUNC: return toward_zero;
    case RoundMode::CAST_ODD: return inner % 2 == 1 ? toward_zero : away;
    default: return size - std::fabs(widen(toward_zero)) == std::fabs(widen(away)) - size ? away : nearest;
  }
}

}  // namespace ascendc_sim
