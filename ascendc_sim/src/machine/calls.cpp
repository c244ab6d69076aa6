#include "machine/calls.h"

#include "machine/finding.h"
#include "machine/launch.h"

namespace ascendc_sim {

void require_call(const Core& core, const char* call, Site site) {
  if (core.is_in_matmul) return;
  const Chip& chip = core.chip;
  const bool is_absent = chip.absent_calls.count(call) != 0;
  if (!is_absent && chip.unlisted_calls.count(call) == 0) return;
  Finding(is_absent ? "unsupported.absent-call" : "unsupported.unlisted-call", site)
      .with("call", call)
      .with("chip", chip.name);
  if (is_absent) stop_core(Stop::Exception);
}

}  // namespace ascendc_sim
