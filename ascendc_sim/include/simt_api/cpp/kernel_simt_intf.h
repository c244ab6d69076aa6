// The C++ API of SIMT, which kernel_operator.h has too.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "kernel_operator.h"
#endif
