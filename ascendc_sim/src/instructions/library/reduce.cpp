#include "ascendc_sim/library/reduce.h"

#include <numeric>

#include "instructions/library/call.h"

namespace ascendc_sim::library {
namespace {

// A fold across a repeat costs seven cycles on top of the pass that folds the repeats together.
constexpr Work kFoldRows{3, 1, 7};

float combine(Fold fold, float a, float b) {
  switch (fold) {
    case Fold::Product: return a * b;
    case Fold::Max: return maximum(a, b);
    case Fold::Min: return minimum(a, b);
    default: return a + b;
  }
}

Reducer reducer_of(Fold fold) {
  if (fold == Fold::Max || fold == Fold::Min) return Reducer::Extreme;
  return fold == Fold::Product ? Reducer::Product : Reducer::Sum;
}

// Neighbours pair up level by level, as in the vector unit, and each level rounds to the accumulator's type.
float fold_as_tree(Fold fold, Row values, DType accumulator) {
  const size_t total = values.size();
  for (size_t count = total; count > 1; count = (count + 1) / 2) {
    for (size_t i = 0; i < count / 2; ++i)
      values[i] = rounded_to(accumulator, combine(fold, values[2 * i], values[2 * i + 1]));
    if (count % 2 != 0) values[count / 2] = values[count - 1];
  }
  return fold == Fold::Mean ? values[0] / total : values[0];
}

// Sums, maxima and minima of the integers that float cannot hold.
void fold_wide_integers(Fold fold, const Operand& result, const Operand& x, bool last_axis) {
  with_type(x.dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
      for (int64_t kept = 0; kept < (last_axis ? x.grid.rows : x.grid.columns); ++kept) {
        const auto at = [&](int64_t i) {
          return *reinterpret_cast<const T*>(last_axis ? x.data(kept, i) : x.data(i, kept));
        };
        T folded = at(0);
        for (int64_t i = 1; i < (last_axis ? x.grid.columns : x.grid.rows); ++i)
          folded = fold == Fold::Max   ? std::max(folded, at(i))
                   : fold == Fold::Min ? std::min(folded, at(i))
                                       : folded + at(i);
        *reinterpret_cast<T*>(last_axis ? result.data(kept) : result.data(0, kept)) = folded;
      }
    }
  });
}

}  // namespace

void sum_rows(Fold fold, Tensor dst, Tensor src, DType accumulator, AscendC::SumParams shape, const Context& context) {
  Call call(context);
  call.require_matrix("outter", shape.outter, "inner", shape.inner, src.dtype);
  call.require("n", shape.n, 1, shape.inner);
  const Operand sums = call.output("dst", dst, {shape.outter, 1});
  const Operand x = call.input("src", src, {shape.outter, shape.n, shape.inner});
  call.needs_scratch(fold == Fold::Mean ? scratch_for_mean(shape.n, x.access->element, size_of(accumulator))
                                        : scratch_for_sum(shape.n, x.access->element));
  call.by_row({sums}, {x}, shape.n);
  if (!call.issue(x, {2, 7, 7})) return;
  for (int64_t row = 0; row < shape.outter; ++row) sums.set(row, 0, fold_as_tree(fold, x.load(row), accumulator));
}

void reduce_axis(Fold fold, Tensor dst, Tensor src, bool last_axis, const uint32_t shape[], bool is_padded,
                 const Context& context) {
  const int64_t rows = shape[0], columns = shape[1];
  const int64_t pitch = is_padded ? padded(columns, src.dtype) : columns;
  Call call(context);
  call.require_matrix("srcShape[0]", rows, "srcShape[1]", pitch, src.dtype);
  const Operand result = call.output("dst", dst, last_axis ? Grid(rows, 1) : Grid(1, columns));
  const Operand x = call.input("src", src, {rows, columns, pitch});
  call.may_reuse(x);
  call.needs_scratch(scratch_for_pattern(reducer_of(fold), x.matrix(), last_axis, context.reuses_source));
  last_axis ? call.by_row({result}, {x}, columns) : call.by_element({result}, {x});
  if (!call.issue(x, last_axis ? kFoldRows : Work{4, 1})) return;
  if (src.dtype >= DType::Int32 && src.dtype <= DType::UInt64) return fold_wide_integers(fold, result, x, last_axis);
  if (last_axis) {
    for (int64_t row = 0; row < rows; ++row) result.set(row, 0, fold_as_tree(fold, x.load(row), src.dtype));
    return;
  }
  Row column(rows);
  for (int64_t i = 0; i < columns; ++i) {
    for (int64_t row = 0; row < rows; ++row) column[row] = x.get(row, i);
    result.set(0, i, fold_as_tree(fold, column, src.dtype));
  }
}

