// What the host tells the kernel. Both sides include this file.
#pragma once

#include <cstdint>

struct ClampTilingData {
  uint64_t length;  // elements in all
  uint64_t share;   // elements for each core; the last core may get fewer
  uint32_t tile;    // elements in one step
  float min;
  int32_t intMin;  // the least int32 that is not below min
};
