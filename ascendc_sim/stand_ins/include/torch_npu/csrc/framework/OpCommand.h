// Puts a launch in torch_npu's queue, behind torch's own operators, on the simulator.
#pragma once

#include <ATen/ScalarOps.h>

#include <functional>
#include <string>
#include <vector>

#include "torch_npu/csrc/core/npu/NPUStream.h"

// torch_npu's headers make these visible, and the helper header that projects copy counts on it.
using std::string;
using std::vector;

#define ASCEND_LOGE(...) static_cast<void>(0)
#define ASCEND_LOGW(...) static_cast<void>(0)
#define ASCEND_LOGI(...) static_cast<void>(0)
#define ASCEND_LOGD(...) static_cast<void>(0)

namespace torch_npu::utils {
inline c10::DeviceType get_npu_device_type() { return c10::DeviceType::PrivateUse1; }
inline bool is_npu(const at::Tensor& tensor) { return tensor.defined() && tensor.is_privateuseone(); }
}  // namespace torch_npu::utils

namespace at_npu::native {

class OpCommand {
 public:
  template <typename Launch>
  static void RunOpApi(const std::string& name, Launch&& launch, bool synchronize = false) {
    ascendc_torch_stream(true);
    const int status = launch();
    TORCH_CHECK(status == 0, name, " failed with status ", status);
    if (synchronize) ascendc_torch_synchronize();
  }

  OpCommand& Name(const std::string& name) { return name_ = name, *this; }
  OpCommand& SetCustomHandler(std::function<int()> launch) { return launch_ = std::move(launch), *this; }
  void Run() { RunOpApi(name_, launch_); }

 private:
  std::string name_;
  std::function<int()> launch_;
};

}  // namespace at_npu::native
