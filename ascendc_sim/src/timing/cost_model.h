// Estimates a launch's time from its events.
#pragma once

#include <memory>

#include "machine/events.h"

namespace ascendc_sim {

std::unique_ptr<Listener> make_cost_model();

}  // namespace ascendc_sim
