// A tensor of the tensor API, as the runtime takes it.
#pragma once

#include "ascendc_sim/cube_forms.h"
#include "ascendc_sim/pointers.h"

namespace ascendc_sim {

// Each is beside its transpose.
enum class Pattern : uint8_t { ND, DN, NZ, ZN, ZZ, NN, ScaleAND, ScaleBDN, ScaleADN, ScaleBND };

// A batch of matrices. Strides count elements.
struct Frame {
  // Fractals along it, and elements in each.
  struct Axis {
    int64_t inner, outer, outer_stride;

    constexpr int64_t size() const { return inner * outer; }
  };

  uint64_t address;             // a pointer, or a number of bytes from the start of the memory
  AscendC::TPosition position;  // MAX if only the pointer tells
  bool bypasses_l2;
  DType dtype;
  Pattern pattern;
  Axis rows, columns;
  int64_t batches = 1, batch_stride = 0;
};

enum class Path : uint8_t {
  GM2L1,
  GM2UB,
  UB2GM,
  UB2UB,
  UB2L1,
  L12UB,
  L12L0A,
  L12L0B,
  L12L0ScaleA,
  L12L0ScaleB,
  L12BT,
  L12FB,
  L0C2GM,
  L0C2UB,
  L0C2L1
};

void copy_frames(Path path, Frame dst, Frame src, Site site);
// `how` has all but the shapes and the types.
void drain_frames(Path path, const Frame& dst, const Frame& src, const Frame* scales, Drain how, Site site);
// The tensor that a frame starts. With `expected`, a pointer that is in no memory at all is taken to be in that one.
Local tensor_of(const Frame& frame, AscendC::TPosition expected, Site site);
void* pointer_in(AscendC::TPosition position, uint64_t address, Site site);

}  // namespace ascendc_sim
