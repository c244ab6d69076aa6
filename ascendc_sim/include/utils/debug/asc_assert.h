// `assert` in a kernel, which the build tells from the host's.
#pragma once

#include <cassert>

#include "ascendc_sim/debug.h"

#if ASC_ARCHITECTURE == 3510
#include "ascendc_sim/simt/calls.h"
#endif
