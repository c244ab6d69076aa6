#include "machine/calls.h"

#include "machine/finding.h"
#include "machine/launch.h"

namespace ascendc_sim {

void require_call(const Core& core, const char* call, Site site) {
  if (core.is_in_matmul) return;
  const Chip& chip = core.chip;
  const bool is_lacking = chip.absent_calls.count(call) != 0;
  if (!is_lacking && chip.unlisted_calls.count(call) == 0) return;
  // It builds and does nothing, which is all that one core needs of it.
  const bool is_moot = core.launch->blocks == 1 && std::string_view(call).substr(0, 7) == "SyncAll";
  const bool is_absent = is_lacking && !is_moot;
  Finding(is_absent ? "unsupported.absent-call" : "unsupported.unlisted-call", site)
      .with("call", call)
      .with("chip", chip.name);
  if (is_absent) stop_core(Stop::Exception);
}

void refuse_on_950(const char* code, const char* call, Site site) {
  const Core& core = core_at(site);
  if (!core.chip.has_950_cube() || !core.has_cube()) return;
  Finding(code, site).with("call", call).with("chip", core.chip.name);
  stop_core(Stop::Exception);
}

}  // namespace ascendc_sim
