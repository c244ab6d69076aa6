// How much temporary space the library calls need. The host's size helpers and the runtime's check both ask here.
// The vendor does not document its figures, so these are estimates from the number of intermediate values.
#pragma once

#include <cstdint>

namespace ascendc_sim::library {

enum class Function : uint8_t {
#define ASC_FUNCTION(form, name, ...) name,
#include "ascendc_sim/library/functions.def"
#undef ASC_FUNCTION
};

// In bytes. With `least` a call works piece by piece, and with `most` in one round.
struct ScratchSize {
  uint32_t least = 0;
  uint32_t most = 0;
};

// Temporary bytes for each byte of the source.
uint32_t scratch_factor(Function function, uint32_t element);
ScratchSize scratch_for_elements(uint32_t factor, int64_t count, uint32_t element);
// For a call that keeps `copies` rows of floats, and one more where it has to widen the source.
ScratchSize scratch_for_rows(uint32_t copies, int64_t rows, int64_t columns, uint32_t element);

constexpr uint32_t kRmsNormCopies = 1;
constexpr uint32_t kLayerNormCopies = 2;
constexpr uint32_t kReduceCopies = 1;
constexpr uint32_t kTopKCopies = 4;
constexpr uint32_t kQuantizeFactor = 1;
constexpr uint32_t kMaskFactor = 1;
constexpr uint32_t kLayoutFactor = 1;

// The same for every dtype, since the helpers are told only the type of the sums.
inline ScratchSize scratch_for_softmax(int64_t rows, int64_t columns) { return scratch_for_rows(1, rows, columns, 4); }
// Sum and Mean keep one partial sum for each repeat of a row.
ScratchSize scratch_for_sum(int64_t columns, uint32_t element);
// The reductions by pattern fold the source in place if they may.
ScratchSize scratch_for_pattern(int64_t rows, int64_t columns, uint32_t element, bool reuses_source);

}  // namespace ascendc_sim::library
