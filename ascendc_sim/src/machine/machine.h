// One simulated device, which owns all that outlives a launch.
#pragma once

#include "machine/device_memory.h"
#include "machine/observers.h"
#include "machine/scheduler.h"
#include "machine/team.h"
#include "report/reporter.h"

namespace ascendc_sim {

class Machine {
 public:
  explicit Machine(Chip described = {}) : chip(std::move(described)) {}
  Machine(const Machine&) = delete;

  // Before the first launch.
  void seat(std::unique_ptr<Audience> audience) { audience_ = std::move(audience); }
  Audience& audience() { return *audience_; }
  Clock& clock() { return audience_->clock(); }

  // Reserved at its first use, since a worker sets the size after it has opened the device.
  DeviceMemory& memory() { return memory_ ? *memory_ : memory_.emplace(settings); }

  void run(Launch& launch);

  // Makes this the likeness of another, for one thread's part of a launch there.
  void mirror(Machine& whole);

  // For a process that makes one independent run after another.
  void begin_run();

  const Chip chip;
  Settings settings = read_settings();
  Reporter reporter{settings};
  Scheduler scheduler;
  Parts parts;  // of higher layers
  uint64_t launches = 0;
  Site counter_mode_left_at = {};  // by an earlier kernel, for the next that does not reset the mask

 private:
  std::optional<DeviceMemory> memory_;
  std::unique_ptr<Audience> audience_;
  Team team_;
};

// For calls that cannot say which they mean: ACL's C ABI, and the compiler's hooks. It is the process's, unless this
// thread is running a part of a launch.
Machine& the_machine();

inline DeviceMemory& device_memory() { return the_machine().memory(); }

}  // namespace ascendc_sim
