// The rows of operations.def. Every dtype is widened to one of three kinds of number, so each row has at most three
// loops.
#include "ascendc_sim/ascend950/operations.h"

#include <complex>

#include "instructions/cast.h"

namespace ascendc_sim::ascend950 {
namespace {

using Integer = __int128;
using Complex = std::complex<float>;

constexpr size_t kChunk = 256;
constexpr int kSaturatesIntegers = 53;  // its bit in CTRL

bool is_real(DType dtype) { return dtype == DType::Half || dtype == DType::BFloat16 || dtype == DType::Float; }
bool is_complex(DType dtype) { return dtype == DType::Complex32 || dtype == DType::Complex64; }

DType unsigned_like(DType dtype) {
  const uint32_t bytes = size_of(dtype);
  return bytes == 1 ? DType::UInt8 : bytes == 2 ? DType::UInt16 : bytes == 4 ? DType::UInt32 : DType::UInt64;
}

// Brings an exact integer into a dtype's range.
class Fit {
 public:
  Fit(DType dtype, bool saturates) : bits(8 * size_of(dtype)), saturates_(saturates) {
    const bool is_signed =
        dtype == DType::Int8 || dtype == DType::Int16 || dtype == DType::Int32 || dtype == DType::Int64;
    least = is_signed ? -(Integer{1} << (bits - 1)) : 0;
    span_ = (Integer{1} << bits) - 1;
  }

  Integer operator()(Integer value) const {
    return saturates_ ? std::clamp(value, least, least + span_) : ((value - least) & span_) + least;
  }

  int bits;
  Integer least;

 private:
  Integer span_;
  bool saturates_;
};

// The manual does not say what dividing by 0 gives.
Integer quotient(Integer a, Integer b) { return b == 0 ? -1 : a / b; }

// A signed shift keeps the sign bit, and drops the bit below it.
Integer shifted_left(Integer value, Integer by, const Fit& fit) {
  if (by < 0 || by > fit.bits) return 0;
  const Integer below_sign = (Integer{1} << (fit.bits - (fit.least < 0))) - 1;
  return (static_cast<Integer>(static_cast<unsigned __int128>(value) << by) & below_sign) + (value < 0 ? fit.least : 0);
}

Integer shifted_right(Integer value, Integer by) { return value >> (by < 0 || by > 64 ? 64 : by); }

float rounded_away_to_half(float value) {
  const float bounded = value != value ? 0 : std::clamp(value, -65504.0f, 65504.0f);
  return round_to_real(bounded, narrow<half>(bounded), AscendC::RoundMode::CAST_ROUND);
}

template <typename Number>
using Loop = void (*)(Number* __restrict results, const Number (*sources)[kChunk], size_t count, const Fit& fit);
using Loops = std::tuple<Loop<float>, Loop<Integer>, Loop<Complex>>;

constexpr int none = 0;

#define ASC_LOOP(Number, result)                                                                   \
  std::string_view(#result) == "none"                                                              \
      ? Loop<Number>()                                                                             \
      : [](Number* __restrict results, const Number(*sources)[kChunk], size_t count,               \
           [[maybe_unused]] const Fit& fit) {                                                      \
          for (size_t i = 0; i < count; ++i) {                                                     \
            [[maybe_unused]] const Number a = sources[0][i], b = sources[1][i], c = sources[2][i]; \
            results[i] = result;                                                                   \
          }                                                                                        \
        }
constexpr Loops kLoops[] = {
#define ASC_OPERATION(name, real, integer, complex) \
  {ASC_LOOP(float, real), ASC_LOOP(Integer, integer), ASC_LOOP(Complex, complex)},
#include "ascendc_sim/ascend950/operations.def"
#undef ASC_OPERATION
};

void load(float* values, DType dtype, const void* data, size_t count) {
  if (dtype == DType::Half) return widen(values, static_cast<const half*>(data), count);
  if (dtype == DType::BFloat16) return widen(values, static_cast<const bfloat16_t*>(data), count);
  std::memcpy(values, data, count * sizeof(float));
}

void load(Complex* values, DType dtype, const void* data, size_t count) {
  load(reinterpret_cast<float*>(values), dtype == DType::Complex32 ? DType::Half : DType::Float, data, 2 * count);
}

void load(Integer* values, DType dtype, const void* data, size_t count) {
  with_type(dtype == DType::Bool ? DType::UInt8 : dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>)
      std::copy_n(static_cast<const T*>(data), count, values);
  });
}

void store(void* data, DType dtype, const float* values, size_t count, const Fit&) {
  if (dtype == DType::Half) return narrow(static_cast<half*>(data), values, count);
  if (dtype == DType::BFloat16) return narrow(static_cast<bfloat16_t*>(data), values, count);
  if (dtype == DType::Bool) return void(std::copy_n(values, count, static_cast<uint8_t*>(data)));
  std::memcpy(data, values, count * sizeof(float));
}

void store(void* data, DType dtype, const Complex* values, size_t count, const Fit& fit) {
  if (is_complex(dtype))
    return store(data, dtype == DType::Complex32 ? DType::Half : DType::Float, reinterpret_cast<const float*>(values),
                 2 * count, fit);
  float real[kChunk];
  std::transform(values, values + count, real, [](Complex value) { return value.real(); });
  store(data, dtype, real, count, fit);
}

void store(void* data, DType dtype, const Integer* values, size_t count, const Fit& fit) {
  if (dtype == DType::Float) return void(std::copy_n(values, count, static_cast<float*>(data)));
  with_type(unsigned_like(dtype), [&](auto type) {
    using T = typename decltype(type)::type;
    if constexpr (kIsOneOf<T, uint8_t, uint16_t, uint32_t, uint64_t>)
      std::transform(values, values + count, static_cast<T*>(data), fit);
  });
}

void flush_subnormals(float* values, size_t count, DType dtype) {
  const float smallest = dtype == DType::Half ? 0x1p-14f : std::numeric_limits<float>::min();
  for (size_t i = 0; i < count; ++i)
    values[i] = std::fabs(values[i]) < smallest ? std::copysign(0.0f, values[i]) : values[i];
}

bool moves_bits(Operation operation) { return operation >= Operation::And && operation <= Operation::Where; }

// One call: the results come first among the walk's operands, and the sources that are tensors follow.
class Computation {
 public:
  Computation(Instruction& instruction, std::initializer_list<Result> results, std::initializer_list<Source> sources,
              const Lanes& lanes, Manner manner)
      : instruction_(instruction),
        walk_(instruction),
        results_(results),
        manner_(manner),
        operation_(results.begin()->operation) {
    size_t walked = 0, strided = 1;
    for (const Result& result : results) {
      const char* role = results.size() == 1 ? "dst" : walked == 0 ? "dst0" : "dst1";
      written_[walked++] =
          &walk_.add(role, Use::Write, result.tensor, size_of(result.tensor.dtype_), stride_of(lanes, 0));
    }
    for (const Source& source : sources) {
      Input& input = inputs_[count_++] = {source.kind, as_computed(source.dtype), source.bits};
      const uint32_t element = size_of(source.dtype);
      if (source.kind == Source::Kind::Value) continue;
      if (source.kind == Source::Kind::Tensor) {
        input.access = &walk_.add(source.role, Use::Read, source.tensor, element, stride_of(lanes, strided++));
        input.slot = walked++;
      } else {
        input.access = &instruction.add(source.role, Use::Read, source.tensor, element, element);
        input.access->alignment = element;
        input.access->off_lane = true;
        input.access->stride = {0, 0};
      }
      check_overlap(input);
    }
    if (!manner.reads_dst) return;
    const Local& dst = results.begin()->tensor;
    inputs_[count_++] = {Source::Kind::Tensor, dst.dtype_, 0,
                         &walk_.add("dst", Use::Read, dst, size_of(dst.dtype_), stride_of(lanes, 0)), walked};
    inputs_[count_ - 1].access->off_lane = true;
  }

