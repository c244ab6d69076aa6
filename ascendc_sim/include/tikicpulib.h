// CPU debug mode: kernels called on memory that the host shares, without ACL.
#pragma once

#include "kernel_operator.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

using ::KernelMode;

void* GmAlloc(size_t bytes, ASC_SITE);
void GmFree(void* pointer, ASC_SITE);

// The cores to start are read from the kernel's own declaration.
inline void SetKernelMode(KernelMode) {}

}  // namespace AscendC

#define ICPU_RUN_KF(kernel, blocks, ...) (::ascendc_sim::LaunchRequest(blocks).without_acl(), kernel(__VA_ARGS__))
