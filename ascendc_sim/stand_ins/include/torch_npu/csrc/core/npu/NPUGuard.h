// Selects a tensor's device for this thread, on the simulator.
#pragma once

#include <c10/core/DeviceGuard.h>

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace c10_npu {

class NPUGuard {
 public:
  explicit NPUGuard(c10::DeviceIndex index) : NPUGuard(c10::Device(c10::DeviceType::PrivateUse1, index)) {}
  explicit NPUGuard(c10::Device device) : guard_(device) {
    TORCH_CHECK(device.is_privateuseone(), "NPUGuard needs an npu device, but got ", device, ". Call .npu() first.");
  }

  c10::Device current_device() const { return guard_.current_device(); }
  c10::Device original_device() const { return guard_.original_device(); }

 private:
  c10::DeviceGuard guard_;
};

using OptionalNPUGuard = c10::OptionalDeviceGuard;

}  // namespace c10_npu
