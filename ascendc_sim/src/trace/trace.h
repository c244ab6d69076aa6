// Listeners that record what the views draw, beside the footprints and the activity.
#pragma once

#include <memory>

#include "machine/events.h"

namespace ascendc_sim {

// The on-chip buffers of the first cube core and the first vector core.
std::unique_ptr<LaunchListener> make_buffer_map();

// One core's calls, with what each wrote, when the settings ask for them.
std::unique_ptr<LaunchListener> make_steps();

}  // namespace ascendc_sim
