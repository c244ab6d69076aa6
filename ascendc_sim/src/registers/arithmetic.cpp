// The calls whose every lane comes from the same lane of their sources.
#include <complex>

#include "ascendc_sim/select.h"
#include "instructions/numbers.h"
#include "registers/step.h"

namespace ascendc_sim::simd::operations {
namespace {

using AscendC::CMPMODE;

constexpr int kSaturatesIntegers = 53;  // its bit in CTRL

// `result` holds the destination's old lanes, if the call reads them.
struct Operands {
  Vector result, a, b;
  int registers;  // that the lanes fill
};

// A fixed count and no overlap let the compiler use the host's SIMD.
template <typename T, typename Function>
[[gnu::always_inline]] inline void for_register(uint8_t* __restrict result, const uint8_t* __restrict a,
                                                const uint8_t* __restrict b, Function function) {
  for (size_t at = 0; at < kRegisterBytes; at += sizeof(T)) {
    T x, y, z = {};
    std::memcpy(&x, a + at, sizeof x);
    if constexpr (std::is_invocable_v<Function, T>) {
      z = function(x);
    } else if constexpr (std::memcpy(&y, b + at, sizeof y); std::is_invocable_v<Function, T, T>) {
      z = function(x, y);
    } else {
      std::memcpy(&z, result + at, sizeof z);
      z = function(x, y, z);
    }
    std::memcpy(result + at, &z, sizeof z);
  }
}

template <typename T, typename Function>
void each(Operands& of, Function function) {
  for (int at = 0; at < of.registers * kRegisterBytes; at += kRegisterBytes)
    for_register<T>(of.result.bytes + at, of.a.bytes + at, of.b.bytes + at, function);
}

// Of two zeros, the positive one is the greater.
float greater(float a, float b) {
  return a == b ? bit_cast<float>(bit_cast<int32_t>(a) & bit_cast<int32_t>(b)) : maximum(a, b);
}
float lesser(float a, float b) {
  return a == b ? bit_cast<float>(bit_cast<int32_t>(a) | bit_cast<int32_t>(b)) : minimum(a, b);
}

// Smaller numbers than `least` count as 0, in the sources and in the result.
void compute_reals(Op op, Operands& of, float least) {
  const auto flush = [least](float x) { return std::abs(x) < least ? std::copysign(0.f, x) : x; };
  switch (op) {
    case Op::Add: return each<float>(of, [](float a, float b) { return a + b; });
    case Op::Sub: return each<float>(of, [](float a, float b) { return a - b; });
    case Op::Mul: return each<float>(of, [](float a, float b) { return a * b; });
    case Op::Div: return each<float>(of, [=](float a, float b) { return flush(flush(a) / flush(b)); });
    case Op::Max: return each<float>(of, [](float a, float b) { return greater(a, b); });
    case Op::Min: return each<float>(of, [](float a, float b) { return lesser(a, b); });
    case Op::Neg: return each<float>(of, [](float a) { return -a; });
    case Op::Abs: return each<float>(of, [](float a) { return std::abs(a); });
    case Op::Relu: return each<float>(of, [](float a) { return relu(a); });
    case Op::Prelu: return each<float>(of, [](float a, float b) { return bit_cast<int32_t>(a) < 0 ? a * b : a; });
    case Op::Exp: return each<float>(of, [=](float a) __attribute__((flatten)) { return flush(exponential(a)); });
    case Op::Ln: return each<float>(of, [=](float a) __attribute__((flatten)) { return logarithm(flush(a)); });
    case Op::Log2: return each<float>(of, [=](float a) { return std::log2(flush(a)); });
    case Op::Log10: return each<float>(of, [=](float a) { return std::log10(flush(a)); });
    case Op::Sqrt: return each<float>(of, [=](float a) { return std::sqrt(flush(a)); });
    case Op::MulAddDst: return each<float>(of, [](float a, float b, float d) { return std::fma(a, b, d); });
    case Op::MulDstAdd: return each<float>(of, [](float a, float b, float d) { return std::fma(d, a, b); });
    default: return each<float>(of, [](float a, float b) { return std::abs(a - b); });
  }
}

template <typename T>
void widen_in_place(Vector& vector, int lanes) {
  T narrow[kRegisterBytes / 2];
  float wide[kRegisterBytes / 2];
  std::memcpy(narrow, vector.bytes, sizeof narrow);
  widen(wide, narrow, lanes);
  std::memcpy(vector.bytes, wide, sizeof wide);
}

// True if a lane that counts has become infinite.
template <typename T>
bool compute_in_floats(const Step& step, Operands& of, float least) {
  for (Vector* vector : {&of.a, &of.b, &of.result}) widen_in_place<T>(*vector, step.line.lanes);
  of.registers = 2;
  compute_reals(step.call.op, of, least);
  T results[kRegisterBytes / 2];
  float wide[kRegisterBytes / 2];
  std::memcpy(wide, of.result.bytes, sizeof wide);
  narrow(results, wide, step.line.lanes);
  std::memcpy(of.result.bytes, results, sizeof results);
  int overflows = 0;
  const auto is_too_large = [](float value) { return (std::abs(value) >= 65520) & (std::abs(value) < INFINITY); };
  for (const float value : wide) overflows |= is_too_large(value);
  if (!std::is_same_v<T, half> || overflows == 0) return false;
  const Bits counted = step.enabled(2) & ~of.result.unwritten;
  for (size_t i = 0; i < std::size(wide); ++i) {
    if (is_too_large(wide[i]) && bit_at(counted, 2 * i)) return true;
  }
  return false;
}

template <typename T>
void compute_saturated(Op op, Operands& of) {
  each<T>(of, [op](T a, T b) {
    T result;
    const bool overflows = op == Op::Add   ? __builtin_add_overflow(a, b, &result)
                           : op == Op::Sub ? __builtin_sub_overflow(a, b, &result)
                                           : __builtin_mul_overflow(a, b, &result);
    const long double x = a, y = b, exact = op == Op::Add ? x + y : op == Op::Sub ? x - y : x * y;
    return !overflows ? result : exact < 0 ? std::numeric_limits<T>::lowest() : std::numeric_limits<T>::max();
  });
}

// Sums and products are the same with a sign and without.
template <typename T>
void compute_wrapping(Op op, Operands& of) {
  using Wider = std::common_type_t<T, unsigned>;
  switch (op) {
    case Op::Add: return each<T>(of, [](T a, T b) -> T { return a + b; });
    case Op::Sub: return each<T>(of, [](T a, T b) -> T { return a - b; });
    case Op::Mul: return each<T>(of, [](T a, T b) -> T { return Wider{a} * b; });
    case Op::Neg: return each<T>(of, [](T a) -> T { return -a; });
    default: return each<T>(of, [](T a, T b, T d) -> T { return Wider{a} * b + d; });
  }
}

// A signed number keeps its sign when it is shifted either way.
template <typename T>
void compute_integers(Op op, Operands& of) {
  using Bare = std::make_unsigned_t<T>;
  constexpr Bare kBits = 8 * sizeof(T), kSign = std::numeric_limits<T>::lowest();
  const auto size = [](T a) -> T { return std::max<T>(a, -Bare(a)); };
  switch (op) {
    case Op::Max: return each<T>(of, [](T a, T b) { return a > b ? a : b; });
    case Op::Min: return each<T>(of, [](T a, T b) { return a < b ? a : b; });
    case Op::Div:
      return each<T>(of, [](T a, T b) -> T { return b == 0 ? -1 : kSign != 0 && b == T(-1) ? -Bare(a) : a / b; });
    case Op::ShiftLeft:
      return each<T>(of, [](T a, T b) -> T { return (a & kSign) | (Bare(b) < kBits ? Bare(a) << b & ~kSign : 0); });
    case Op::ShiftRight:
      return each<T>(of, [](T a, T b) -> T { return Bare(b) < kBits ? a >> b : (a & kSign) != 0 ? -1 : 0; });
    default:
      if constexpr (std::is_signed_v<T>) {
        if (op == Op::Relu) return each<T>(of, [](T a) { return relu(a); });
        op == Op::Abs ? each<T>(of, size) : each<T>(of, [=](T a, T b) { return size(Bare(a) - b); });
      }
  }
}

// The manual defines no result for these lanes.
template <typename T>
void spoil_undefined(Step& step, Operands& of) {
  const bool divides = step.call.op == Op::Div, was_whole = !any(of.result.unwritten);
  for (int i = 0; i < lanes_of(step.call.dst); ++i) {
    const auto b = static_cast<std::make_signed_t<T>>(of.b.get<T>(i));
    if (divides ? b == 0 : b < 0) of.result.spoil(i, spacing_of(step.call.dst));
  }
  if (was_whole && any(of.result.unwritten & step.enabled(spacing_of(step.call.dst))))
    step.cause = step.line.blame(divides ? "bad-parameter.zero-divisor" : "bad-parameter.negative-shift");
}

template <typename T>
std::complex<float> complex_at(const Vector& vector, int lane) {
  return {widen(vector.get<T>(2 * lane)), widen(vector.get<T>(2 * lane + 1))};
}

template <typename T>
void compute_complex(const Call& call, Operands& of) {
  for (int i = 0; i < lanes_of(call.dst); ++i) {
    const std::complex<float> a = complex_at<T>(of.a, i), b = complex_at<T>(of.b, i);
    const std::complex<float> c = call.op == Op::Add   ? a + b
                                  : call.op == Op::Sub ? a - b
                                  : call.op == Op::Mul ? a * b
                                                       : a / b;
    of.result.set(2 * i, narrow<T>(c.real()));
    of.result.set(2 * i + 1, narrow<T>(c.imag()));
  }
}

Bits bytes_equal_to(const Vector& vector, uint8_t value) {
  Bits bits = kNoBits;
  for (int i = 0; i < kRegisterBytes; ++i) add_bits(bits, i, vector.bytes[i] == value);
  return bits & ~vector.unwritten;
}

// Each byte is on its own, and a known one can hide an unwritten one.
void compute_bitwise(const Step& step, Operands& of) {
  const Op op = step.call.op;
  Bits& unwritten = of.result.unwritten = of.a.unwritten | of.b.unwritten;
  if (op == Op::Xor && step.words[kA] == step.words[kB]) unwritten = kNoBits;
  if (any(unwritten) && op <= Op::Or && of.registers == 1)
    unwritten =
        unwritten & ~bytes_equal_to(of.a, op == Op::And ? 0 : 0xFF) & ~bytes_equal_to(of.b, op == Op::And ? 0 : 0xFF);
  switch (op) {
    case Op::And: return each<uint64_t>(of, [](uint64_t a, uint64_t b) { return a & b; });
    case Op::Or: return each<uint64_t>(of, [](uint64_t a, uint64_t b) { return a | b; });
    case Op::Xor: return each<uint64_t>(of, [](uint64_t a, uint64_t b) { return a ^ b; });
    default: return each<uint64_t>(of, [](uint64_t a) { return ~a; });
  }
}

void compute_numbers(Step& step, Operands& of) {
  const Call& call = step.call;
  const Op op = call.op;
  const bool flushes = call.mode != kKeepsSubnormals;
  if (call.dst.is_complex)
    return call.dst.dtype == DType::Half ? compute_complex<half>(call, of) : compute_complex<float>(call, of);
  if (call.dst.dtype == DType::Float) return compute_reals(op, of, flushes ? 0x1p-126f : 0);
  if (call.dst.dtype == DType::BFloat16) return void(compute_in_floats<bfloat16_t>(step, of, 0));
  if (call.dst.dtype == DType::Half) {
    if (compute_in_floats<half>(step, of, flushes ? 0x1p-14f : 0) && !step.core.registers.saturates_floats)
      step.report("overflow.register");
    return;
  }
  with_type(call.dst.dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      if (op <= Op::Mul && sizeof(T) < 8 && (step.core.registers.control >> kSaturatesIntegers & 1) != 0)
        return compute_saturated<T>(op, of);
      if (op <= Op::Mul || op == Op::Neg || op == Op::MulAddDst)
        return compute_wrapping<std::make_unsigned_t<T>>(op, of);
      compute_integers<T>(op, of);
      if (op == Op::Div || op == Op::ShiftLeft || op == Op::ShiftRight) spoil_undefined<T>(step, of);
    }
  });
}

