// A stack for this thread's signal handlers, so that one can run after a core has overflowed its own.
#pragma once

#include <csignal>
#include <memory>

namespace ascendc_sim {

class SignalStack {
 public:
  SignalStack() {
    stack_t stack = {};
    stack.ss_sp = memory_.get();
    stack.ss_size = kBytes;
    sigaltstack(&stack, &before_);
  }
  ~SignalStack() { sigaltstack(&before_, nullptr); }

 private:
  static constexpr size_t kBytes = 1 << 17;

  std::unique_ptr<char[]> memory_{new char[kBytes]};
  stack_t before_ = {};
};

}  // namespace ascendc_sim
