// The copies between global memory and the Unified Buffer that only Ascend 950 has, as the library takes them.
#pragma once

#include "ascendc_sim/ascend950/instructions.h"
#include "ascendc_sim/copy.h"

namespace ascendc_sim::ascend950 {

// In bytes, from start to start.
struct Rows {
  const char* call;
  uint32_t element;
  int64_t count;
  int64_t bytes;
  int64_t src_pitch;
  int64_t dst_pitch;
};

// As DataCopyPad gives them: a gap is in bytes in global memory, and in blocks on the chip.
struct GappedRows {
  uint32_t count;
  uint32_t bytes;
  int64_t src_gap;
  int64_t dst_gap;
  bool is_compact;
};

void copy_padded(const Local& dst, const Global& src, uint32_t element, const GappedRows& rows, const Padding& padding,
                 Site site);
void copy_padded(const Global& dst, const Local& src, uint32_t element, const GappedRows& rows, Site site);
void copy_rows(const Local& dst, const Global& src, const Rows& rows, const Padding& padding, Site site);
void copy_rows(const Global& dst, const Local& src, const Rows& rows, Site site);

// Two loops around every copy in one direction. The inner one comes first.
void set_loop_sizes(bool loads, uint64_t inner, uint64_t outer, Site site);
void set_loop_strides(bool loads, int loop, uint64_t src, uint64_t dst, Site site);

// One of the up to five of an ND-DMA, in elements. The first is the innermost.
struct Axis {
  uint64_t src_stride = 0;
  uint64_t dst_stride = 0;
  uint32_t size = 1;
  uint32_t left = 0;
  uint32_t right = 0;
};

struct Axes {
  Axis of[5];
  uint64_t pad_value = 0;
  bool pads_with_nearest = false;
};

void copy_axes(const char* call, const Local& dst, const Global& src, uint32_t element, const Axes& axes, Site site);
// The C API sets them in several calls.
Axes& held_axes(Site site);

}  // namespace ascendc_sim::ascend950
