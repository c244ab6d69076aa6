// The checks of one core. Each core has its own instances, which write to nothing shared but the report.
#pragma once

#include <memory>

#include "machine/events.h"

namespace ascendc_sim {

class Order;
class SpoiledStores;

std::unique_ptr<Listener> make_address_check();
std::unique_ptr<Listener> make_buffer_state_check();
std::unique_ptr<Listener> make_flag_check();
std::unique_ptr<Listener> make_static_tensor_check();
std::unique_ptr<Listener> make_overlap_check();
std::unique_ptr<Listener> make_local_race_check(const Order& order);
std::unique_ptr<Listener> make_definedness_check(SpoiledStores& stores);
std::unique_ptr<Listener> make_lost_load_check();

}  // namespace ascendc_sim
