// A signal between cores must be received by all that it is meant for.
#include "checks/cross_core/checks.h"
#include "machine/finding.h"
#include "machine/launch.h"

namespace ascendc_sim {
namespace {

class SignalCheck : public LaunchListener {
  void launch_ended(const Launch& launch) override {
    // A core that was stopped explains what it did not receive.
    if (launch.device_error != 0) return;
    for (const Channel& channel : launch.channels) {
      if (channel.unclaimed == 0) continue;
      Finding("flag-misuse.cross-core-left-set", channel.opened_at.site).with("call", channel.opened_at.call);
    }
  }
};

}  // namespace

std::unique_ptr<LaunchListener> make_signal_check() { return std::make_unique<SignalCheck>(); }

}  // namespace ascendc_sim
