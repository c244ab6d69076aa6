// The C API of vector functions. Each call is one of AscendC::Reg under another name.
#pragma once

#include "ascendc_sim/c_api/registers/arithmetic.h"
#include "ascendc_sim/c_api/registers/conversions.h"
#include "ascendc_sim/c_api/registers/memory.h"
