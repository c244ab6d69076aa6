// Estimates a launch's time from its events.
#pragma once

#include <memory>

#include "machine/observers.h"

namespace ascendc_sim {

class TimeEstimator : public LaunchListener, public Clock {};

std::unique_ptr<TimeEstimator> make_cost_model();

}  // namespace ascendc_sim
