// Who listens to what. Checks come in the order in which one fault causes the next, so the cause is told first.
#include "checks/checks.h"
#include "checks/order.h"
#include "timing/cost_model.h"
#include "trace/trace.h"

namespace ascendc_sim {

std::vector<Listener*> subscribers[static_cast<int>(Topic::Count)];

namespace {

// Listeners live as long as the process, and reuse their memory from launch to launch.
void subscribe(std::unique_ptr<Listener> made, std::initializer_list<Topic> topics) {
  Listener* listener = made.release();
  subscribers[static_cast<int>(Topic::Lifetimes)].push_back(listener);
  for (const Topic topic : topics) subscribers[static_cast<int>(topic)].push_back(listener);
}

}  // namespace

void subscribe_listeners() {
  if (!subscribers[static_cast<int>(Topic::Lifetimes)].empty()) return;
  auto clocks = std::make_unique<Order>();
  const Order& order = *clocks;
  subscribe(std::move(clocks), {Topic::Sync});
  subscribe(make_address_check(), {Topic::Instructions});
  subscribe(make_buffer_state_check(), {Topic::Instructions, Topic::Memory});
  subscribe(make_overlap_check(), {Topic::Instructions});
  subscribe(make_local_race_check(order), {Topic::Instructions});
  subscribe(make_global_race_check(order), {Topic::Instructions});
  subscribe(make_scalar_cache_check(order), {Topic::Instructions});
  subscribe(make_definedness_check(), {Topic::Instructions, Topic::Memory});
  subscribe(make_unused_data_check(), {Topic::Instructions});
  subscribe(make_cost_model(), {Topic::Instructions, Topic::Sync});
  subscribe(make_footprints(), {Topic::Instructions});
  subscribe(make_activity(), {Topic::Instructions, Topic::Sync});
  subscribe(make_buffer_map(), {});
  subscribe(make_steps(), {});
}

}  // namespace ascendc_sim
