// The place in the learner's source that made a call.
#pragma once

#include <cstdint>

namespace ascendc_sim {

// With line 0, `file` holds a return address instead: calls through a C ABI can pass no line.
struct Site {
  const char* file;
  uint32_t line;
};

}  // namespace ascendc_sim

// The hidden last parameter of every API call.
#define ASC_SITE ::ascendc_sim::Site site = {__builtin_FILE(), __builtin_LINE()}

// For what belongs to the running core. This model needs no call to find the variable.
#define ASC_PER_THREAD __thread __attribute__((tls_model("initial-exec")))

// Cells compile at -O0. Wrappers stay out of the pointer instrumentation meant for the learner's code.
#define ASC_API __attribute__((no_sanitize("address", "kernel-address"))) inline
