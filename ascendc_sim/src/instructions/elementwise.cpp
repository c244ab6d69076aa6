// The loops for the rows of elementwise.def, and Duplicate.
#include "ascendc_sim/elementwise.h"

#include "instructions/lanes.h"
#include "instructions/numbers.h"

namespace ascendc_sim {
namespace {

enum class Form { UNARY, SCALAR, BINARY };

// An infinity from Exp or Div is often meant, as in a sigmoid.
template <typename Op>
constexpr bool kWatchesOverflow = kIsOneOf<Op, struct Add, struct Adds, struct Mul, struct Muls>;

template <typename T, typename Op>
void apply(void* destination, const void* first, const void* second, size_t count) {
  T* dst = static_cast<T*>(destination);
  const T* a = static_cast<const T*>(first);
  const T* b = static_cast<const T*>(second);
  const Wide<T> scalar = Op::kForm == Form::SCALAR ? widen(*b) : Wide<T>{};
  if constexpr (std::is_same_v<T, Wide<T>>) {
    for (size_t i = 0; i < count; ++i) dst[i] = Op::of(a[i], Op::kForm == Form::BINARY ? b[i] : scalar);
  } else {
    // float has more than twice half's precision, so rounding twice gives the correctly rounded half.
    constexpr size_t kChunk = 256;
    float wide_a[kChunk], wide_b[kChunk];
    for (size_t done = 0; done < count; done += kChunk) {
      const size_t length = std::min(kChunk, count - done);
      widen(wide_a, a + done, length);
      if constexpr (Op::kForm == Form::BINARY) widen(wide_b, b + done, length);
      for (size_t i = 0; i < length; ++i) wide_a[i] = Op::of(wide_a[i], Op::kForm == Form::BINARY ? wide_b[i] : scalar);
      if constexpr (std::is_same_v<T, half> && kWatchesOverflow<Op>) note_half_overflow(wide_a, length);
      narrow(dst + done, wide_a, length);
    }
  }
}

struct Row {
  const char* name;
  Form form;
  LaneLoop loops[static_cast<int>(DType::Other)];
};

template <typename Op, typename... Accepted>
constexpr Row make_row(const char* name) {
  Row row{name, Op::kForm, {}};
  ((row.loops[static_cast<int>(kDType<Accepted>)] = apply<Accepted, Op>), ...);
  return row;
}

#define ASC_ELEMENTWISE(form, name, result)   \
  struct name {                               \
    static constexpr Form kForm = Form::form; \
    template <typename T>                     \
    static T of(T a, [[maybe_unused]] T b) {  \
      return result;                          \
    }                                         \
  };
#include "ascendc_sim/elementwise.def"
#undef ASC_ELEMENTWISE

constexpr Row kRows[] = {
#define ASC_ELEMENTWISE(form, name, result) make_row<name, ASC_DTYPES_OF_##name>(#name),
#include "ascendc_sim/elementwise.def"
#undef ASC_ELEMENTWISE
};

template <typename T>
void fill(void* dst, const void* value, const void*, size_t count) {
  T bits;  // a complex value is aligned only as its parts are
  std::memcpy(&bits, value, sizeof bits);
  std::fill_n(static_cast<T*>(dst), count, bits);
}

}  // namespace

void elementwise(Elementwise op, DType dtype, const Local& dst, const Local& a, const void* b, const Lanes& lanes,
                 Site site) {
  const Row& row = kRows[static_cast<int>(op)];
  const uint32_t element = size_of(dtype);
  const LaneLoop loop = row.loops[static_cast<int>(dtype)];
  Instruction instruction(row.name, Instruction::Kind::Vector, PIPE_V, site);
  instruction.cycles_per_repeat = Instruction::kListedCycles;
  const bool is_integer = dtype != DType::Half && dtype != DType::Float;
  constexpr uint32_t kZero = 0;
  instruction.ignores_sources = op == Elementwise::Muls && is_integer && std::memcmp(b, &kZero, element) == 0;
  if (row.form == Form::BINARY) {
    run_lanes(instruction,
              {{"dst", dst, element}, {"src0", a, element}, {"src1", *static_cast<const Local*>(b), element}}, lanes,
              loop, nullptr);
  } else {
    if (b != nullptr) read_argument(b, element, site);
    run_lanes(instruction, {{"dst", dst, element}, {"src", a, element}}, lanes, loop, b);
  }
  if (dtype == DType::Half) report_half_overflow(instruction);
}

void duplicate(const Local& dst, const void* value, uint32_t element, const Lanes& lanes, Site site) {
  Instruction instruction("Duplicate", Instruction::Kind::Vector, PIPE_V, site);
  read_argument(value, element, site);
  run_lanes(instruction, {{"dst", dst, element}}, lanes,
            element == 2   ? fill<uint16_t>
            : element == 4 ? fill<uint32_t>
            : element == 1 ? fill<uint8_t>
                           : fill<uint64_t>,
            value);
}

}  // namespace ascendc_sim
