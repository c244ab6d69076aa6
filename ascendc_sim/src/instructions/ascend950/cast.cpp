// The pairs of Cast that only Ascend 950 has.
#include "instructions/cast.h"

#include "ascendc_sim/ascend950/control.h"
#include "instructions/narrow_floats.h"

namespace ascendc_sim::ascend950 {
namespace {

using AscendC::RoundMode;

constexpr int kKeepsNaN = 50;  // its bit in CTRL
constexpr uint32_t kNone = bit_of(RoundMode::CAST_NONE),
                   kFive = bit_of(RoundMode::CAST_ODD) - bit_of(RoundMode::CAST_RINT);

struct Conversion {
  DType from;
  DType to;
  RoundMode mode;
  const Registers& registers;
  size_t parts;  // of a lane: 2 for complex numbers, and for pairs of 4-bit ones
};

bool is_integer(DType dtype) { return dtype <= DType::UInt64 || dtype == DType::Int4; }
bool is_complex(DType dtype) { return dtype == DType::Complex32 || dtype == DType::Complex64; }
DType part_of(DType dtype) {
  return dtype == DType::Complex32 ? DType::Half : dtype == DType::Complex64 ? DType::Float : dtype;
}

template <typename... Pairs>
struct SharedPairs;
template <typename... To, typename... From>
struct SharedPairs<To(From)...> {
  static bool have(DType from, DType to) { return ((from == kDType<From> && to == kDType<To>) || ...); }
};

uint32_t allowed_modes(DType from, DType to) {
  if (to == DType::HiFloat8) return bit_of(RoundMode::CAST_ROUND) | bit_of(kHybrid);
  if (to == DType::Float8E4M3 || to == DType::Float8E5M2) return bit_of(RoundMode::CAST_RINT);
  if (to == DType::Complex32) return kNone | kFive | bit_of(RoundMode::CAST_ODD);
  if (from == DType::Double && is_integer(to)) return bit_of(RoundMode::CAST_TRUNC);
  const bool is_exact = is_narrow_float(from) || from == DType::Complex32 || (is_integer(from) && to != DType::Double);
  return is_exact ? kNone : kFive;
}

// long double holds every value of every dtype.
long double read(DType dtype, const uint8_t* data, size_t i) {
  if (dtype >= DType::Int4) {
    const int code = has_four_bits(dtype) ? data[i / 2] >> i % 2 * 4 & 0xF : data[i];
    return dtype == DType::Int4 ? (code ^ 8) - 8 : decode(dtype, code);
  }
  long double value = 0;
  with_type(dtype, [&](auto type) { value = widen(reinterpret_cast<const typename decltype(type)::type*>(data)[i]); });
  return value;
}

template <typename To>
To whole(long double value, bool saturates) {
  return saturates ? saturate<To>(value) : static_cast<To>(saturate<int64_t>(value));
}

uint8_t code_for(const Conversion& conversion, float value) {
  const auto& [from, to, mode, registers, parts] = conversion;
  if (to == DType::Int4)
    return (registers.saturates_casts ? std::clamp<int>(value, -8, 7) : static_cast<int>(value)) & 0xF;
  const bool keeps_nan = value != value && to != DType::HiFloat8 && (registers.control >> kKeepsNaN & 1) != 0;
  const bool saturates = registers.saturates_floats && !keeps_nan;
  return mode == kHybrid && to == DType::HiFloat8 ? encode_hybrid(value, from == DType::Half, saturates)
                                                  : encode(to, value, mode, saturates);
}

void write(const Conversion& conversion, uint8_t* data, size_t i, long double value) {
  if (conversion.to >= DType::Int4) {
    const uint8_t code = code_for(conversion, value);
    if (!has_four_bits(conversion.to)) return void(data[i] = code);
    return void(data[i / 2] = i % 2 == 0 ? code : data[i / 2] | code << 4);
  }
  with_type(conversion.to, [&](auto type) {
    using To = typename decltype(type)::type;
    To& result = reinterpret_cast<To*>(data)[i];
    if constexpr (std::is_integral_v<To>) {
      result = whole<To>(value, conversion.registers.saturates_casts);
    } else if (conversion.from == conversion.to) {
      result = round_to_whole(value, conversion.mode);
    } else {
      const To nearest = static_cast<double>(value);
      const bool is_nearest = conversion.mode == RoundMode::CAST_NONE || conversion.mode == RoundMode::CAST_RINT;
      result = is_nearest ? nearest : round_to_real(value, nearest, conversion.mode);
      apply_saturation_mode(&result, 1);
    }
  });
}

void convert(void* dst, const void* src, const void* settings, size_t lanes) {
  const auto& conversion = *static_cast<const Conversion*>(settings);
  for (size_t i = 0; i < lanes * conversion.parts; ++i)
    write(conversion, static_cast<uint8_t*>(dst), i, read(conversion.from, static_cast<const uint8_t*>(src), i));
}

}  // namespace

void cast(const char* call, const Local& dst, DType to, const Local& src, DType from, RoundMode mode,
          const Lanes& lanes, Site site) {
  if (SharedPairs<ASC_PAIRS_OF_Cast>::have(from, to))
    return ascendc_sim::cast(call, dst, to, src, from, mode, lanes, site);
  Instruction instruction(call, Instruction::Kind::Vector, PIPE_V, site);
  require_mode(instruction, from, to, mode, allowed_modes(from, to));
  const bool is_packed = has_four_bits(from) || has_four_bits(to);
  const Conversion conversion{part_of(from), part_of(to), mode, instruction.core.registers,
                              is_packed || is_complex(from) ? 2u : 1u};
  if (is_packed) return run_in_pairs(instruction, dst, src, has_four_bits(to), lanes, convert, &conversion);
  run_lanes(instruction, {{"dst", dst, size_of(to)}, {"src", src, size_of(from)}}, lanes, convert, &conversion);
}

float value_of_code(DType narrow, uint8_t code) { return decode(narrow, has_four_bits(narrow) ? code & 0xF : code); }

}  // namespace ascendc_sim::ascend950
