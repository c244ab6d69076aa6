// How much temporary space the library calls need. The host's size helpers and the runtime's check both ask here.
// The figures are what the helpers of CANN 8.5, 9.0 and 9.1 answer for Atlas A2, on which they agree.
#pragma once

#include <cstdint>

namespace ascendc_sim::library {

enum class Function : uint8_t {
#define ASC_FUNCTION(form, name, ...) name,
#include "ascendc_sim/library/functions.def"
#undef ASC_FUNCTION
};

// In bytes. With `least` a call works piece by piece, and with `most` in one round. For a few small shapes CANN's
// `most` is below its `least`. A program may ask for either, so the lower one is enough.
struct ScratchSize {
  int64_t least = 0;
  int64_t most = 0;
};

// A shape as rows of its last axis, and the size of its elements.
struct Matrix {
  int64_t rows;
  int64_t columns;
  int64_t element;
};

// Elementwise calls: the bytes for each element and beside them, and the floors of both sizes.
struct ScratchRate {
  int64_t per_element = 0;
  int64_t least = 0;
  int64_t least_for_all = 0;
  int64_t extra = 0;
};

ScratchRate scratch_rate(Function function, int64_t element, bool reuses_source = false);
ScratchRate power_rate(int64_t element, bool is_integer, bool has_scalar);
inline constexpr ScratchRate kDropOutRate{8, 512};
ScratchSize scratch_at(ScratchRate rate, int64_t count);
// For most calls isReuseSource is reserved, and does nothing.
bool can_reuse_source(Function function, int64_t element);

// Here `element` is the size of a sum or a maximum, whatever the data's.
ScratchSize scratch_for_softmax(Matrix statistics);
ScratchSize scratch_for_softmax_gradient(Matrix source, bool front);
ScratchSize scratch_for_flash(Matrix source, int64_t statistic, bool is_basic_block, bool packs_statistics);
// A basic block is halved until it is small, however much space there is.
int64_t rounds_of_basic_block(Matrix block);
ScratchSize scratch_for_shifted_softmax(Matrix source);

int64_t rms_norm_row_bytes(Matrix source);
ScratchSize scratch_for_rms_norm(Matrix source);
// These two are also DeepNorm's.
int64_t layer_norm_row_bytes(Matrix source, bool reuses_source);
ScratchSize scratch_for_layer_norm(Matrix source, bool reuses_source);
ScratchSize scratch_for_normalize(Matrix source, int64_t weight);
ScratchSize scratch_for_layer_norm_with_rstd(Matrix source);
ScratchSize scratch_for_layer_norm_gradient(Matrix source, bool reuses_source);
ScratchSize scratch_for_weight_gradients(Matrix source);
ScratchSize scratch_for_welford_update(Matrix source, bool reuses_source);
ScratchSize scratch_for_welford_finalize(int64_t length);

ScratchSize scratch_for_sum(int64_t columns, int64_t element);
ScratchSize scratch_for_mean(int64_t columns, int64_t element, int64_t accumulator);
enum class Reducer { Sum, Product, Extreme };
ScratchSize scratch_for_pattern(Reducer reducer, Matrix source, bool last_axis, bool reuses_source);
ScratchSize scratch_for_cumulative_sum(Matrix source, bool last_axis);
ScratchSize scratch_for_top_k(int64_t rows, int64_t columns, bool small, bool is_given_indices, bool largest);

ScratchSize scratch_for_broadcast(Matrix to, Matrix from);
ScratchSize scratch_for_pad(int64_t count);
// `type` is a TransposeType.
ScratchSize scratch_for_transpose(int type, int64_t positions, int64_t element);
// Of the NCDHW side, with H and W as one number.
struct Volume {
  int64_t batch, channels, depth, pixels;
};
ScratchSize scratch_for_trans_data(Volume shape, bool packs, bool fractal);
// `copied_mask` is the size of a mask's element if its padding must be cut off in a copy, and otherwise 0.
ScratchSize scratch_for_select(int64_t count, int64_t copied_mask);

ScratchSize scratch_for_quantize(int64_t count);
ScratchSize scratch_for_dequantize(int64_t rows, int64_t columns);
ScratchSize scratch_for_antiquantize(Matrix source, int64_t scales, bool transposed, bool to_half);

}  // namespace ascendc_sim::library
