// Puts a launch in torch_npu's queue, behind torch's own operators, on the simulator.
#pragma once

#include <string>

#include "torch_npu/csrc/core/npu/NPUStream.h"

namespace at_npu::native {

struct OpCommand {
  template <typename Launch>
  static void RunOpApi(const std::string& name, Launch&& launch, bool synchronize = false) {
    ascendc_torch_stream(true);
    const int status = launch();
    TORCH_CHECK(status == 0, name, " failed with status ", status);
    if (synchronize) ascendc_torch_synchronize();
  }
};

}  // namespace at_npu::native