void read_pair(const Step& step, Operands& of) {
  step.read(of.a, kA, step.call.src);
  step.read_second(of.b);
  of.registers = step.call.src.registers;
  of.result.unwritten = whole_lanes(of.a.unwritten | of.b.unwritten, spacing_of(step.call.src));
}

// The lowest bit of each enabled lane.
void assign_mask(const Step& step, const Bits& bits, const Bits& unwritten) {
  const int spacing = spacing_of(step.call.src);
  const Bits on = step.enabled(spacing), doubt = step.doubtful(spacing);
  step.mask(kP).bits = bits & on;
  step.mask(kP).unwritten = lowest_of((unwritten & on) | doubt, spacing);
}

}  // namespace

void compute_lanes(Step& step) {
  const Call& call = step.call;
  Operands of;
  if (call.op == Op::Move || call.op == Op::Duplicate) {
    call.op == Op::Move ? step.read(of.result, kA, call.src) : step.read_second(of.result);
    return step.assign_masked(of.result);
  }
  of.registers = call.dst.registers;
  step.read(of.a, kA, call.src);
  if (step.has(kB) || step.has(kS)) {
    step.read_second(of.b);
  } else {
    const int64_t shift = std::clamp<int64_t>(step.words[kN], -1, 64);
    fill(of.b, &shift, call.src);
  }
  if (Op::And <= call.op && call.op <= Op::Not) {
    compute_bitwise(step, of);
  } else {
    of.result.unwritten = kNoBits;
    if (call.op == Op::MulAddDst || call.op == Op::MulDstAdd) step.read(of.result, kD, call.dst);
    of.result.unwritten = whole_lanes(of.result.unwritten | of.a.unwritten | of.b.unwritten, spacing_of(call.dst));
    compute_numbers(step, of);
  }
  step.assign_masked(of.result);
}

