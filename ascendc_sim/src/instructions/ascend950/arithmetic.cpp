// Takes the calls that every chip has to the loops that they share, or else to the rows of operations.def.
#include "ascendc_sim/ascend950/operations.h"
#include "ascendc_sim/elementwise.h"
#include "ascendc_sim/fused.h"
#include "ascendc_sim/shift.h"
#include "instructions/lanes.h"
#include "instructions/numbers.h"

namespace ascendc_sim::ascend950 {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;

enum class Form { UNARY, SCALAR, BINARY };

template <typename... Types>
bool is_among(DType dtype) {
  return ((dtype == kDType<Types>) || ...);
}

struct Row {
  const char* name;
  Form form;
  bool (*has_shared_loop)(DType);
};

constexpr Row kRows[] = {
#define ASC_ELEMENTWISE(form, name, result) {#name, Form::form, is_among<ASC_DTYPES_OF_##name>},
#include "ascendc_sim/elementwise.def"
#undef ASC_ELEMENTWISE
};

Operation operation_of(Elementwise op) {
  switch (op) {
#define ASC_SAME(name) \
  case Elementwise::name: return Operation::name;
#define ASC_ALSO_WITH_SCALAR(name) \
  case Elementwise::name##s: ASC_SAME(name)
    // clang-format off
    ASC_ALSO_WITH_SCALAR(Add) ASC_ALSO_WITH_SCALAR(Mul) ASC_ALSO_WITH_SCALAR(Max) ASC_ALSO_WITH_SCALAR(Min)
    ASC_SAME(Sub) ASC_SAME(Div) ASC_SAME(AddRelu) ASC_SAME(SubRelu) ASC_SAME(And) ASC_SAME(Or) ASC_SAME(Not)
    ASC_SAME(Abs) ASC_SAME(Relu) ASC_SAME(Exp) ASC_SAME(Ln) ASC_SAME(Sqrt) ASC_SAME(Rsqrt) ASC_SAME(Reciprocal)
    case Elementwise::LeakyRelu: break;
    // clang-format on
  }
  return Operation::Prelu;
}

Source tensor_source(const char* role, const Local& tensor) {
  return {role, Source::Kind::Tensor, tensor.dtype_, tensor};
}

Source value_source(DType dtype, const void* value, Site site) {
  Source source{"scalarValue", Source::Kind::Value, dtype};
  read_argument(value, size_of(dtype), site);
  std::memcpy(&source.bits, value, size_of(dtype));
  return source;
}

CMPMODE mirrored(CMPMODE mode) {
  switch (mode) {
    case CMPMODE::LT: return CMPMODE::GT;
    case CMPMODE::GT: return CMPMODE::LT;
    case CMPMODE::LE: return CMPMODE::GE;
    case CMPMODE::GE: return CMPMODE::LE;
    default: return mode;
  }
}

// The scalar, where a value of any dtype may be read.
struct Scalar {
  Scalar(const char* call, const Source& source, Site site) {
    const uint64_t bits = value_of(call, source, site);
    std::memcpy(bytes, &bits, sizeof bytes);
  }

  alignas(8) uint8_t bytes[8];
};

}  // namespace

void elementwise(Elementwise op, DType dtype, const Local& dst, const Local& a, const void* b, const Lanes& lanes,
                 Site site) {
  const Row& row = kRows[static_cast<int>(op)];
  const Operation operation = operation_of(op);
  const Manner manner{operation == Operation::Div ||
                      (operation >= Operation::Exp && operation <= Operation::Reciprocal)};
  const bool is_usual = core_at(site).registers.control == kUsualControl || is_among<half, float>(dtype);
  if (row.has_shared_loop(dtype) && !manner.flushes_subnormals && is_usual)
    return ascendc_sim::elementwise(op, dtype, dst, a, b, lanes, site);
  if (row.form == Form::UNARY)
    return compute(row.name, {{operation, dst}}, {tensor_source("src", a)}, lanes, site, manner);
  const bool is_binary = row.form == Form::BINARY;
  compute(row.name, {{operation, dst}},
          {tensor_source(is_binary ? "src0" : "src", a),
           is_binary ? tensor_source("src1", *static_cast<const Local*>(b)) : value_source(dtype, b, site)},
          lanes, site, manner);
}

