// What a machine is given from above: somebody to choose its listeners, and a clock.
#pragma once

#include <memory>

#include "machine/events.h"

namespace ascendc_sim {

class Clock {
 public:
  virtual ~Clock() = default;

  // The system counter as this core sees it. Reading it takes time, so a loop that waits for it ends.
  virtual int64_t read_ticks(const Core& core) = 0;
  virtual double last_launch_us() const = 0;
};

class Audience {
 public:
  virtual ~Audience() = default;

  virtual std::vector<LaunchListener*> listeners_for(const Launch& launch) = 0;
  // Fills the subscribers of a core that is about to begin.
  virtual void subscribe_to(Core& core) = 0;
  virtual Clock& clock() = 0;
  // With listeners of the same kinds, for another thread.
  virtual std::unique_ptr<Audience> another() const = 0;
};

}  // namespace ascendc_sim
