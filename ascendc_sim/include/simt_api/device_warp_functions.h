// Votes, shuffles and reductions among the active lanes of a warp.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "ascendc_sim/simt/small_floats.h"
#include "simt_api/device_types.h"

ASC_API int32_t asc_all(int32_t predicate, ASC_SITE) {
  return ASC_SIMT::ballot("asc_all", predicate == 0, 0, site) == 0;
}
ASC_API int32_t asc_any(int32_t predicate, ASC_SITE) {
  return ASC_SIMT::ballot("asc_any", predicate != 0, 0, site) != 0;
}
ASC_API uint32_t asc_ballot(int32_t predicate, ASC_SITE) {
  return ASC_SIMT::ballot("asc_ballot", predicate != 0, 0, site);
}
ASC_API uint32_t asc_activemask(ASC_SITE) { return ASC_SIMT::ballot("asc_activemask", true, 0, site); }

ASC_SHUFFLES(int32_t)
ASC_SHUFFLES(uint32_t)
ASC_SHUFFLES(int64_t)
ASC_SHUFFLES(uint64_t)
ASC_SHUFFLES(float)
ASC_WARP_REDUCTIONS(int32_t)
ASC_WARP_REDUCTIONS(uint32_t)
ASC_WARP_REDUCTIONS(float)
#endif
