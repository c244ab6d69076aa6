#include "checks/cross_core/signals.h"

#include "machine/finding.h"
#include "machine/launch.h"

namespace ascendc_sim {

void SignalCheck::launch_ended(const Launch& launch) {
  // A core that was stopped explains what it did not receive.
  if (launch.device_error != 0) return;
  for (const Channel& channel : launch.channels) {
    if (channel.unclaimed == 0) continue;
    const char* code = channel.may_stay_set ? "flag-misuse.one-receiver" : "flag-misuse.cross-core-left-set";
    Finding(code, channel.opened_at.site).with("call", channel.opened_at.call);
  }
}

}  // namespace ascendc_sim
