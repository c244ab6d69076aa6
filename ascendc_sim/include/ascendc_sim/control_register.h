// The register CTRL, whose bits hold the atomic and saturation modes.
#pragma once

#include "ascendc_sim/site.h"

namespace ascendc_sim {

uint64_t control_bits(Site site);
void set_control_bits(uint64_t bits, Site site);

}  // namespace ascendc_sim