  void run() {
    if (!issue_with(instruction_, [&](const Instruction::Dependency& depends) { list_dependencies(depends); })) return;
    const DType dtype = inputs_[0].dtype;
    is_complex(dtype) ? run_as<Complex>() : is_real(dtype) ? run_as<float>() : run_as<Integer>();
    report_half_overflow(instruction_);
  }

 private:
  struct Input {
    Source::Kind kind;
    DType dtype;
    uint64_t bits;
    Access* access = nullptr;
    size_t slot = 0;
  };

  DType as_computed(DType dtype) const { return moves_bits(operation_) ? unsigned_like(dtype) : dtype; }

  void check_overlap(const Input& input) const {
    for (size_t i = 0; i < results_.size(); ++i) {
      const Access& dst = *written_[i];
      if (dst.element > input.access->element ||
          (input.kind == Source::Kind::Element && operation_ != Operation::Copy)) {
        require_disjoint(instruction_, dst, *input.access);
      } else if (manner_.is_library_call && shares_bytes(dst, *input.access)) {
        Finding("bad-parameter.library-in-place", instruction_)
            .with("role", input.access->role)
            .with("buffer", *dst.buffer);
      }
    }
  }

  // Of Where's two sources only the chosen one counts: that is how a kernel gets rid of never-written lanes.
  void list_dependencies(const Instruction::Dependency& depends) const {
    const bool chooses = operation_ == Operation::Where;
    if (instruction_.repeats.count > kAbsurdRepeats || (chooses && !is_readable(*inputs_[2].access))) return;
    const uint32_t most = chooses ? 1 : instruction_.repeats.lanes / 8;
    walk_.for_each_stretch(most, [&](uint32_t repeat, uint32_t lane, uint32_t length) {
      const size_t ignored =
          !chooses ? count_ : instruction_.data(*inputs_[2].access)[repeat * instruction_.repeats.lanes + lane] != 0;
      for (size_t i = 0; i < count_ * results_.size(); ++i) {
        const Input& input = inputs_[i % count_];
        if (input.access == nullptr || i % count_ == ignored) continue;
        depends(bytes_of_lanes(*written_[i / count_], repeat, lane, length), *input.access,
                input.kind == Source::Kind::Element ? input.access->hull
                                                    : bytes_of_lanes(*input.access, repeat, lane, length));
      }
    });
  }

