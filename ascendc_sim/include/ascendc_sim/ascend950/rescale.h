// The one instruction behind Quantize, AntiQuantize and Dequantize.
#pragma once

#include "ascendc_sim/ascend950/operations.h"
#include "ascendc_sim/cast.h"
#include "ascendc_sim/library/functions.h"

namespace ascendc_sim::ascend950 {

// In the order of the calls' own enums.
enum class ScaleFor : uint8_t { Tensor, Channel, Token, Group };

struct Scaling {
  ScaleFor policy;
  int32_t group_axis;
  uint32_t rows;
  uint32_t columns;
  uint32_t group_size;
  bool shifts_first;
  AscendC::RoundMode mode;
};

void rescale(library::Tensor dst, library::Tensor src, library::Source scale, library::Source offset,
             const Scaling& scaling, const library::Context& context);

template <typename T>
ASC_API library::Source factor(const T& given) {
  if constexpr (kIsTensor<T>) {
    return given;
  } else if constexpr (std::is_integral_v<T>) {
    return library::value_of(static_cast<float>(given));
  } else {
    return library::value_of(given);
  }
}

}  // namespace ascendc_sim::ascend950
