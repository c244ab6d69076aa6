#include "machine/machine.h"

#include "machine/attempt.h"

namespace ascendc_sim {

void Machine::run(Launch& launch) {
  if (chip.shares_memory_with_host) memory().inspect_seals();
  launch.listeners = audience_->listeners_for(launch);
  for (LaunchListener* listener : launch.listeners) listener->launch_began(launch);
  team_.run(launch);
  for (const Launch::Operand& operand : launch.operands) {
    if (operand.allocation->changed) operand.allocation->changed->add(operand.stored);
  }
  for (LaunchListener* listener : launch.listeners) listener->launch_ended(launch);
  launch.estimated_us = clock().last_launch_us();
}

void Machine::mirror(Machine& whole) {
  if (audience_ == nullptr) seat(whole.audience().another());
  settings = whole.settings;
  counter_mode_left_at = whole.counter_mode_left_at;
  memory_.emplace(settings, whole.memory());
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
  return running_part != nullptr ? running_part->machine : *machine;
}

}  // namespace ascendc_sim
