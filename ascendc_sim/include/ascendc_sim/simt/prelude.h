// Precompiled for sources that include the C API of SIMT and nothing of SIMD.
#pragma once

#include "ascendc_sim/language.h"

#if ASC_ARCHITECTURE == 3510
#include "simt_api/asc_simt.h"
#endif
