#include "matmul/problem.h"

#include "machine/finding.h"

namespace ascendc_sim {
namespace {

void require_range(const char* call, Name parameter, int64_t value, int64_t least, int64_t most, Site site) {
  if (least <= value && value <= most) return;
  Finding("bad-parameter.range", site)
      .with("call", call)
      .with("parameter", parameter)
      .with("value", value)
      .with("least", least)
      .with("most", most);
  stop_core(Stop::Exception);
}

void require_base(const char* field, int64_t value, int64_t unit, Site site) {
  require_range("Matmul", field, value, 1, 4095, site);
  if (value % unit == 0) return;
  Finding("bad-parameter.multiple", site)
      .with("call", "Matmul")
      .with("parameter", field)
      .with("value", value)
      .with("unit", unit);
  stop_core(Stop::Exception);
}

void require_depth(const char* field, int64_t depth, const char* steps, int64_t outer, int64_t along_k, Site site) {
  if (outer > 0 && along_k > 0 && (depth == outer * along_k || depth == 2 * outer * along_k)) return;
  Finding("bad-parameter.matmul-depth", site)
      .with("field", field)
      .with("depth", depth)
      .with("steps", steps)
      .with("single", outer * along_k)
      .with("double", 2 * outer * along_k);
  stop_core(Stop::Exception);
}

void require_whole_k(const char* field, int64_t step, const char* k_field, int64_t k_step, const TCubeTiling& tiling,
                     Site site) {
  if (step == 1 || k_step * tiling.baseK >= tiling.singleCoreK) return;
  Finding("bad-parameter.matmul-step", site).with("field", field).with("step", step).with("k_field", k_field);
  stop_core(Stop::Exception);
}

// Rows longer than the pitch between them would run into each other.
void require_within(const char* matrix, const char* axis, int64_t single, int64_t rows, int64_t whole, const char* call,
                    Site site) {
  if (single <= whole || rows == 1) return;
  Finding("bad-parameter.matmul-shape", site)
      .with("call", call)
      .with("matrix", matrix)
      .with("axis", axis)
      .with("single", single)
      .with("whole", whole);
  stop_core(Stop::Exception);
}

}  // namespace

void require_room(Name blocks, int64_t bytes, Hardware memory, Site site) {
  if (bytes <= spec_of(memory).bytes) return;
  Finding("local-overflow.matmul", site)
      .with("blocks", blocks)
      .with("bytes", bytes)
      .with("memory", spec_of(memory).name)
      .with("capacity", spec_of(memory).bytes);
  stop_core(Stop::Exception);
}

void refuse_order(const char* call, const char* missing, Site site) {
  Finding("bad-parameter.matmul-order", site).with("call", call).with("missing", missing);
  stop_core(Stop::Exception);
}

void refuse_as_not_simulated(Name name, Site site) {
  Finding("not-simulated.name", site).with("name", name);
  stop_core(Stop::Exception);
}

int64_t Problem::c_fractal_width() const {
  return config().isEnableChannelSplit ? 8 : c_element() == 1 ? 32 : kFractalRows;
}

int64_t Problem::block_count() const {
  const int64_t along_k = config().isPartialOutput ? ceil_div(tiling.singleCoreK, tiling.baseK) : 1;
  return ceil_div(tiling.singleCoreM, tiling.baseM) * ceil_div(tiling.singleCoreN, tiling.baseN) * along_k;
}

Block Problem::block(int64_t index) const {
  const int64_t depth = config().isPartialOutput ? tiling.baseK : tiling.singleCoreK;
  const int64_t along_k = ceil_div(tiling.singleCoreK, depth), k = index % along_k * depth, at = index / along_k;
  const int64_t down = ceil_div(tiling.singleCoreM, tiling.baseM), across = ceil_div(tiling.singleCoreN, tiling.baseN);
  const int64_t i = tiling.iterateOrder == 1 ? at / across : at % down;
  const int64_t j = tiling.iterateOrder == 1 ? at % across : at / down;
  const bool skipped = spec->triangle == Triangle::Upper ? i > j : spec->triangle == Triangle::Lower && i < j;
  const int64_t row = i * tiling.baseM, column = j * tiling.baseN;
  return {row,
          column,
          skipped ? 0 : std::min<int64_t>(tiling.baseM, tiling.singleCoreM - row),
          std::min<int64_t>(tiling.baseN, tiling.singleCoreN - column),
          k,
          std::min<int64_t>(k + depth, tiling.singleCoreK)};
}

Destination Problem::matrix_at(const Global& origin, int64_t rows, int64_t columns, uint8_t atomic) const {
  switch (spec->c.format) {
    case CubeFormat::NZ: return {origin, round_up(rows, kFractalRows), atomic};
    case CubeFormat::COLUMN_MAJOR: return {origin, rows, atomic};
    case CubeFormat::ND_ALIGN: return {origin, round_up(columns, kBlockBytes / c_element()), atomic};
    default: return {origin, columns, atomic};
  }
}

Destination Problem::whole_c_at(const Global& origin, uint8_t atomic) const {
  return matrix_at(origin, tiling.M, c_pitch > 0 ? c_pitch : tiling.N, atomic);
}

Destination Problem::place_of(const Block& block, Destination matrix) const {
  const CubeFormat format = spec->c.format;
  const int64_t skipped = format == CubeFormat::NZ ? block.column * matrix.pitch + block.row * c_fractal_width()
                          : format == CubeFormat::COLUMN_MAJOR ? block.column * matrix.pitch + block.row
                                                               : block.row * matrix.pitch + block.column;
  matrix.origin = advanced(matrix.origin, skipped * c_element());
  return matrix;
}

int64_t Problem::bytes_of_matrix(int64_t rows, int64_t columns) const {
  const CubeFormat format = spec->c.format;
  const int64_t lines = format == CubeFormat::NZ             ? round_up(columns, c_fractal_width())
                        : format == CubeFormat::COLUMN_MAJOR ? columns
                                                             : rows;
  return lines * matrix_at({}, rows, columns, 0).pitch * c_element();
}

void check_tiling(const Problem& problem, Site site) {
  const TCubeTiling& tiling = problem.tiling;
  const MatmulSpec& spec = *problem.spec;
  const int64_t bits = bits_of(spec.a.dtype), m = tiling.baseM, n = tiling.baseN, k = tiling.baseK;
  require_base("baseM", m, kFractalRows, site);
  require_base("baseN", n, kFractalRows, site);
  require_base("baseK", k, spec.is_mx() ? kScaleFractalDepth : std::min(kFractalRows, c0_of(spec.a.dtype)), site);
  const auto copies = [](int32_t double_buffer) { return double_buffer == 2 ? 2 : 1; };
  require_room("baseM x baseK x dbL0A", m * k * bits / 8 * copies(tiling.dbL0A), Hardware::L0A, site);
  require_room("baseN x baseK x dbL0B", n * k * bits / 8 * copies(tiling.dbL0B), Hardware::L0B, site);
  require_room("baseM x baseN x dbL0C", m * n * 4 * copies(tiling.dbL0C), Hardware::L0C, site);
  require_depth("depthA1", tiling.depthA1, "stepM x stepKa", tiling.stepM, tiling.stepKa, site);
  require_depth("depthB1", tiling.depthB1, "stepN x stepKb", tiling.stepN, tiling.stepKb, site);
  require_room(term("blocks-of-depth"), (m * tiling.depthA1 + n * tiling.depthB1) * k * bits / 8, Hardware::L1, site);
  if (!problem.config().doMultiDataLoad) return;
  require_whole_k("stepM", tiling.stepM, "stepKa", tiling.stepKa, tiling, site);
  require_whole_k("stepN", tiling.stepN, "stepKb", tiling.stepKb, tiling, site);
}

void check_ready(const Problem& problem, const char* call, Site site) {
  const TCubeTiling& tiling = problem.tiling;
  const MatmulSpec& spec = *problem.spec;
  const bool needs_scale =
      spec.c.position != TPosition::CO1 && quant_mode_for(spec.c.dtype, sum_type_of(spec.a.dtype)) >= DEQF16;
  const char* missing = tiling.baseM == 0                                         ? "Init"
                        : !problem.a.is_set                                       ? "SetTensorA"
                        : !problem.b.is_set                                       ? "SetTensorB"
                        : spec.is_mx() && !problem.scale_a.is_set                 ? "SetTensorScaleA"
                        : spec.is_mx() && !problem.scale_b.is_set                 ? "SetTensorScaleB"
                        : needs_scale && !problem.scale && !problem.scales.is_set ? "SetQuantScalar"
                                                                                  : nullptr;
  if (missing != nullptr) refuse_order(call, missing, site);
  const int64_t m = tiling.singleCoreM, n = tiling.singleCoreN, k = tiling.singleCoreK;
  require_range(call, "singleCoreM", m, 1, INT32_MAX, site);
  require_range(call, "singleCoreN", n, 1, INT32_MAX, site);
  require_range(call, "singleCoreK", k, 1, INT32_MAX, site);
  problem.a.transposed ? require_within("A", "M", m, k, tiling.M, call, site)
                       : require_within("A", "K", k, m, tiling.Ka, call, site);
  problem.b.transposed ? require_within("B", "K", k, n, tiling.Kb, call, site)
                       : require_within("B", "N", n, k, tiling.N, call, site);
  if (problem.bias.is_set) require_room(term("sums-of-bias"), tiling.baseN * 4, Hardware::BIAS, site);
}

}  // namespace ascendc_sim
