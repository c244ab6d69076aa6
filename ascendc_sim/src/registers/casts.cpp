// The calls that round, or change the type of the lanes.
#include "instructions/cast.h"
#include "instructions/narrow_floats.h"
#include "registers/step.h"

namespace ascendc_sim::simd::operations {
namespace {

using AscendC::RoundMode;
using AscendC::Reg::SatMode;

constexpr int kKeepsNaN = 50, kIgnoresTraits = 60;  // their bits in CTRL
constexpr uint32_t kFive = bit_of(RoundMode::CAST_ODD) - bit_of(RoundMode::CAST_RINT);

bool is_integer(DType dtype) { return dtype <= DType::UInt64 || dtype == DType::Int4; }

struct Conversion {
  DType from, to;
  RoundMode mode;
  bool saturates, keeps_nan;
};

// Where the elements of one side lie, in halves of a byte.
struct Places {
  int of(int i) const { return size == 1 ? first + i / 2 * 8 + i % 2 : first + i * step; }
  int size, first, step;
};

// long double holds every value of every dtype.
long double value_of(DType dtype, uint64_t bits) {
  if (dtype >= DType::Int4) return dtype == DType::Int4 ? int(bits ^ 8) - 8 : decode(dtype, bits);
  long double value = 0;
  with_type(dtype, [&](auto type) {
    typename decltype(type)::type each;
    std::memcpy(static_cast<void*>(&each), &bits, sizeof each);
    value = widen(each);
  });
  return value;
}

template <typename T>
uint64_t bits_of(T value) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

// Without saturation the low bits stay, but an infinity still gives the largest number.
template <typename To>
To whole(long double value, bool saturates) {
  if (saturates || !std::isfinite(value)) return saturate<To>(value);
  if (std::fabs(value) >= 0x1p63L) value = std::fmod(value, 0x1p64L);
  return value < 0 ? -static_cast<uint64_t>(-value) : static_cast<uint64_t>(value);
}

template <typename To>
uint64_t real(long double value, const Conversion& how) {
  const To nearest = narrow<To>(static_cast<float>(value));
  const uint64_t bits = bits_of(how.mode == RoundMode::CAST_RINT ? nearest : round_to_real(value, nearest, how.mode));
  constexpr uint64_t kInfinity = std::is_same_v<To, half> ? 0x7C00 : 0x7F80;
  if (sizeof(To) == 4 || !how.saturates || (bits & 0x7FFF) < kInfinity) return bits;
  return (bits & 0x7FFF) == kInfinity ? bits - 1 : 0;
}

uint64_t convert(uint64_t bits, const Conversion& how) {
  // It keeps the exponent.
  if (how.to == DType::Float8E8M0) return (bits & 0x7FFF) == 0x7F80 ? 254 : bits >> 7 & 0xFF;
  long double value = value_of(how.from, bits);
  if (is_narrow_float(how.to)) {
    const bool saturates = how.saturates && !(value != value && how.keeps_nan && how.to != DType::HiFloat8);
    return how.mode == kHybrid ? encode_hybrid(value, how.from == DType::Half, saturates)
                               : encode(how.to, value, how.mode, saturates);
  }
  if (is_integer(how.to) && !is_integer(how.from)) value = round_to_whole(value, how.mode);
  if (how.to == DType::Int4)
    return (how.saturates || !std::isfinite(value) ? std::clamp<int>(saturate<int8_t>(value), -8, 7)
                                                   : whole<int8_t>(value, false)) &
           0xF;
  uint64_t result = 0;
  with_type(how.to, [&](auto type) {
    using To = typename decltype(type)::type;
    if constexpr (kIsOneOf<To, half, bfloat16_t, float>) {
      result = real<To>(value, how);
    } else if constexpr (!kIsOneOf<To, bool, double>) {
      result = bits_of(whole<To>(value, how.saturates || (how.from == DType::Int16 && how.to == DType::UInt32)));
    }
  });
  return result;
}

uint32_t allowed_modes(DType from, DType to) {
  if (to == DType::HiFloat8) return bit_of(RoundMode::CAST_ROUND) | bit_of(kHybrid);
  if (to == DType::Float8E4M3 || to == DType::Float8E5M2) return bit_of(RoundMode::CAST_RINT);
  return kFive | (from == DType::Float && to == DType::Half ? bit_of(RoundMode::CAST_ODD) : 0);
}

RoundMode mode_of(const Step& step) {
  static const char* const kNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                       "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};
  const Call& call = step.call;
  const DType from = call.src.dtype, to = call.dst.dtype;
  const bool is_exact = is_integer(from) ? is_integer(to) : !is_integer(to) && call.dst.bytes > call.src.bytes;
  if (is_exact || call.mode == 0 || call.mode > static_cast<int>(kHybrid))
    return to == DType::HiFloat8 ? RoundMode::CAST_ROUND : RoundMode::CAST_RINT;
  const uint32_t allowed = allowed_modes(from, to);
  if ((allowed >> call.mode & 1) != 0) return static_cast<RoundMode>(call.mode);
  std::string names;
  for (size_t i = 0; i < std::size(kNames); ++i) {
    if ((allowed >> i & 1) != 0) names += std::string(names.empty() ? "" : ", ") + kNames[i];
  }
  step.report("unsupported.cast-mode")
      .with("from", name_of(from))
      .with("to", name_of(to))
      .with("mode", kNames[call.mode])
      .with("accepted", names);
  return static_cast<RoundMode>(__builtin_ctz(allowed));
}

// The usual conversions of floats, for all lanes at once. False for others, and where a result is not finite.
template <typename T>
bool convert_quickly(const Conversion& how, const Vector& source, Vector& result, int part, int lanes) {
  constexpr int kLanes = kRegisterBytes / 4;
  T narrows[kLanes];
  float wides[kLanes];
  if (how.from == kDType<T> && how.to == DType::Float) {
    for (int i = 0; i < kLanes; ++i) narrows[i] = source.get<T>(2 * i + part);
    widen(wides, narrows, lanes);
    std::memcpy(result.bytes, wides, sizeof wides);
    return true;
  }
  if (how.from != DType::Float || how.to != kDType<T> || how.mode != RoundMode::CAST_RINT) return false;
  std::memcpy(wides, source.bytes, sizeof wides);
  int is_large = 0;
  for (const float value : wides) is_large |= !(std::abs(value) < (std::is_same_v<T, half> ? 65504 : 3e38f));
  if (is_large != 0) return false;
  narrow(narrows, wides, lanes);
  for (int i = 0; i < kLanes; ++i) result.set(2 * i + part, narrows[i]);
  return true;
}

// Moves the bits of each lane from one of its places to another.
Bits moved(Bits bits, int lane, int from, int to, int size) {
  for (uint32_t& word : bits.words) word >>= from;
  bits = lowest_of(bits, lane);
  for (uint32_t& word : bits.words) word = word * low_bits_of_word(size) << to;
  return bits;
}

// The wider type has a lane for each element, and the narrower takes one of several places in it. Beside 64 bits, it
// lies side by side instead. The mask goes by the elements of the source.
void cast(Step& step, const Vector& source, const Conversion& how, bool is_overruled) {
  const Call& call = step.call;
  const bool has_pairs = has_four_bits(how.from) || has_four_bits(how.to),
             has_64 = call.op == Op::Cast && std::max(call.src.bytes, call.dst.bytes) == 8;
  const int lane = has_pairs ? 2 : std::max(spacing_of(call.src), spacing_of(call.dst)), lanes = kRegisterBytes / lane;
  const auto places_of = [&](Element element) {
    const int part = std::max<int>(call.part, 0), size = 2 * element.bytes;
    if (has_four_bits(element.dtype)) return Places{1, 2 * part, 0};
    return has_64 || element.bytes == lane ? Places{size, 0, size} : Places{size, part * size, 2 * lane};
  };
  const Places from = places_of(call.src), to = places_of(call.dst);
  const Bits &mask = step.mask(kM).bits, &doubt = step.mask(kM).unwritten;
  Vector result = {};
  if (const int part = (from.first + to.first) / 4; convert_quickly<half>(how, source, result, part, lanes) ||
                                                    convert_quickly<bfloat16_t>(how, source, result, part, lanes)) {
    const auto move = [&](const Bits& bits) { return moved(bits, 4, from.first / 2, to.first / 2, call.dst.bytes); };
    result.unwritten = move(whole_lanes(source.unwritten, call.src.bytes));
    return step.assign_where(result, move(mask), move(doubt));
  }
  Bits on = kNoBits, doubtful = kNoBits;
  for (int i = 0; i < lanes; ++i) {
    const int read = from.of(i) / 2, written = to.of(i) / 2, mask_bit = has_64 ? i * lane : read;
    const int place = written / call.dst.registers;
    const uint32_t own = low_bits_of_word(spacing_of(call.dst));
    if (bit_at(doubt, mask_bit)) add_bits(doubtful, place, own);
    if (!bit_at(mask, mask_bit)) continue;
    add_bits(on, place, own);
    uint64_t bits = 0;
    std::memcpy(&bits, source.bytes + read, call.src.bytes);
    if (from.size == 1) bits = bits >> i % 2 * 4 & 0xF;
    uint64_t converted = convert(bits, how);
    if (bits_at(source.unwritten, read / call.src.registers, spacing_of(call.src)) != 0) {
      add_bits(result.unwritten, place, own);
    } else if (is_overruled && converted != convert(bits, {how.from, how.to, how.mode, true, how.keeps_nan})) {
      step.report("overflow.ignored-saturation");
      is_overruled = false;
    }
    if (to.size == 1) converted = converted << i % 2 * 4 | result.bytes[written];
    std::memcpy(result.bytes + written, &converted, call.dst.bytes);
  }
  step.assign_where(result, on, doubtful);
}

}  // namespace

void cast_lanes(Step& step) {
  const Call& call = step.call;
  const Registers& modes = step.core.registers;
  const auto asked = static_cast<SatMode>(call.saturation);
  const bool of_core = is_integer(call.dst.dtype) ? modes.saturates_casts : modes.saturates_floats;
  const bool saturates = (modes.control >> kIgnoresTraits & 1) != 0 ? of_core : asked == SatMode::SAT;
  Vector source;
  step.read(source, kA, call.src);
  const bool is_overruled = asked == SatMode::SAT && !saturates;
  cast(step, source, {call.src.dtype, call.dst.dtype, mode_of(step), saturates, (modes.control >> kKeepsNaN & 1) != 0},
       is_overruled);
}

void scale_and_cast(Step& step) {
  Vector source;
  step.read(source, kA, step.call.src);
  for (int i = 0; i < kRegisterBytes / 4; ++i) source.set(i, source.get<float>(i) * *step.as<float>(kS));
  cast(step, source, {DType::Float, DType::Half, RoundMode::CAST_ROUND, step.core.registers.saturates_floats, false},
       false);
}

void truncate_lanes(Step& step) {
  Vector vector;
  step.read(vector, kA, step.call.src);
  with_type(step.call.src.dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if constexpr (kIsOneOf<T, half, bfloat16_t, float>) {
      for (size_t i = 0; i < kRegisterBytes / sizeof(T); ++i)
        vector.set(i, narrow<T>(round_to_whole(widen(vector.get<T>(i)), static_cast<RoundMode>(step.call.mode))));
    }
  });
  vector.unwritten = whole_lanes(vector.unwritten, step.call.src.bytes);
  step.assign_masked(vector);
}

}  // namespace ascendc_sim::simd::operations
