// The MX scales of a product, on their way through L1 to the side of L0A and L0B.
#include "matmul/engine.h"

namespace ascendc_sim {

// Null without scales, and for those that the kernel has put in L1.
Engine::Slot* Engine::stage_scales(const Problem& problem, const Side& side, int64_t k) {
  const Matrix& scales = side.is_a ? problem.scale_a : problem.scale_b;
  if (!problem.spec->is_mx() || scales.resident.buffer_ != 0) return nullptr;
  Ring& ring = side.is_a ? scale_a1_ : scale_b1_;
  const int64_t span = side.is_a ? scale_span_a_ : scale_span_b_, first_k = k / span * span;
  const std::tuple content{side.matrix.version, side.outer, first_k};
  for (Slot& slot : ring.slots) {
    if (slot.content == content) return &slot;
  }
  Slot& slot = claim(ring);
  slot.content = content;
  slot.memory.dtype_ = DType::Float8E8M0;

  // Two scales along K are always together, so they move as one element.
  constexpr int64_t kPair = 2;
  const auto [whole_outer, whole_k] = problem.shape_of(scales, side.is_a);
  const int64_t first = first_k / kScaleFractalDepth, all = ceil_div(whole_k, kScaleFractalDepth);
  const int64_t pairs = ceil_div(std::min(span, problem.tiling.singleCoreK - first_k), kScaleFractalDepth);
  if ((side.is_a ? problem.spec->scale_a : problem.spec->scale_b).format == CubeFormat::NZ) {
    const int64_t bytes = pairs * kScaleFractalBytes;
    copy_rows("DataCopy", slot.memory,
              advanced(scales.global, (side.outer / kFractalRows * all + first) * kScaleFractalBytes), 1,
              {ceil_div(side.outer_size, kFractalRows), bytes, bytes, all * kScaleFractalBytes}, site_);
  } else {
    const bool k_is_inner = side.is_a != scales.transposed;
    const int64_t pitch = round_up((k_is_inner ? all : whole_outer) * kPair, scales.is_one_share ? kBlockBytes : 1);
    const int64_t corner = k_is_inner ? side.outer * pitch + first * kPair : first * pitch + side.outer * kPair;
    copy_matrices(slot.memory, advanced(scales.global, corner), kPair,
                  {1, pairs, side.outer_size, 0, pitch, pairs, 1, 0, k_is_inner}, site_);
  }
  order_pipes(*core_, PIPE_MTE2, PIPE_MTE1, call_, site_);
  return &slot;
}

void Engine::load_scales_for(const Slot& numbers, const Problem& problem, const Side& side, Slot* source, int64_t k,
                             int64_t depth) {
  if (!problem.spec->is_mx()) return;
  const int64_t whole_k = problem.tiling.singleCoreK;
  const int64_t span = source == nullptr ? whole_k
                       : side.is_a       ? scale_span_a_
                                         : scale_span_b_,
                first_k = k / span * span;
  const int64_t fractals = ceil_div(depth, kScaleFractalDepth);
  load_scales(numbers.memory,
              source != nullptr ? source->memory : (side.is_a ? problem.scale_a : problem.scale_b).resident,
              {source != nullptr ? 0 : side.outer / kFractalRows, (k - first_k) / kScaleFractalDepth,
               ceil_div(side.outer_size, kFractalRows), fractals,
               ceil_div(std::min(span, whole_k - first_k), kScaleFractalDepth), fractals},
              site_);
  if (source != nullptr) release(side.is_a ? scale_a1_ : scale_b1_, *source);
}

}  // namespace ascendc_sim