void fused(Fused op, const Local& dst, DType to, const Local& a, const void* b, DType from, const Lanes& lanes,
           Site site) {
  if (is_among<half, float, int16_t>(from)) return ascendc_sim::fused(op, dst, to, a, b, from, lanes, site);
  static constexpr std::pair<const char*, bool> kNames[] = {
#define ASC_FUSED(form, name, reads_dst, result) {#name, reads_dst},
#include "ascendc_sim/fused.def"
#undef ASC_FUSED
  };
  const auto [name, reads_dst] = kNames[static_cast<int>(op)];
  const Operation operation = op == Fused::Axpy || op == Fused::MulAddDst ? Operation::Fma
                              : op == Fused::FusedMulAdd                  ? Operation::MulDstAdd
                              : op == Fused::AddReluCast                  ? Operation::AddRelu
                              : op == Fused::SubReluCast                  ? Operation::SubRelu
                              : op == Fused::MulCast                      ? Operation::MulWrapped
                                                                          : Operation::MulAddRelu;
  const bool has_scalar = op == Fused::Axpy;
  compute(name, {{operation, dst}},
          {tensor_source(has_scalar ? "src" : "src0", a),
           has_scalar ? value_source(from, b, site) : tensor_source("src1", *static_cast<const Local*>(b))},
          lanes, site, {false, false, reads_dst});
}

void shift(Shift direction, DType dtype, const Local& dst, const Local& src, int64_t bits, const Lanes& lanes,
           Site site) {
  const char* call = direction == Shift::Left ? "ShiftLeft" : "ShiftRight";
  if (direction == Shift::RightRounded)
    Finding("unsupported.rounded-shift", site).with("chip", core_at(site).chip.name);
  if (bits < 0 && dtype != DType::UInt64) {
    Finding("bad-parameter.range", site)
        .with("call", call)
        .with("parameter", "scalarValue")
        .with("value", bits)
        .with("least", 0)
        .with("most", 8 * size_of(dtype));
  }
  compute(call, {{direction == Shift::Left ? Operation::ShiftLeft : Operation::ShiftRight, dst}},
          {tensor_source("src", src), value_source(DType::Int64, &bits, site)}, lanes, site);
}

void compare_with_scalar(const char* call, const Local& dst, const Source& a, const Source& b, CMPMODE mode,
                         const Lanes& lanes, Site site) {
  const bool comes_first = a.kind != Source::Kind::Tensor;
  const Scalar scalar(call, comes_first ? a : b, site);
  compare(call, &dst, a.dtype, (comes_first ? b : a).tensor, {nullptr, scalar.bytes},
          comes_first ? mirrored(mode) : mode, lanes, site);
}

void select_with_scalar(const Local& dst, const Local& bits, const Source& a, const Source& b, SELMODE mode,
                        const Lanes& lanes, Site site) {
  const uint32_t element = size_of(a.dtype);
  // Two tensors are both tensors, unless the mode says that one is a scalar.
  if (mode != SELMODE::VSEL_TENSOR_SCALAR_MODE && a.kind != Source::Kind::Value && b.kind != Source::Kind::Value)
    return select(dst, &bits, element, a.tensor, {&b.tensor, nullptr}, mode, lanes, site);
  const bool comes_first = a.kind != Source::Kind::Tensor;
  const Scalar scalar("Select", comes_first ? a : b, site);
  Lanes own = lanes;
  if (comes_first) own.strides[1] = lanes.strides[2];
  select(dst, &bits, element, (comes_first ? b : a).tensor, {nullptr, scalar.bytes, comes_first}, mode, own, site);
}

}  // namespace ascendc_sim::ascend950
