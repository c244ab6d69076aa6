// A signal between cores must be received by all that it is meant for.
#pragma once

#include "machine/events.h"

namespace ascendc_sim {

class SignalCheck final : public LaunchListener {
  void launch_ended(const Launch& launch) override;
  void part_ended(const Launch& part) override { launch_ended(part); }
};

}  // namespace ascendc_sim
