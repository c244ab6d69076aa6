// The C API of SIMT, but for the 16-bit and 8-bit floats.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "simt_api/common_functions.h"
#include "simt_api/device_functions.h"
#include "simt_api/math_functions.h"
#include "simt_api/vector_functions.h"
#endif