  template <typename Number>
  void run_as() {
    constexpr bool kIsFloat = std::is_same_v<Number, float>;
    const DType from = inputs_[0].dtype;
    const bool saturates = (instruction_.core.registers.control >> kSaturatesIntegers & 1) != 0 &&
                           results_.size() == 1 && !moves_bits(operation_);
    const Fit on_the_way(from, saturates);
    Number sources[3][kChunk] = {}, values[kChunk];
    const auto fetch = [&](size_t i, const void* data, size_t length) {
      load(sources[i], inputs_[i].dtype, data, length);
      if constexpr (kIsFloat) {
        if (manner_.flushes_subnormals) flush_subnormals(sources[i], length, from);
      }
    };
    for (size_t i = 0; i < count_; ++i) {
      Input& input = inputs_[i];
      if (input.kind == Source::Kind::Tensor) continue;
      if (input.access != nullptr) std::memcpy(&input.bits, instruction_.data(*input.access), input.access->element);
      alignas(8) uint8_t scalar[8];
      std::memcpy(scalar, &input.bits, sizeof scalar);
      fetch(i, scalar, 1);
      std::fill_n(sources[i] + 1, kChunk - 1, sources[i][0]);
    }
    walk_.compute([&](uint8_t* const* data, int64_t, size_t count) {
      for (size_t done = 0; done < count; done += kChunk) {
        const size_t length = std::min(kChunk, count - done);
        for (size_t i = 0; i < count_; ++i) {
          if (inputs_[i].kind == Source::Kind::Tensor)
            fetch(i, data[inputs_[i].slot] + done * inputs_[i].access->element, length);
        }
        size_t slot = 0;
        for (const Result& result : results_) {
          const DType to = as_computed(result.tensor.dtype_);
          std::get<Loop<Number>>(kLoops[static_cast<int>(result.operation)])(values, sources, length, on_the_way);
          if constexpr (kIsFloat) {
            if (manner_.flushes_subnormals) flush_subnormals(values, length, to);
            if (to == DType::Half && operation_ <= Operation::Mul && operation_ != Operation::Sub)
              note_half_overflow(values, length);
          }
          store(data[slot++] + done * size_of(to), to, values, length, Fit(to, saturates || to != from));
        }
      }
    });
  }

  Instruction& instruction_;
  LaneWalk walk_;
  std::initializer_list<Result> results_;
  Manner manner_;
  Operation operation_;
  const Access* written_[2] = {};
  Input inputs_[3] = {};
  size_t count_ = 0;
};

// The vector instructions that a library call is taken to stand for. Nothing published says.
uint32_t steps_of(Operation operation) {
  return operation == Operation::Sin || operation == Operation::Cos ? 30 : operation == Operation::Hypot ? 10 : 2;
}

}  // namespace

void compute(const char* call, std::initializer_list<Result> results, std::initializer_list<Source> sources,
             const Lanes& lanes, Site site, Manner manner) {
  Instruction instruction(call, Instruction::Kind::Vector, PIPE_V, site);
  uint32_t widest = std::max(size_of(results.begin()->tensor.dtype_), 2u);
  for (const Source& source : sources) widest = std::max(widest, size_of(source.dtype));
  instruction.repeats = select_lanes(instruction, lanes, widest);
  if (instruction.repeats.count == 0) return;
  instruction.lanewise = true;
  instruction.cycles_per_repeat =
      manner.is_library_call ? steps_of(results.begin()->operation) : Instruction::kListedCycles;
  Computation(instruction, results, sources, lanes, manner).run();
}

uint64_t value_of(const char* call, const Source& scalar, Site site) {
  if (scalar.kind == Source::Kind::Value) return scalar.bits;
  Instruction instruction(call, Instruction::Kind::Vector, PIPE_V, site);
  const uint32_t element = size_of(scalar.dtype);
  Access& read = instruction.add(scalar.role, Use::Read, scalar.tensor, element, element);
  read.alignment = element;
  uint64_t bits = 0;
  if (issue_with(instruction, no_dependencies)) std::memcpy(&bits, instruction.data(read), element);
  return bits;
}

}  // namespace ascendc_sim::ascend950
