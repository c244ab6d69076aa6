// The start and the end of a simulated program.
#include <cstdio>

#include "machine/device_memory.h"
#include "machine/finding.h"
#include "machine/machine.h"

namespace ascendc_sim {
namespace {

// Lines reach the notebook in order with those of standard error, and survive a kill.
__attribute__((constructor)) void buffer_by_line() { std::setvbuf(stdout, nullptr, _IOLBF, 0); }

__attribute__((destructor)) void report_leaks() {
  for (const auto& [address, allocation] : device_memory().allocations()) {
    if (!allocation.freed)
      Finding("leak.device-memory", allocation.made_at).with("tensor", allocation).with("bytes", allocation.bytes);
  }
  the_machine().reporter.send_repeat_counts();
}

}  // namespace
}  // namespace ascendc_sim
