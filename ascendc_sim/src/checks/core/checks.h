// The checks of one core that seldom have anything to hear. Each core has its own instances of these and of the others
// in this folder, which write to nothing shared but the report.
#pragma once

#include <memory>

#include "machine/events.h"

namespace ascendc_sim {

std::unique_ptr<Listener> make_address_check();
std::unique_ptr<Listener> make_buffer_state_check();
std::unique_ptr<Listener> make_flag_check();

}  // namespace ascendc_sim
