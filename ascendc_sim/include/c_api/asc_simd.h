// The C API: the instructions of the C++ API, on plain pointers. Each is checked as the call that it stands for.
#pragma once

#include "ascendc_sim/c_api/control.h"
#include "ascendc_sim/c_api/copies.h"
#include "ascendc_sim/c_api/cube.h"

#if ASC_ARCHITECTURE == 3510
#include "ascendc_sim/c_api/ascend950.h"
#include "ascendc_sim/c_api/registers.h"
#else
#include "ascendc_sim/c_api/conversions.h"
#include "ascendc_sim/c_api/vector.h"
#endif
