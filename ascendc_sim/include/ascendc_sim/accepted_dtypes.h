// Refuses a dtype as the chip does. The build words the message from this text and the compiler's note.
#pragma once

#include "ascendc_sim/chip.h"

// The chip's description has a list under `call`, or under `call_part` for one form or operand of the call.
#define ASC_ACCEPTS(call, T) ASC_ACCEPTS_ONLY(call, T, ASC_DTYPES_OF_##call)
#define ASC_ACCEPTS_FOR(call, part, T) ASC_ACCEPTS_ONLY(call, T, ASC_DTYPES_OF_##call##_##part)
// The message names the operand.
#define ASC_ACCEPTS_AS(call, operand, T) \
  ASC_REQUIRE("operand-dtype call=" #call ";operand=" #operand, T, ASC_DTYPES_OF_##call##_##operand)
// A destination and a source, written as dst(src).
#define ASC_ACCEPTS_PAIR(call, pair) ASC_REQUIRE("dtype-pair call=" #call, pair, ASC_PAIRS_OF_##call)
// With a list that is the same on every chip, such as one that names another operand's type.
#define ASC_ACCEPTS_ONLY(call, T, ...) ASC_REQUIRE("dtype call=" #call, T, __VA_ARGS__)

// The body of an overload that CANN has and the simulator lacks.
#define ASC_OVERLOAD_NOT_SIMULATED(call, T) static_assert(sizeof(T) == 0, "ascendc:not-simulated.overload call=" #call)

// Two steps, so that the list is expanded before it is quoted.
#define ASC_REQUIRE(what, T, ...) ASC_REQUIRE_LISTED(what, T, __VA_ARGS__)
#define ASC_REQUIRE_LISTED(what, T, ...) \
  static_assert(::ascendc_sim::kIsOneOf<T, __VA_ARGS__>, "ascendc:unsupported." what ";accepted=" #__VA_ARGS__)

// Ascend 950 takes 8-bit, 64-bit and complex elements only in the count form of most calls.
#if ASC_ARCHITECTURE == 3510
#define ASC_TAKES_MASK(call, T)                                                         \
  static_assert(sizeof(T) == 2 || ::ascendc_sim::kIsOneOf<T, int32_t, uint32_t, float>, \
                "ascendc:unsupported.count-only call=" #call)
#else
#define ASC_TAKES_MASK(call, T)
#endif
