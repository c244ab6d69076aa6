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

// Only the front end knows the two sides and the address spaces. To the compiler that builds, all is host code.
#ifdef ASC_FRONT_END
#define ASC_MARK(text) __attribute__((annotate(text)))
#define ASC_SPACE(number) __attribute__((address_space(number)))
#else
#define ASC_MARK(text)
#define ASC_SPACE(number)
#endif

// The hidden last parameter of every API call.
#define ASC_SITE ::ascendc_sim::Site site = {__builtin_FILE(), __builtin_LINE()}

// For what belongs to the running core. This model needs no call to find the variable.
#define ASC_PER_THREAD __thread __attribute__((tls_model("initial-exec")))

// Cells compile at -O0. Wrappers stay out of the pointer instrumentation meant for the learner's code.
#define ASC_API \
  ASC_MARK("__host__") ASC_MARK("__aicore__") __attribute__((no_sanitize("address", "kernel-address"))) inline
