// Refuses what the chosen release of CANN lacks. With ASC_CANN 0, whatever any release accepts is accepted.
#pragma once

#include "ascendc_sim/chip_macros.h"

#ifndef ASC_CANN
#define ASC_CANN 0
#endif

#define ASC_HAS_CANN(release) (ASC_CANN == 0 || ASC_CANN >= (release))

namespace ascendc_sim {

// An assertion on this waits until the template around it is used. `Dependent` is any parameter of that template.
template <bool condition, typename Dependent>
inline constexpr bool kOnceUsed = condition;

// A `Dependent` for a template whose parameters are all values.
template <auto>
struct Constant {};

}  // namespace ascendc_sim

// For the body of a template. Its last argument is the older spelling, which every release has.
#define ASC_SINCE_9_0(T, name, ...) ASC_SINCE(900, T, "renamed since=9.0;name=" #name ";instead=" #__VA_ARGS__)
#define ASC_SINCE_9_1(T, name, ...) ASC_SINCE(901, T, "renamed since=9.1;name=" #name ";instead=" #__VA_ARGS__)
// Older releases have nothing like it.
#define ASC_NEW_IN_9_0(T, name) ASC_SINCE(900, T, "newer-release since=9.0;name=" #name)
#define ASC_NEW_IN_9_1(T, name) ASC_SINCE(901, T, "newer-release since=9.1;name=" #name)
#define ASC_EVERY_RELEASE static_assert(true)

#define ASC_SINCE(release, T, finding) \
  static_assert(::ascendc_sim::kOnceUsed<ASC_HAS_CANN(release), T>, "ascendc:unsupported." finding)
