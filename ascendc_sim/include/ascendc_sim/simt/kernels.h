// What a source of SIMT kernels starts from. Its pointers have no address spaces, and its launches have threads.
#pragma once

#include "ascendc_sim/simt/marks.h"

#undef ASC_SPACE
#define ASC_SPACE(number)
#define LaunchRequest simt::GridRequest
