// Short ways for a tiling function to ask about the chip.
#pragma once

#include "tiling/platform/platform_ascendc.h"

namespace Ops {
namespace Base {

template <typename Context>
uint32_t GetAivCoreNum(Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
}

template <typename Context>
uint32_t GetUbSize(Context* context) {
  uint64_t bytes = 0;
  platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
      .GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return bytes;
}

template <typename Context>
uint32_t GetUbBlockSize(Context*) {
  return 32;
}

}  // namespace Base
}  // namespace Ops
