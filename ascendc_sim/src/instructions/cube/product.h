// The arithmetic of Mmad, on the host's SIMD.
#pragma once

#include <cstdint>

namespace ascendc_sim {

constexpr int64_t kProductRows = 4;
// A comes in panels of 16 rows, each of this many floats along K.
constexpr int64_t kPanelDepth = 8, kPanelFloats = 16 * kPanelDepth;

// c += a * b for one column of result fractals. `a` has `a_pitch` floats from 16 rows to the next; `b` and `c` have
// rows of 16. `rows` is a multiple of kProductRows. Each sum runs along K in order.
void add_product(float* c, const float* a, int64_t a_pitch, const float* b, int64_t rows, int64_t depth);

}  // namespace ascendc_sim
