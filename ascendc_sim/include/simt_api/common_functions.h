// Starting threads from a SIMD kernel; printing, assertions and the clock.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include <time.h>

#include "ascendc_sim/simt/calls.h"
#include "simt_api/device_types.h"
#endif
