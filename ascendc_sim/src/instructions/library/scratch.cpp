#include "ascendc_sim/library/scratch.h"

#include <algorithm>

#include "machine/core.h"

namespace ascendc_sim::library {
namespace {

constexpr int64_t kFloat = sizeof(float);

int64_t in_blocks(int64_t bytes) { return round_up(bytes, kBlockBytes); }
int64_t count_of(Matrix matrix) { return matrix.rows * matrix.columns; }
bool is_narrow(Matrix matrix) { return matrix.element < kFloat; }

ScratchSize exactly(int64_t bytes) { return {bytes, bytes}; }
ScratchSize by_rows(int64_t row_bytes, int64_t rows) { return {row_bytes, rows * row_bytes}; }
ScratchSize plus(ScratchSize size, int64_t bytes) { return {size.least + bytes, size.most + bytes}; }

int64_t power_of_two_up_to(int64_t value) { return int64_t{1} << (63 - __builtin_clzll(std::max<int64_t>(value, 1))); }

// The block that holds a row's sum or maximum, as floats.
int64_t widened_block(int64_t statistic) { return (statistic < kFloat ? 2 : 1) * kBlockBytes; }

// So many times the source's size, and never less than so many repeats.
struct Copies {
  Function function;
  int64_t of_halves;
  int64_t of_floats;
};

// clang-format off
constexpr Copies kCopies[] = {
    {Function::Acos, 6, 2},  {Function::Acosh, 2, 1},  {Function::Asin, 6, 2},  {Function::Asinh, 3, 3},
    {Function::Atan, 12, 5}, {Function::Atanh, 4, 1},  {Function::Axpy, 4, 0},  {Function::Ceil, 2, 1},
    {Function::Cos, 8, 3},   {Function::Cosh, 6, 2},   {Function::Erf, 8, 3},   {Function::Erfc, 16, 7},
    {Function::Exp, 8, 3},   {Function::Floor, 2, 0},  {Function::Fmod, 8, 1},  {Function::Frac, 4, 0},
    {Function::GeGLU, 4, 0}, {Function::Lgamma, 26, 8}, {Function::Log2, 2, 0}, {Function::ReGlu, 6, 0},
    {Function::Round, 1, 0}, {Function::Sigmoid, 1, 1}, {Function::Sign, 3, 3}, {Function::Sin, 8, 3},
    {Function::Sinh, 4, 1},  {Function::SwiGLU, 6, 0}, {Function::Tan, 10, 4},  {Function::Tanh, 4, 1},
    {Function::Trunc, 2, 1}, {Function::Xor, 1, 1},
};
// clang-format on

ScratchRate rate_of_copies(Function function, int64_t element, bool reuses_source) {
  const auto is_it = [&](const Copies& row) { return row.function == function; };
  const Copies* row = std::find_if(std::begin(kCopies), std::end(kCopies), is_it);
  if (row == std::end(kCopies)) return {};
  const int64_t copies =
      (element < kFloat ? row->of_halves : row->of_floats) - (reuses_source && can_reuse_source(function, element));
  return {copies * element, copies * kRepeatBytes};
}

ScratchSize scratch_for_wide_broadcast(Matrix to, Matrix from) {
  if (count_of(from) == 1 || count_of(from) == count_of(to)) return {};
  if (from.columns == to.columns) return exactly(kBlockBytes);
  const int64_t side = kBlockBytes / to.element;
  const int64_t ragged_row = to.columns % side == 0 ? 0 : in_blocks(to.columns * to.element);
  return {side * (kBlockBytes + ragged_row), round_up(to.rows, 8) * kBlockBytes + to.rows * ragged_row};
}

}  // namespace

bool can_reuse_source(Function function, int64_t element) {
  return element == kFloat && (function == Function::Sin || function == Function::Cos || function == Function::Exp ||
                               function == Function::Lgamma);
}

ScratchRate scratch_rate(Function function, int64_t element, bool reuses_source) {
  ScratchRate rate = rate_of_copies(function, element, reuses_source);
  const bool narrow = element < kFloat;
  switch (function) {
    case Function::Gelu:
    case Function::FasterGelu:
    case Function::FasterGeluV2: return {3 * kFloat, 3 * kRepeatBytes};
    case Function::ClampMin:
    case Function::ClampMax: return {1, narrow ? 128 : 64};
    case Function::Log2:
    case Function::Exp: rate.least /= narrow ? 2 : 1; break;
    case Function::Acosh: rate.least_for_all = narrow ? 0 : 4 * kRepeatBytes; break;
    case Function::ReGlu: rate.least = std::max(rate.least, kRepeatBytes); break;
    default: break;
  }
  return rate;
}

ScratchRate power_rate(int64_t element, bool is_integer, bool has_scalar) {
  if (is_integer) return {(6 + has_scalar) * element, (6 + has_scalar) * kRepeatBytes};
  if (element < kFloat) return {7 * kFloat, 8 * kRepeatBytes, 0, kRepeatBytes};
  return {(4 + has_scalar) * kFloat, (5 + has_scalar) * kRepeatBytes, 0, kRepeatBytes};
}

ScratchSize scratch_at(ScratchRate rate, int64_t count) {
  return {rate.least, std::max({rate.least, rate.least_for_all, count * rate.per_element + rate.extra})};
}

ScratchSize scratch_for_softmax(Matrix statistics) {
  return by_rows(statistics.columns * kFloat + kRepeatBytes + widened_block(statistics.element), statistics.rows);
}

ScratchSize scratch_for_softmax_gradient(Matrix source, bool front) {
  const int64_t copies = is_narrow(source) ? 3 : 1, blocks = is_narrow(source) ? 4 : front ? 1 : 2;
  return by_rows(copies * source.columns * kFloat + kRepeatBytes + blocks * kBlockBytes, source.rows);
}

int64_t rounds_of_basic_block(Matrix block) { return power_of_two_up_to(count_of(block) / 8192); }

ScratchSize scratch_for_flash(Matrix source, int64_t statistic, bool is_basic_block, bool packs_statistics) {
  const int64_t widened = is_narrow(source) ? source.columns * kFloat : 0;
  const int64_t row = widened + kRepeatBytes + (is_narrow(source) ? 2 : 1) * widened_block(statistic);
  const int64_t packed_rows = std::min(source.rows, kBlockBytes / source.element);
  if (!is_basic_block || source.columns % 64 != 0)
    return {(packs_statistics ? packed_rows : 1) * row, source.rows * row};
  const int64_t block_row =
      widened + kRepeatBytes + widened_block(statistic) + (source.columns == 1024 ? kRepeatBytes : 0);
  return {(packs_statistics ? packed_rows : 8) * block_row,
          source.rows % 8 == 0 ? source.rows / rounds_of_basic_block(source) * block_row : source.rows * row};
}

ScratchSize scratch_for_shifted_softmax(Matrix source) {
  return by_rows(2 * source.columns * kFloat + kRepeatBytes + 5 * kBlockBytes, source.rows);
}

int64_t rms_norm_row_bytes(Matrix source) { return (is_narrow(source) ? 2 : 1) * source.columns * kFloat; }

ScratchSize scratch_for_rms_norm(Matrix source) {
  const int64_t row = rms_norm_row_bytes(source);
  return {row + kBlockBytes, source.rows * row + round_up(source.rows, is_narrow(source) ? 16 : 8) * kFloat};
}

int64_t layer_norm_row_bytes(Matrix source, bool reuses_source) {
  return (reuses_source && !is_narrow(source) ? 2 : 3) * in_blocks(source.columns * kFloat);
}

ScratchSize scratch_for_layer_norm(Matrix source, bool reuses_source) {
  return plus(by_rows(layer_norm_row_bytes(source, reuses_source), source.rows), 2 * in_blocks(source.rows * kFloat));
}

ScratchSize scratch_for_normalize(Matrix source, int64_t weight) {
  const int64_t row = round_up(source.columns, is_narrow(source) ? 16 : 8) * kFloat;
  return {std::max((weight < kFloat ? 4 : 2) * row, in_blocks(source.rows * kFloat)),
          2 * (round_up(source.rows, 8) + 1) * row};
}

ScratchSize scratch_for_layer_norm_with_rstd(Matrix source) {
  return plus(scratch_for_normalize(source, source.element), in_blocks(source.rows * kFloat));
}

ScratchSize scratch_for_layer_norm_gradient(Matrix source, bool reuses_source) {
  const int64_t row = source.columns * (is_narrow(source) ? 18 : reuses_source ? 16 : 24);
  return {std::min(source.rows, source.columns) * row, std::max(source.rows, source.columns) * row};
}

ScratchSize scratch_for_weight_gradients(Matrix source) {
  return by_rows((is_narrow(source) ? 4 : 2) * source.columns * kFloat, source.rows);
}

ScratchSize scratch_for_welford_update(Matrix source, bool reuses_source) {
  const int64_t copies = is_narrow(source) ? 3 : reuses_source ? 1 : 2;
  return {copies * kRepeatBytes, copies * round_up(count_of(source) * kFloat, kRepeatBytes)};
}

ScratchSize scratch_for_welford_finalize(int64_t length) {
  return scratch_at({2 * kFloat, 4 * kRepeatBytes, 0, 2 * kRepeatBytes}, length);
}

ScratchSize scratch_for_sum(int64_t columns, int64_t element) {
  return exactly(in_blocks(round_up(columns * element, kRepeatBytes) / kRepeatBytes * element));
}

ScratchSize scratch_for_mean(int64_t columns, int64_t element, int64_t accumulator) {
  const int64_t widened = accumulator > element ? round_up(columns, 16) * accumulator : 0;
  return exactly(widened + in_blocks(round_up(columns, 256) / 256 * accumulator));
}

ScratchSize scratch_for_pattern(Reducer reducer, Matrix source, bool last_axis, bool reuses_source) {
  const int64_t row = source.columns * source.element;
  if (!last_axis) return exactly(reuses_source ? 0 : power_of_two_up_to(source.rows - 1) * in_blocks(row));
  // Bytes are widened to halves first, so their own place is of no use.
  if (source.element == 1) return exactly(2 * in_blocks(row) + source.rows * kBlockBytes);
  if (reuses_source) return exactly(reducer == Reducer::Product ? kRepeatBytes : 0);
  const int64_t folded = power_of_two_up_to(source.rows > 1 ? row - 1 : row);
  switch (reducer) {
    case Reducer::Sum: return exactly(row <= kRepeatBytes ? 0 : source.rows * folded);
    case Reducer::Product: return exactly(kRepeatBytes + in_blocks(folded) + source.rows * kBlockBytes);
    default: return exactly(row <= kBlockBytes ? 0 : source.rows * (row < kRepeatBytes ? kBlockBytes : kRepeatBytes));
  }
}

ScratchSize scratch_for_cumulative_sum(Matrix source, bool last_axis) {
  if (!last_axis) return exactly(is_narrow(source) ? count_of(source) * kFloat : 0);
  return by_rows(16 * source.columns * (source.element + kFloat), round_up(source.rows, 16) / 16);
}

ScratchSize scratch_for_top_k(int64_t rows, int64_t columns, bool small, bool is_given_indices, bool largest) {
  const int64_t index = is_given_indices ? 0 : sizeof(int32_t), record = 8;
  if (!small) return exactly(columns * (2 * record + index));
  return exactly(2 * kBlockBytes + rows * columns * (record + index + (largest ? 0 : kFloat)));
}

ScratchSize scratch_for_broadcast(Matrix to, Matrix from) {
  if (to.element > 1) return scratch_for_wide_broadcast(to, from);
  // Bytes are broadcast as halves.
  to.element = 2;
  const ScratchSize own = scratch_for_wide_broadcast(to, from);
  return plus({std::max(own.least, kBlockBytes), std::max(own.most, kBlockBytes)},
              in_blocks(2 * count_of(from)) + in_blocks(2 * count_of(to)));
}

ScratchSize scratch_for_pad(int64_t count) { return scratch_at({64, 4 * kRepeatBytes}, round_up(count, 16)); }

ScratchSize scratch_for_transpose(int type, int64_t positions, int64_t element) {
  const int64_t fractal = 16 * 16 * element;
  if (type == 1 || type == 2) return {fractal, positions * 16 * element};
  return exactly(type >= 3 && type <= 6 ? 2 * fractal : 0);
}

ScratchSize scratch_for_trans_data(Volume shape, bool packs, bool fractal) {
  const int64_t batch = round_up(shape.batch, 16), channels = round_up(shape.channels, 16);
  const int64_t channel = 2 * shape.depth * round_up(shape.pixels, 16), sample = channels * channel;
  if (!fractal) return exactly(sample + (packs ? channel : 2 * kRepeatBytes));
  if (packs)
    return exactly(batch * sample + std::max(shape.channels * channel, 2 * batch * shape.depth * shape.pixels));
  return exactly((batch == shape.batch && channels == shape.channels ? 1 : 2) * batch * sample);
}

ScratchSize scratch_for_select(int64_t count, int64_t copied_mask) {
  const auto for_elements = [](int64_t at_once) { return 2 * std::max<int64_t>(round_up(at_once, 32), 256) + 512; };
  return plus({for_elements(std::min<int64_t>(count, 4096)), for_elements(count)}, in_blocks(count * copied_mask));
}

ScratchSize scratch_for_quantize(int64_t count) { return scratch_at({2, 2 * kRepeatBytes}, round_up(count, 16)); }

ScratchSize scratch_for_dequantize(int64_t rows, int64_t columns) {
  return plus(by_rows(columns * kFloat, rows), columns * kFloat + kRepeatBytes + kBlockBytes);
}

ScratchSize scratch_for_antiquantize(Matrix source, int64_t scales, bool transposed, bool to_half) {
  if (to_half) return {};
  if (scales == 1) return {4 * kRepeatBytes, count_of(source) * kFloat};
  return exactly(transposed ? 80 * scales * kFloat : 2 * scales * kFloat + source.rows * kRepeatBytes);
}

}  // namespace ascendc_sim::library
