// Cast: every pair of Atlas A2 in every rounding mode. Integers saturate; floats overflow as IEEE 754 says.
#include "instructions/cast.h"

#include "machine/finding.h"

namespace ascendc_sim {
namespace {

using AscendC::RoundMode;

struct Conversion {
  RoundMode mode;
  float scale;
  bool wraps;  // integer results keep their low bits instead of saturating
};

template <typename T>
constexpr bool kIsReal = kIsOneOf<T, half, bfloat16_t, float>;

template <typename From, typename To>
constexpr uint32_t allowed_modes() {
  constexpr uint32_t kNone = bit_of(RoundMode::CAST_NONE);
  constexpr uint32_t kFive = bit_of(RoundMode::CAST_ODD) - bit_of(RoundMode::CAST_RINT);
  if (std::is_same_v<To, half> && kIsOneOf<From, float, int32_t>) return kNone | kFive | bit_of(RoundMode::CAST_ODD);
  if (kIsReal<To> ? sizeof(To) > sizeof(From) : !kIsReal<From>) return kNone;
  return sizeof(To) == 1 || kIsOneOf<From, int16_t, int32_t> ? kNone | kFive : kFive;
}

template <typename From, typename To>
void convert(void* destination, const void* source, const void* settings, size_t count) {
  To* dst = static_cast<To*>(destination);
  const From* src = static_cast<const From*>(source);
  const auto [mode, scale, wraps] = *static_cast<const Conversion*>(settings);
  const bool to_nearest = mode == RoundMode::CAST_NONE || mode == RoundMode::CAST_RINT;
  const auto each = [&](auto convert_one) {
    for (size_t i = 0; i < count; ++i) dst[i] = convert_one(widen(src[i]));
    apply_saturation_mode(dst, count);
  };
  if constexpr (std::is_same_v<From, int32_t> && std::is_same_v<To, half>) {
    each([scale = scale](int32_t value) { return half(static_cast<double>(value) * scale); });
  } else if constexpr (!kIsReal<To> && !kIsReal<From>) {
    each([wraps = wraps](From value) { return wraps ? static_cast<To>(value) : saturate<To>(value); });
  } else if constexpr (!kIsReal<To>) {
    if (wraps)
      return each(
          [mode = mode](float value) { return static_cast<To>(saturate<int64_t>(round_to_whole(value, mode))); });
    each([mode = mode](float value) { return saturate<To>(round_to_whole(value, mode)); });
  } else if constexpr (std::is_same_v<From, To>) {
    each([mode = mode](float value) { return round_to_whole(value, mode); });
  } else if constexpr (kIsReal<From> && std::is_same_v<To, float>) {
    widen(dst, src, count);
  } else if (!to_nearest) {
    each([mode = mode](auto value) { return round_to_real(value, narrow<To>(static_cast<float>(value)), mode); });
  } else if constexpr (std::is_same_v<From, float>) {
    narrow(dst, src, count);
  } else {
    each([](auto value) { return narrow<To>(static_cast<float>(value)); });
  }
}

// Two int4 values share a byte, so a pair of elements is one lane here.
void pack_int4(void* destination, const void* source, const void* settings, size_t pairs) {
  const half* src = static_cast<const half*>(source);
  const RoundMode mode = static_cast<const Conversion*>(settings)->mode;
  const auto nibble = [&](float value) {
    return std::clamp<int>(saturate<int8_t>(round_to_whole(value, mode)), -8, 7) & 0xF;
  };
  for (size_t i = 0; i < pairs; ++i)
    static_cast<uint8_t*>(destination)[i] = nibble(src[2 * i]) | nibble(src[2 * i + 1]) << 4;
}

void unpack_int4(void* destination, const void* source, const void*, size_t pairs) {
  for (size_t i = 0; i < 2 * pairs; ++i) {
    const int nibble = static_cast<const uint8_t*>(source)[i / 2] >> i % 2 * 4 & 0xF;
    static_cast<half*>(destination)[i] = narrow<half>((nibble ^ 8) - 8);
  }
}

Repeats in_pairs(const Instruction& instruction, const Repeats& repeats) {
  Repeats pairs{repeats.count, repeats.lanes / 2, repeats.last_lanes / 2, {}};
  bool split = repeats.last_lanes % 2 == 1;
  for (uint32_t pair = 0; pair < pairs.lanes; ++pair) {
    const uint64_t both = repeats.mask[pair / 32] >> pair % 32 * 2 & 3;
    split |= both == 1 || both == 2;
    pairs.mask[0] |= uint64_t{both != 0} << pair;
  }
  if (split && repeats.count > 0) Finding("bad-parameter.int4-pairs", instruction);
  pairs.last_lanes += repeats.last_lanes % 2;
  return pairs;
}

Name name_of(RoundMode mode) {
  static const char* const kNames[] = {"CAST_NONE",  "CAST_RINT",  "CAST_FLOOR", "CAST_CEIL",
                                       "CAST_ROUND", "CAST_TRUNC", "CAST_ODD",   "CAST_HYBRID"};
  return static_cast<size_t>(mode) < std::size(kNames) ? kNames[static_cast<size_t>(mode)] : term("this-mode");
}

}  // namespace

void require_mode(const Instruction& instruction, DType from, DType to, RoundMode mode, uint32_t allowed) {
  if (static_cast<int>(mode) < 32 && (allowed & bit_of(mode)) != 0) return;
  std::string names;
  for (int i = 0; allowed >> i != 0; ++i) {
    if ((allowed >> i & 1) != 0)
      names += std::string(names.empty() ? "" : ", ") + name_of(static_cast<RoundMode>(i)).text();
  }
  Finding("unsupported.cast-mode", instruction)
      .with("from", name_of(from))
      .with("to", name_of(to))
      .with("mode", name_of(mode))
      .with("accepted", names);
}

void run_in_pairs(Instruction& instruction, const Local& dst, const Local& src, bool packs, const Lanes& lanes,
                  LaneLoop loop, const void* constant) {
  instruction.repeats = in_pairs(instruction, select_lanes(instruction, lanes, sizeof(half)));
  run_selected_lanes(instruction, {{"dst", dst, packs ? 1u : 4u}, {"src", src, packs ? 4u : 1u}}, lanes, loop,
                     constant);
}

void cast(const char* call, const Local& dst, DType to, const Local& src, DType from, RoundMode mode,
          const Lanes& lanes, Site site) {
  Instruction instruction(call, Instruction::Kind::Vector, PIPE_V, site);
  const bool packs = to == DType::Int4, unpacks = from == DType::Int4;
  LaneLoop loop = packs ? pack_int4 : unpack_int4;
  uint32_t allowed = packs ? allowed_modes<half, int8_t>() : allowed_modes<int8_t, half>();
  with_type(from, [&](auto from_type) {
    with_type(to, [&](auto to_type) {
      using From = typename decltype(from_type)::type;
      using To = typename decltype(to_type)::type;
      if constexpr (kCastExists<From, To>) {
        loop = convert<From, To>;
        allowed = allowed_modes<From, To>();
      }
    });
  });
  require_mode(instruction, from, to, mode, allowed);
  const Registers& registers = instruction.core.registers;
  if (from == DType::Int32 && to == DType::Half && !registers.has_deq_scale)
    Finding("uninitialized.deq-scale", instruction);
  const Conversion conversion{mode, registers.deq_scale, !registers.saturates_casts};
  if (packs || unpacks) return run_in_pairs(instruction, dst, src, packs, lanes, loop, &conversion);
  run_lanes(instruction, {{"dst", dst, size_of(to)}, {"src", src, size_of(from)}}, lanes, loop, &conversion);
}

bool& saturation_flag(AscendC::SaturationMode mode, Site site) {
  Registers& registers = core_at(site).registers;
  return mode == AscendC::SaturationMode::FLOAT ? registers.saturates_floats : registers.saturates_casts;
}

void cast_scalar(void* result, DType to, float value, RoundMode mode) {
  const Conversion conversion{mode, 1, false};
  (to == DType::Half ? convert<float, half> : convert<float, int32_t>)(result, &value, &conversion, 1);
}

}  // namespace ascendc_sim
