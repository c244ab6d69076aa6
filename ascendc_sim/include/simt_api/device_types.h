// The types and the built-in variables of SIMT code.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "ascendc_sim/simt/marks.h"
#endif
