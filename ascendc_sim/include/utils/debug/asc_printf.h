#pragma once

#include "ascendc_sim/debug.h"

ASC_SINCE(900, void, "renamed since=9.0;name=utils/debug/asc_printf.h;instead=kernel_operator.h");
