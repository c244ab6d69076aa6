#include "ascendc_sim/library/normalize.h"

#include "instructions/library/call.h"

namespace ascendc_sim::library {
namespace {

Grid require_shape(const Call& call, NormShape shape, DType dtype) {
  call.require_matrix(term("number-of-rows"), shape.rows, term("padded-row-length"), shape.padded_columns, dtype);
  call.require(term("original-row-length"), shape.columns, 1, shape.padded_columns);
  if (shape.is_basic_block) call.check_basic_block(shape.rows, shape.padded_columns, 64);
  return {shape.rows, shape.padded_columns};
}

ScratchSize scratch_for(const LayerNormForm& form, Matrix source, bool reuses_source) {
  const DType weight = form.gamma.dtype != DType::Other ? form.gamma.dtype : form.beta.dtype;
  if (form.is_given_statistics) return scratch_for_normalize(source, weight == DType::Half ? 2 : 4);
  return form.sums_padding ? scratch_for_layer_norm(source, reuses_source) : scratch_for_layer_norm_with_rstd(source);
}

// Gamma and beta, which need not cover the padding. There the result is zero.
Row weights_of(const Operand& operand, float absent, int64_t padded_columns) {
  Row weights = operand.load(0, absent);
  weights.resize(padded_columns);
  return weights;
}

void subtract(Row& values, float mean) {
  for (float& value : values) value -= mean;
}

}  // namespace

void rms_norm(Tensor result, Tensor source, Tensor scale, float epsilon, float reciprocal, NormShape shape,
              const Context& context) {
  Call call(context);
  const Grid grid = require_shape(call, shape, source.dtype);
  const Operand dst = call.output("dst", result, grid);
  const Operand src = call.input("src", source, grid);
  const Operand gamma = call.input("gamma", scale, {1, grid.columns});
  call.may_share(dst, {src});
  call.needs_scratch(scratch_for_rms_norm(src.matrix()), {shape.rows_at_once, rms_norm_row_bytes(src.matrix())});
  call.by_element({dst}, {src, gamma});
  call.by_row({dst}, {src}, shape.columns);
  if (!call.issue(src, {9, 4, 10})) return;
  const Row weights = gamma.load(0);
  for (int64_t row = 0; row < grid.rows; ++row) {
    Row values = src.load(row);
    const float factor = 1 / std::sqrt(dot(values, values, shape.columns) * reciprocal + epsilon);
    for (int64_t i = 0; i < grid.columns; ++i) values[i] = values[i] * factor * weights[i];
    dst.store(row, values);
  }
}

void layer_norm(const LayerNormForm& form, NormShape shape, const Context& context) {
  Call call(context);
  const Grid grid = require_shape(call, shape, form.src.dtype), per_row(grid.rows, 1), per_column(1, shape.columns);
  if (form.residual.dtype != DType::Other) call.require("hLength", grid.columns, 1, 2040);
  const auto statistic = [&](Name role, const Tensor& tensor) {
    return form.is_given_statistics ? call.input(role, tensor, per_row) : call.output(role, tensor, per_row);
  };
  const Operand dst = call.output("dst", form.dst, grid);
  const Operand rstds = call.output("rstd", form.rstd, per_row);
  const Operand means = statistic("mean", form.mean);
  const Operand variances = statistic("variance", form.variance);
  const Operand src = call.input("src", form.src, grid);
  const Operand residual = call.input("gx", form.residual, grid);
  const Operand gamma = call.input("gamma", form.gamma, per_column);
  const Operand beta = call.input("beta", form.beta, per_column);
  if (form.in_place) call.may_share(dst, {src});
  call.may_reuse(src);
  call.needs_scratch(scratch_for(form, src.matrix(), context.reuses_source),
                     {shape.rows_at_once, layer_norm_row_bytes(src.matrix(), context.reuses_source)});
  const int64_t summed = form.sums_padding ? grid.columns : shape.columns;
  call.by_element({dst}, {src, residual, gamma, beta});
  if (form.is_given_statistics) {
    call.by_row({dst}, {means, variances});
    call.by_row({rstds}, {variances});
  } else {
    call.by_row({dst, means, variances, rstds}, {src, residual}, summed);
  }
  if (!call.issue(src, form.is_given_statistics ? Work{8, 4, 2} : Work{16, residual ? 9.0f : 7.0f, 18})) return;

  const Row scales = weights_of(gamma, 1, grid.columns), shifts = weights_of(beta, 0, grid.columns);
  for (int64_t row = 0; row < grid.rows; ++row) {
    Row values = src.load(row);
    if (residual) {
      const Row added = residual.load(row);
      for (int64_t i = 0; i < grid.columns; ++i) values[i] = form.alpha * values[i] + added[i];
    }
    const float mean = form.is_given_statistics ? means.get(row) : sum_of(values, summed) / shape.columns;
    subtract(values, mean);
    const float variance =
        form.is_given_statistics ? variances.get(row) : dot(values, values, shape.columns) / shape.columns;
    const float rstd = 1 / std::sqrt(variance + form.epsilon);
    for (int64_t i = 0; i < grid.columns; ++i) values[i] = values[i] * rstd * scales[i] + shifts[i];
    dst.store(row, values);
    rstds.set(row, 0, rstd);
    if (form.is_given_statistics) continue;
    means.set(row, 0, mean);
    variances.set(row, 0, variance);
  }
}

void layer_norm_gradient(const LayerNormGradOperands& operands, float epsilon, NormShape shape,
                         const Context& context) {
  Call call(context);
  const Grid grid = require_shape(call, shape, operands.x.dtype), per_row(grid.rows, 1);
  const Operand dx = call.output("pdX", operands.dx, grid);
  const Operand normalized = call.output("resForGamma", operands.normalized, grid);
  const Operand dy = call.input("dy", operands.dy, grid);
  const Operand x = call.input("x", operands.x, grid);
  const Operand variances = call.input("variance", operands.variance, per_row);
  const Operand means = call.input("mean", operands.mean, per_row);
  const Operand gamma = call.input("gamma", operands.gamma, {1, shape.columns});
  call.may_share(dx, {dy, x});
  call.may_share(normalized, {dy, x});
  if (x.access->start != normalized.access->start) call.may_reuse(x);
  call.needs_scratch(scratch_for_layer_norm_gradient(x.matrix(), context.reuses_source));
  call.by_element({dx, normalized}, {x});
  call.by_row({dx, normalized}, {variances, means});
  call.by_row({dx}, {dy, x, gamma}, shape.columns);
  if (!call.issue(x, {28, 16, 28})) return;

  const Row scales = weights_of(gamma, 1, grid.columns);
  for (int64_t row = 0; row < grid.rows; ++row) {
    Row centred = x.load(row), gradient = dy.load(row);
    subtract(centred, means.get(row));
    for (int64_t i = 0; i < grid.columns; ++i) gradient[i] *= scales[i];
    const float rstd = 1 / std::sqrt(static_cast<float>(variances.get(row)) + epsilon);
    const float by_variance = -rstd * rstd * rstd * dot(gradient, centred, shape.columns) / shape.columns;
    const float by_mean =
        -(rstd * sum_of(gradient, shape.columns) + by_variance * sum_of(centred, shape.columns)) / shape.columns;
    for (int64_t i = 0; i < grid.columns; ++i) {
      gradient[i] = gradient[i] * rstd + by_variance * centred[i] + by_mean;
      centred[i] *= rstd;
    }
    dx.store(row, gradient);
    normalized.store(row, centred);
  }
}

void layer_norm_weight_gradients(Tensor for_gamma, Tensor for_beta, Tensor normalized, Tensor gradient, NormShape shape,
                                 const Context& context) {
  Call call(context);
  const Grid grid = require_shape(call, shape, gradient.dtype);
  const Operand dgamma = call.output("pdGamma", for_gamma, {1, grid.columns});
  const Operand dbeta = call.output("pdBeta", for_beta, {1, grid.columns});
  const Operand x = call.input("resForGamma", normalized, grid);
  const Operand dy = call.input("dy", gradient, grid);
  call.may_share(dgamma, {x, dy});
  call.may_share(dbeta, {x, dy});
  if (dy.access->start != dbeta.access->start) call.may_reuse(dy);
  call.needs_scratch(scratch_for_weight_gradients(dy.matrix()));
  call.by_element({dgamma, dbeta}, {dy});
  call.by_element({dgamma}, {x});
  if (!call.issue(dy, {5, 3})) return;
  Row products(grid.columns), sums(grid.columns);
  for (int64_t row = 0; row < grid.rows; ++row) {
    const Row values = x.load(row), slopes = dy.load(row);
    for (int64_t i = 0; i < grid.columns; ++i) {
      products[i] += values[i] * slopes[i];
      sums[i] += slopes[i];
    }
  }
  dgamma.store(0, products);
  dbeta.store(0, sums);
}

void welford_update(const WelfordOperands& operands, Tensor source, AscendC::WelfordUpdateParam parameters,
                    bool in_place, const Context& context) {
  Call call(context);
  call.require("rnLength", parameters.rnLength, 1, 1);
  call.require_matrix("rnLength", 1, "abLength", parameters.abLength, source.dtype);
  call.require("abComputeLength", parameters.abComputeLength, 1, parameters.abLength);
  // With isInplace, the elements beyond the computed ones are carried over.
  const Grid grid(1, in_place ? parameters.abLength : parameters.abComputeLength);
  const Operand mean = call.output("outputMean", operands.mean, grid);
  const Operand squares = call.output("outputVariance", operands.variance, grid);
  const Operand earlier_mean = call.input("inputMean", operands.earlier_mean, grid);
  const Operand earlier_squares = call.input("inputVariance", operands.earlier_variance, grid);
  const Operand x = call.input("inputX", source, {1, parameters.abComputeLength});
  call.may_share(mean, {earlier_mean});
  call.may_share(squares, {earlier_squares});
  call.may_reuse(x);
  call.needs_scratch(scratch_for_welford_update(x.matrix(), context.reuses_source));
  call.by_element({mean, squares}, {earlier_mean, x});
  call.by_element({squares}, {earlier_squares});
  if (!call.issue(x, {6, 6})) return;
  Row means = earlier_mean.load(0), sums = earlier_squares.load(0);
  const Row values = x.load(0);
  for (size_t i = 0; i < values.size(); ++i) {
    const float step = values[i] - means[i];
    means[i] += step * parameters.nRec;
    sums[i] += step * (values[i] - means[i]);
  }
  mean.store(0, means);
  squares.store(0, sums);
}

void welford_finalize(const WelfordOperands& operands, Tensor given_counts,
                      const AscendC::WelfordFinalizePara& parameters, bool corrects, const Context& context) {
  const int64_t length = parameters.abLength;
  Call call(context);
  call.require("abLength", length, 1, ub_bytes() / 2);
  call.require_multiple("abLength", length, elements_in_a_block(DType::Float));
  const Operand mean = call.output("outputMean", operands.mean, {1, 1});
  const Operand variance = call.output("outputVariance", operands.variance, {1, 1});
  const Operand part_means = call.input("inputMean", operands.earlier_mean, {1, length});
  const Operand part_squares = call.input("inputVariance", operands.earlier_variance, {1, length});
  const Operand counts = call.input("counts", given_counts, {1, length});
  if (!counts) {
    call.require("headCountLength + tailCountLength", int64_t{parameters.headCountLength} + parameters.tailCountLength,
                 length, length);
  }
  call.needs_scratch(scratch_for_welford_finalize(length));
  call.by_row({mean, variance}, {part_means, counts}, length);
  call.by_row({variance}, {part_squares}, length);
  if (!call.issue(part_means, {12, 8, 14})) return;

  const bool has_tail = !counts && parameters.tailCountLength != 0;
  Row weights = counts.load(0, has_tail ? parameters.tailCount : parameters.rnLength);
  if (has_tail) std::fill_n(weights.begin(), parameters.headCountLength, parameters.headCount);
  Row values = part_means.load(0);
  const float overall =
      counts || has_tail ? dot(values, weights, length) * parameters.rRec : sum_of(values, length) * parameters.abRec;
  for (float& value : values) value = (value - overall) * (value - overall);
  const float squares = sum_of(part_squares.load(0), length) + dot(values, weights, length);
  mean.set(0, 0, overall);
  variance.set(0, 0, squares * (corrects ? parameters.rRecWithCorrection : parameters.rRec));
}

}  // namespace ascendc_sim::library
