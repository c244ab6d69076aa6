// Runs a launch's cores as fibres, in a fixed order.
#pragma once

#include <memory>

#include "machine/fibre_context.h"
#include "machine/launch.h"

namespace ascendc_sim {

struct Fibre;

class Scheduler {
 public:
  Scheduler();
  ~Scheduler();

  void run(Launch& launch);

  // On the core's own fibre. Without `ready`, it goes on when the others have had a turn.
  void block(Core& core, const std::function<bool()>* ready, Origin at);
  [[noreturn]] void abandon_core();

  // Null if it has ended, or has not begun. Cores that write each other's memories begin together.
  Core* live_core(uint32_t id) const;

 private:
  [[noreturn]] static void run_core();
  Fibre& start_core(Launch& launch, uint32_t id);
  bool resume(Fibre& fibre);

  std::vector<std::unique_ptr<Fibre>> fibres_;  // by slot
  FibreContext context_;
};

}  // namespace ascendc_sim
