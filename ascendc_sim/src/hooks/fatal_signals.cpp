// Turns a fatal signal, or the parent's notice that time is up, into a finding with the line that was running.
#include <execinfo.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "base/signal_stack.h"
#include "machine/attempt.h"
#include "machine/finding.h"
#include "machine/machine.h"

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
  if (signal == SIGXCPU) {
    if (running_part == nullptr && awaited_attempt != nullptr && awaited_attempt->pass_on(signal)) return;
  } else if (running_part != nullptr && running_core != nullptr && signal != SIGABRT) {
    // One thread will come to the same fault, or to an earlier one.
    running_part->attempt->give_up();
    running_part->machine.scheduler.abandon_core();
  }
  running_part = nullptr;
  std::signal(signal, SIG_DFL);
  alarm(1);
  Finding(code_for(signal, info->si_addr), interrupted_at(*static_cast<ucontext_t*>(context)));
  abandon_run();
}

// A kernel's own code holds no lock, so it can be left at any point.
void on_summons(int, siginfo_t*, void* context) {
  if (running_part == nullptr || running_core == nullptr || !running_part->attempt->is_given_up()) return;
  const auto at = reinterpret_cast<int64_t>(interrupted_at(*static_cast<ucontext_t*>(context)).file);
  if (running_part->attempt->is_in_kernel(at)) running_part->machine.scheduler.abandon_core();
}

__attribute__((constructor)) void install_handlers() {
  if (std::getenv("ASCENDC_SIM_REPORT_FD") == nullptr) return;
  void* frame;
  backtrace(&frame, 1);  // loads the unwinder now, not inside a handler
  new SignalStack;       // for as long as the process lives
  struct sigaction action = {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGXCPU}) {
    sigaction(signal, &action, nullptr);
  }
  action.sa_sigaction = on_summons;
  sigaction(Attempt::kSummons, &action, nullptr);
}

}  // namespace
}  // namespace ascendc_sim