void cumulative_sum(Tensor dst, Tensor last_row, Tensor src, bool last_axis, AscendC::CumSumInfo shape,
                    const Context& context) {
  const int64_t rows = shape.outter, columns = shape.inner;
  Call call(context);
  call.require_matrix("outter", rows, "inner", columns, src.dtype);
  const Operand sums = call.output("dst", dst, {rows, columns});
  const Operand last = call.output("lastRow", last_row, {1, columns});
  const Operand x = call.input("src", src, {rows, columns});
  call.may_share(sums, {x});
  call.needs_scratch(scratch_for_cumulative_sum(x.matrix(), last_axis));
  if (!last_axis) call.by_element({last}, {x});
  call.also_depends = [&](const Instruction::Dependency& depends) {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t i = 0; last_axis && i < columns; ++i) {
        depends(sums.bytes_of(row, i, columns - i), *x.access, x.bytes_of(row, i, 1));
        if (last && row + 1 == rows) depends(last.bytes_of(0, i, columns - i), *x.access, x.bytes_of(row, i, 1));
      }
      for (int64_t later = row; !last_axis && later < rows; ++later)
        depends(sums.bytes_of(later, 0, columns), *x.access, x.bytes_of(row, 0, columns));
    }
  };
  if (!call.issue(x, {static_cast<uint32_t>(last_axis ? columns : rows), last_axis ? 3.0f : 1.0f})) return;
  Row above(columns);
  for (int64_t row = 0; row < rows; ++row) {
    Row values = x.load(row);
    for (int64_t i = last_axis; i < columns; ++i) values[i] += last_axis ? values[i - 1] : above[i];
    sums.store(row, values);
    above = std::move(values);
  }
  last.store(0, above);
}

void top_k(const TopKOperands& operands, int32_t k, AscendC::TopKInfo shape, AscendC::TopKMode mode, bool largest,
           const Context& context) {
  const bool small = mode == AscendC::TopKMode::TOPK_NSMALL;
  const int64_t rows = shape.outter;
  const DType dtype = operands.src.dtype;
  Call call(context);
  call.require_matrix("outter", rows, "inner", shape.inner, dtype);
  call.require("inner", shape.inner, 32, small ? 32 : 4096);
  call.require_multiple("inner", shape.inner, 32);
  call.require("n", shape.n, 1, shape.inner);
  call.require("k", k, 1, shape.n);
  const Operand values = call.output("dstValue", operands.values, {rows, k, small ? k : padded(k, dtype)});
  const Operand indices = call.output("dstIndex", operands.indices, {rows, k, small ? k : padded(k, DType::Int32)});
  // The padding is sorted too, so it has to hold values that lose.
  const Operand x = call.input("src", operands.src, {rows, shape.inner});
  const Operand names = call.input("srcIndex", operands.src_indices, {small ? rows : 1, shape.inner});
  const Operand finished = call.input("finish", operands.finished, {rows, 1});
  call.needs_scratch(scratch_for_top_k(rows, shape.inner, small, static_cast<bool>(names), largest));
  call.by_row({values, indices}, {x}, shape.inner);
  call.by_row({indices}, {names}, shape.n);
  call.by_row({indices}, {finished});
  if (!call.issue(x, {static_cast<uint32_t>(4 * (small ? 1 : rows)), 64})) return;

  std::vector<int32_t> order(shape.inner);
  for (int64_t row = 0; row < rows; ++row) {
    const Row keys = x.load(row);
    // NaN comes first in either direction, and ties keep their order.
    const auto rank = [&](int32_t i) {
      return std::tuple(keys[i] == keys[i], keys[i] != keys[i] ? 0 : largest ? -keys[i] : keys[i], i);
    };
    std::iota(order.begin(), order.end(), 0);
    std::partial_sort(order.begin(), order.begin() + k, order.end(),
                      [&](int32_t a, int32_t b) { return rank(a) < rank(b); });
    for (int32_t i = 0; i < k; ++i) {
      values.set(row, i, keys[order[i]]);
      indices.set(row, i, finished && finished.get(row) != 0 ? shape.n : names ? names.get(row, order[i]) : order[i]);
    }
  }
}

}  // namespace ascendc_sim::library
