// ACL's side of the process: its lock, and all that its handles stand for.
#pragma once

#include <mutex>

#include "machine/machine.h"
#include "tiling/platform/platform_ascendc.h"

namespace ascendc_sim {

class Runtime {
 public:
  explicit Runtime(Machine& driven);

  // State whose type is private to one part of ACL: streams, contexts, aclnn objects, operator libraries.
  template <typename T>
  T& state() {
    const std::lock_guard lock(mutex);
    return parts_.get<T>();
  }

  // Whether the host may touch an address unchecked: it is not global memory, and no stream is using host memory.
  bool is_quiet(uint64_t address) const { return address - quiet_begin_ < quiet_size_; }
  void update_quiet_addresses();

  Machine& machine;
  std::recursive_mutex mutex;
  platform_ascendc::PlatformAscendC platform{nullptr};
  bool host_memory_is_pending = false;
  bool is_in_operator_host = false;  // in a tiling or inference function
  uint64_t launches_before_this_run = 0;
  uint64_t tiling_key = 0;           // from ICPU_SET_TILING_KEY
  OperatorContext operator_context;  // for the launch that an operator is about to make

 private:
  uint64_t quiet_begin_ = 0;  // of a range that may wrap around
  uint64_t quiet_size_ = 0;
  Parts parts_;
};

// Never destroyed: a program may call ACL while it exits.
inline Runtime& runtime() {
  static Runtime* const instance = new Runtime(the_machine());
  return *instance;
}

}  // namespace ascendc_sim
