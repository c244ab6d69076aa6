#include "acl/runtime.h"

#include "audience/audience.h"

namespace ascendc_sim {

Runtime::Runtime(Machine& driven) : machine(driven) { machine.seat(make_audience()); }

void Runtime::update_quiet_addresses() {
  const Range arena = machine.memory().arena();
  quiet_begin_ = arena.end;
  quiet_size_ = host_memory_is_pending ? 0 : -arena.size();
}

}  // namespace ascendc_sim
