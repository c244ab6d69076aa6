// The scalar unit's loads and stores.
#pragma once

#include "machine/instruction.h"

namespace ascendc_sim {

// Announces one load or store, and gives its bytes: null if they are not the simulator's to touch.
uint8_t* scalar_access(const char* call, Use use, const Local& element, uint32_t bytes, Site site);
uint8_t* scalar_access(const char* call, Use use, const Global& element, uint32_t bytes, Site site);

}  // namespace ascendc_sim
