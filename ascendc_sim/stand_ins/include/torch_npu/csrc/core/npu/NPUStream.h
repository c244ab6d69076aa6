// torch_npu's current stream, on the simulator.
#pragma once

#include <c10/core/Device.h>

#include "acl/acl.h"

extern "C" void* ascendc_torch_stream(bool drain);
extern "C" void ascendc_torch_synchronize();

namespace c10_npu {

class NPUStream {
 public:
  // torch's own operators wait in a queue on the host. With `drain`, they reach the stream before this returns.
  aclrtStream stream(bool drain = true) const { return ascendc_torch_stream(drain); }
  operator aclrtStream() const { return stream(); }
  void synchronize() const { ascendc_torch_synchronize(); }
  c10::DeviceIndex device_index() const { return 0; }
  c10::Device device() const { return {c10::DeviceType::PrivateUse1, 0}; }
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex index = -1) {
  TORCH_CHECK(index <= 0, "The simulator has only npu:0.");
  return {};
}

inline NPUStream getDefaultNPUStream(c10::DeviceIndex index = -1) { return getCurrentNPUStream(index); }

}  // namespace c10_npu
