// Makes the short vectors.
#pragma once

#include "ascendc_sim/chip.h"

#if ASC_ARCHITECTURE == 3510
#include "simt_api/device_types.h"

#define ASC_MAKERS(name, T)                                           \
  ASC_API name##2 make_##name##2(T x, T y) { return {x, y}; }         \
  ASC_API name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
  ASC_API name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
ASC_SHORT_VECTORS(ASC_MAKERS)
#undef ASC_MAKERS
#endif
