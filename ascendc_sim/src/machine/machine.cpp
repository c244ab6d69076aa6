#include "machine/machine.h"

namespace ascendc_sim {

void Machine::run(Launch& launch) {
  if (chip.shares_memory_with_host) memory().inspect_seals();
  launch.listeners = audience_->listeners_for(launch);
  for (LaunchListener* listener : launch.listeners) listener->launch_began(launch);
  scheduler.run(launch);
  for (LaunchListener* listener : launch.listeners) listener->launch_ended(launch);
  launch.estimated_us = clock().last_launch_us();
}

void Machine::begin_run() {
  counter_mode_left_at = {};
  settings = read_settings();
  reporter.forget_findings();
  memory().recycle();
}

// Never destroyed: findings are still made while the process exits.
Machine& the_machine() {
  static Machine* const machine = new Machine;
  return *machine;
}

}  // namespace ascendc_sim
