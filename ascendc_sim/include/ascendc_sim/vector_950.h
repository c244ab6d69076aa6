// What Ascend 950 adds to the calls on tensors.
#pragma once

#include "ascendc_sim/ascend950/arithmetic.h"
#include "ascendc_sim/ascend950/copies.h"
#include "ascendc_sim/ascend950/library.h"
#include "ascendc_sim/ascend950/quantize.h"
#include "ascendc_sim/ascend950/scalars.h"
#include "ascendc_sim/ascend950/with_scalars.h"