void multiply_in_full(Step& step) {
  if (step.words[kD] == step.words[kE]) step.report("bad-parameter.same-register");
  Operands of;
  read_pair(step, of);
  each<uint32_t>(of, [](uint32_t a, uint32_t b) { return a * b; });
  step.assign_masked(of.result, kD);
  step.call.src.dtype == DType::Int32
      ? each<int32_t>(of, [](int32_t a, int32_t b) { return int64_t{a} * b >> 32; })
      : each<uint32_t>(of, [](uint32_t a, uint32_t b) { return uint64_t{a} * b >> 32; });
  step.assign_masked(of.result, kE);
}

// A difference adds the complement, so its carry is 1 where nothing is borrowed.
void add_with_carry(Step& step) {
  Operands of;
  read_pair(step, of);
  const bool subtracts = step.call.op == Op::SubCarry;
  if (step.has(kF)) of.result.unwritten = of.result.unwritten | spread(step.mask(kF).unwritten, 4);
  Bits carries = kNoBits;
  for (int i = 0; i < kRegisterBytes / 4; ++i) {
    const uint32_t b = of.b.get<uint32_t>(i), carry = step.has(kF) ? bit_at(step.mask(kF).bits, 4 * i) : subtracts;
    const uint64_t sum = uint64_t{of.a.get<uint32_t>(i)} + (subtracts ? ~b : b) + carry;
    of.result.set<uint32_t>(i, sum);
    add_bits(carries, 4 * i, sum >> 32);
  }
  step.assign_masked(of.result);
  assign_mask(step, carries, of.result.unwritten);
}

