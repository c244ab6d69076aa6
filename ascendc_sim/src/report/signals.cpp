// Turns a fatal signal, or the parent's notice that time is up, into a finding with the line that was running.
#include <execinfo.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "machine/launch.h"
#include "report/report.h"

namespace ascendc_sim {
namespace {

Site interrupted_at(const ucontext_t& context) {
#if defined(__x86_64__)
  const uintptr_t pc = context.uc_mcontext.gregs[REG_RIP];
#else
  const uintptr_t pc = context.uc_mcontext.pc;
#endif
  return {reinterpret_cast<const char*>(pc + 1), 0};
}

const char* code_for(int signal, const void* address) {
  if (signal == SIGXCPU) return "timeout.running";
  if (signal == SIGFPE) return "crash.division";
  if (signal == SIGABRT) return "crash.abort";
  if (signal != SIGSEGV && signal != SIGBUS) return "crash.illegal";
  return running_core != nullptr && overflowed_stack(*running_core, address) ? "crash.stack" : "crash.segfault";
}

// Not async-signal-safe, by choice: the process is ending, and the alarm ends it if this blocks on a lock.
void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  alarm(1);
  Finding(code_for(signal, info->si_addr), interrupted_at(*static_cast<ucontext_t*>(context)));
  abandon_run();
}

__attribute__((constructor)) void install_handlers() {
  if (std::getenv("ASCENDC_SIM_REPORT_FD") == nullptr) return;
  void* frame;
  backtrace(&frame, 1);  // loads the unwinder now, not inside a handler
  static char handler_stack[1 << 17];
  const stack_t stack{handler_stack, 0, sizeof handler_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXCPU}) {
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace
}  // namespace ascendc_sim
