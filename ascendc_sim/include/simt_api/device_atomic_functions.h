// Atomic operations on global and shared memory.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "ascendc_sim/simt/atomics.h"
#include "simt_api/device_types.h"

#define ASC_IN_C(name, Name, ...) ASC_THREAD_ATOMIC(name, __VA_ARGS__)
ASC_ATOMICS(ASC_IN_C)
#undef ASC_IN_C
ASC_COMPARE_AND_SWAP(asc_atomic_cas)
#endif