// The results lie side by side.
void take_modulus(Step& step) {
  const Call& call = step.call;
  const int spacing = spacing_of(call.src);
  const Bits on = step.enabled(spacing), doubt = step.doubtful(spacing);
  Vector source, result = {};
  step.read(source, kA, call.src);
  for (int i = 0; i < lanes_of(call.src); ++i) {
    const bool is_on = bit_at(on, i * spacing);
    if (is_on && call.dst.dtype == DType::Half) result.set(i, narrow<half>(std::abs(complex_at<half>(source, i))));
    if (is_on && call.dst.dtype == DType::Float) result.set(i, std::abs(complex_at<float>(source, i)));
    if ((is_on && source.lacks(i, spacing)) || bit_at(doubt, i * spacing)) result.spoil(i, call.dst.bytes);
  }
  step.assign(result);
}

void select_lanes(Step& step) {
  Call keeping = step.call;
  Step merge{keeping.merging(), step.line, step.core, step.memory, step.unit};
  merge.words[kD] = step.words[kD];
  const int spacing = spacing_of(keeping.dst);
  Vector a, b;
  step.read(a, kA, keeping.src);
  step.read(b, kB, keeping.src);
  step.assign(b);
  merge.assign_where(a, step.enabled(spacing), step.doubtful(spacing));
}

