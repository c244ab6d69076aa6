// Register programming on Ascend 950. Where a call has two names, the second is the older one.
#pragma once

#include "ascendc_sim/registers/arithmetic.h"
#include "ascendc_sim/registers/casts.h"
#include "ascendc_sim/registers/intrinsics.h"
#include "ascendc_sim/registers/loads.h"
#include "ascendc_sim/registers/masks.h"
#include "ascendc_sim/registers/rearrange.h"
#include "ascendc_sim/registers/reduce.h"
#include "ascendc_sim/registers/stores.h"
