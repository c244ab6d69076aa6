// The Ascend C kernel API, as the simulator provides it.
#pragma once

#include <cassert>
#include <cstdint>
#include <cstdio>
#include <limits>
#include <type_traits>

#include "ascendc_sim/cast.h"
#include "ascendc_sim/copy.h"
#include "ascendc_sim/cube.h"
#include "ascendc_sim/debug.h"
#include "ascendc_sim/elementwise.h"
#include "ascendc_sim/fused.h"
#include "ascendc_sim/gather.h"
#include "ascendc_sim/library.h"
#include "ascendc_sim/operators.h"
#include "ascendc_sim/pipe.h"
#include "ascendc_sim/pool.h"
#include "ascendc_sim/reduce.h"
#include "ascendc_sim/scalar_helpers.h"
#include "ascendc_sim/select.h"
#include "ascendc_sim/shift.h"
#include "ascendc_sim/signals.h"
#include "ascendc_sim/slice.h"
#include "ascendc_sim/sort.h"
#include "ascendc_sim/sync.h"
#include "ascendc_sim/system.h"
#include "ascendc_sim/tensor.h"
#include "ascendc_sim/tiling_macros.h"
#include "ascendc_sim/transpose.h"
#include "ascendc_sim/workspace.h"
#include "securec.h"

#if ASC_ARCHITECTURE == 3510
#include "ascendc_sim/cube_950.h"
#include "ascendc_sim/registers.h"
#include "ascendc_sim/simt.h"
#include "ascendc_sim/vector_950.h"
#endif
