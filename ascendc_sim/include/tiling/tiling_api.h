// The host side of the high-level libraries.
#pragma once

// Programs for CANN use these without including them.
#include <algorithm>
#include <iostream>
#include <map>
#include <mutex>
#include <string>

#include "kernel_tiling/kernel_tiling.h"
#include "securec.h"
#include "tiling/library_tiling_api.h"
#include "tiling/matmul/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"

#if ASC_ARCHITECTURE == 3510
#include "ascendc_sim/ascend950/library_sizes.h"
#endif

// As in CANN's host headers, where sizeof(half) is 8.
#ifdef ASC_OPERATOR_HOST
namespace matmul_tiling {
using half = double;
}
namespace AscendC {
constexpr uint32_t BLOCK_CUBE = 16;
}
#endif
