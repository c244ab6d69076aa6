// The barrier of a block, and the fences.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "simt_api/device_types.h"

ASC_API void asc_syncthreads(ASC_SITE) { ascendc_sim::simt::sync_block("asc_syncthreads", site); }
ASC_API void asc_threadfence(ASC_SITE) { ascendc_sim::simt::fence("asc_threadfence", true, site); }
ASC_API void asc_threadfence_block(ASC_SITE) { ascendc_sim::simt::fence("asc_threadfence_block", false, site); }
#endif
