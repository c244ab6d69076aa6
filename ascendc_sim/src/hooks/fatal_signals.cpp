// Turns a fatal signal, or the parent's notice that time is up, into a finding with the line that was running.
#include <execinfo.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "machine/finding.h"
#include "machine/launch.h"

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
  return running_core != nullptr && running_core->overflows_stack(address) ? "crash.stack" : "crash.segfault";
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
  stack_t stack = {};
  stack.ss_size = 1 << 17;
  stack.ss_sp = mmap(nullptr, stack.ss_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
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
