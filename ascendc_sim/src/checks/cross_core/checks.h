// The checks across cores. The machine has one instance of each, which hears every core.
#pragma once

#include <memory>

#include "checks/cross_core/meeting_order.h"

namespace ascendc_sim {

std::unique_ptr<LaunchListener> make_signal_check();
std::unique_ptr<LaunchListener> make_global_race_check(MeetingOrder& order);
std::unique_ptr<LaunchListener> make_scalar_cache_check(const MeetingOrder& order);
std::unique_ptr<LaunchListener> make_same_tile_check();

}  // namespace ascendc_sim
