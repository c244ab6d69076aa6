#include "machine/fibre_context.h"

#include <cstdlib>

#include "base/sanitizer.h"

namespace ascendc_sim {

void FibreContext::prepare(Range stack, void (*entry)()) {
  getcontext(&context_);
  context_.uc_stack.ss_sp = reinterpret_cast<void*>(stack.begin);
  context_.uc_stack.ss_size = stack.size();
  context_.uc_stack.ss_flags = 0;
  context_.uc_link = nullptr;
  // A core that ended in a deadlock left its frames marked.
  allow_access(context_.uc_stack.ss_sp, stack.size());
  makecontext(&context_, entry, 0);
}

#ifdef __SANITIZE_ADDRESS__

// This is also how the bounds of a thread's own stack become known.
void FibreContext::entered_from(FibreContext& caller) {
  stack_t& stack = caller.context_.uc_stack;
  __sanitizer_finish_switch_fiber(nullptr, const_cast<const void**>(&stack.ss_sp), &stack.ss_size);
}

// Not swapcontext: the sanitizer intercepts it, logs a warning, and forgets the bounds of the stack's variables.
void FibreContext::switch_to(FibreContext& other) {
  volatile bool is_back = false;
  getcontext(&context_);
  if (is_back) return entered_from(other);
  is_back = true;
  __sanitizer_start_switch_fiber(nullptr, other.context_.uc_stack.ss_sp, other.context_.uc_stack.ss_size);
  setcontext(&other.context_);
}

#else

void FibreContext::entered_from(FibreContext&) {}
void FibreContext::switch_to(FibreContext& other) { swapcontext(&context_, &other.context_); }

#endif

void FibreContext::enter_for_good() {
#ifdef __SANITIZE_ADDRESS__
  __sanitizer_start_switch_fiber(nullptr, context_.uc_stack.ss_sp, context_.uc_stack.ss_size);
#endif
  setcontext(&context_);
  std::abort();
}

}  // namespace ascendc_sim
