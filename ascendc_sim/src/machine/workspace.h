// The workspace of an operator project's kernel, which the framework splits before the kernel starts.
#pragma once

#include <cstdint>

namespace ascendc_sim {

struct FrameworkWorkspace {
  uint8_t* system = nullptr;
  uint8_t* user = nullptr;  // null unless such a kernel is running
};

inline FrameworkWorkspace framework_workspace;

}  // namespace ascendc_sim
