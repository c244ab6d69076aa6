// The high-level vector library: calls that stand for many instructions and need temporary space.
#pragma once

#include "ascendc_sim/library/functions.h"
#include "ascendc_sim/library/layout.h"
#include "ascendc_sim/library/normalize.h"
#include "ascendc_sim/library/quantize.h"
#include "ascendc_sim/library/reduce.h"
#include "ascendc_sim/library/softmax.h"
#include "ascendc_sim/library/trans_data.h"
