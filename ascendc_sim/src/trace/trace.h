// Listeners that record what the views draw.
#pragma once

#include <memory>

#include "machine/events.h"

namespace ascendc_sim {

// Which core and tile read and wrote each part of each allocation.
std::unique_ptr<LaunchListener> make_footprints();

// The kinds of call that ran, and how the cores shared the output.
std::unique_ptr<LaunchListener> make_activity();

// The on-chip buffers of the first cube core and the first vector core.
std::unique_ptr<LaunchListener> make_buffer_map();

// One core's calls, with what each wrote, when the settings ask for them.
std::unique_ptr<LaunchListener> make_steps();

}  // namespace ascendc_sim
