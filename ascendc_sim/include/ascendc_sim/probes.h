// What the build wraps around parts of device code, to see what C++ does silently.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascendc_sim/site.h"

namespace ascendc_sim {

// Lives for a loop that waits for another core by reading global memory.
struct WaitingLoop {
  WaitingLoop();
  ~WaitingLoop();
};

void note_cut(int64_t value, int bits, const char* field, Site site);
void note_wrap(uint32_t a, uint32_t b, Site site);

// A value on its way into a field of an instruction's parameters.
template <typename Value>
struct Fitting {
  template <typename Field, std::enable_if_t<std::is_arithmetic_v<Field> || std::is_same_v<Field, Value>, int> = 0>
  ASC_API constexpr operator Field() const {
    if constexpr (std::is_same_v<Field, uint8_t> || std::is_same_v<Field, uint16_t>) {
      if (value > 0 && static_cast<uint64_t>(value) >> 8 * sizeof(Field) != 0)
        note_cut(value, 8 * sizeof(Field), field, site);
    }
    return static_cast<Field>(value);
  }

  Value value;
  const char* field;
  Site site;
};

template <typename Value>
ASC_API constexpr auto fitting(Value value, [[maybe_unused]] const char* field, [[maybe_unused]] ASC_SITE) {
  if constexpr (std::is_integral_v<Value>) {
    return Fitting<Value>{value, field, site};
  } else {
    return value;
  }
}

// The left side of a product in 32 unsigned bits, which wraps without a sound.
struct Factor {
  template <typename Other>
  ASC_API constexpr auto operator*(const Other& other) const {
    if constexpr (std::is_same_v<decltype(value * other), uint32_t>) {
      if (other > 0 && uint64_t{value} * other >> 32 != 0) note_wrap(value, other, site);
    }
    return value * other;
  }

  uint32_t value;
  Site site;
};

template <typename Value>
ASC_API constexpr auto factor(Value value, [[maybe_unused]] ASC_SITE) {
  if constexpr (std::is_same_v<Value, uint32_t>) {
    return Factor{value, site};
  } else {
    return value;
  }
}

}  // namespace ascendc_sim
