// Where programs and libraries are loaded.
#pragma once

#include "base/range_set.h"

namespace ascendc_sim {

// The loaded segment that holds an address. Empty if none does.
Range segment_at(int64_t address);

}  // namespace ascendc_sim