void compare_lanes(Step& step) {
  Operands of;
  read_pair(step, of);
  const int spacing = spacing_of(step.call.src), lanes = lanes_of(step.call.src);
  // By the order of the two: less, equal, greater, or none.
  constexpr uint8_t kTruths[] = {0b0001, 0b0100, 0b0010, 0b0011, 0b0110, 0b1101};
  static_assert(int(CMPMODE::LT) == 0 && int(CMPMODE::GT) == 1 && int(CMPMODE::EQ) == 2 && int(CMPMODE::NE) == 5);
  const uint32_t truths = kTruths[step.call.mode];
  Bits bits = kNoBits;
  with_type(step.call.src.dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    for (int i = 0; i < lanes; ++i) {
      const Wide<T> a = widen(of.a.get<T>(i)), b = widen(of.b.get<T>(i));
      const int order = 3 - 3 * (a < b) - 2 * (a == b) - (a > b);
      bits.words[i * spacing / kWordBits] |= (truths >> order & 1) << (i * spacing % kWordBits);
    }
  });
  assign_mask(step, bits, of.result.unwritten);
}

// Of halves, those in the even lanes or those in the odd.
void exp_of_difference(Step& step) {
  Operands of;
  read_pair(step, of);
  Bits on = step.enabled(4), doubt = step.doubtful(4);
  if (const int part = step.call.part; step.call.src.dtype == DType::Half) {
    for (Vector* vector : {&of.a, &of.b}) {
      for (int i = 0; i < kRegisterBytes / 4; ++i) vector->set(i, widen(vector->get<half>(2 * i + part)));
    }
    on = step.enabled(2), doubt = step.doubtful(2);
    for (Bits* bits : {&on, &doubt, &of.result.unwritten}) {
      for (uint32_t& word : bits->words) word >>= 2 * part;
      *bits = spread(*bits, 4);
    }
  }
  compute_reals(Op::Sub, of, 0);
  std::memcpy(of.a.bytes, of.result.bytes, kRegisterBytes);
  compute_reals(Op::Exp, of, 0x1p-126f);
  step.assign_where(of.result, on, doubt);
}

}  // namespace ascendc_sim::simd::operations
