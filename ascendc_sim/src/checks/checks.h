// The checks. Each is a listener that makes findings and changes nothing.
#pragma once

#include <memory>

#include "machine/events.h"

namespace ascendc_sim {

class Order;

std::unique_ptr<Listener> make_address_check();
std::unique_ptr<Listener> make_buffer_state_check();
std::unique_ptr<Listener> make_overlap_check();
std::unique_ptr<Listener> make_local_race_check(const Order& order);
std::unique_ptr<Listener> make_global_race_check(const Order& order);
std::unique_ptr<Listener> make_scalar_cache_check(const Order& order);
std::unique_ptr<Listener> make_definedness_check();
std::unique_ptr<Listener> make_unused_data_check();

}  // namespace ascendc_sim
