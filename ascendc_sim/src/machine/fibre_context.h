// Switches between stacks. AddressSanitizer, where the library is built with it, is told of each switch.
#pragma once

#include <ucontext.h>

#include "base/range_set.h"

namespace ascendc_sim {

class FibreContext {
 public:
  // The next switch to this context calls `entry` on `stack`. `entry` begins with `entered_from` and never returns.
  void prepare(Range stack, void (*entry)());
  static void entered_from(FibreContext& caller);

  // Returns when `other` switches back.
  void switch_to(FibreContext& other);
  // The running stack is given up, and is not unwound.
  [[noreturn]] void enter_for_good();

 private:
  ucontext_t context_ = {};
};

}  // namespace ascendc_sim
