// Making masks, and computing with them.
#include "registers/step.h"

namespace ascendc_sim::simd::operations {
namespace {

using AscendC::Reg::HighLowPart;
using AscendC::Reg::MaskPattern;

void assign(Predicate& mask, const Bits& bits, const Bits& unwritten = kNoBits) {
  mask.bits = bits;
  mask.unwritten = unwritten;
}

void enable_first(Step& step, uint32_t lanes) {
  const int spacing = spacing_of(step.call.dst), bits = std::min<uint32_t>(lanes, lanes_of(step.call.dst)) * spacing;
  if (bits > 0) step.unit.shortest_mask = std::min(step.unit.shortest_mask, bits);
  assign(step.mask(kP), lowest_of(first_bits(bits), spacing));
}

// Bit i is bit `source_of(i)` of the two masks together, or 0 if that is negative.
template <typename Source>
Predicate picked(const Predicate& first, const Predicate& second, Source source_of) {
  Predicate result;
  result.unwritten = kNoBits;
  for (int i = 0; i < kRegisterBytes; ++i) {
    const int bit = source_of(i);
    if (bit < 0) continue;
    const Predicate& from = bit < kRegisterBytes ? first : second;
    add_bits(result.bits, i, bit_at(from.bits, bit % kRegisterBytes));
    add_bits(result.unwritten, i, bit_at(from.unwritten, bit % kRegisterBytes));
  }
  return result;
}

// Each bit of `bytes` enables all the bits of a lane.
Bits widened(const void* bytes, int spacing) {
  Bits bits = kNoBits;
  for (int i = 0; i < kRegisterBytes / spacing; ++i)
    add_bits(bits, i * spacing, static_cast<const uint8_t*>(bytes)[i / 8] >> i % 8 & 1);
  return spread(bits, spacing);
}

}  // namespace

void create_mask(Step& step) {
  const auto pattern = static_cast<MaskPattern>(step.words[kN]);
  const int lanes = lanes_of(step.call.dst);
  if (pattern == MaskPattern::M3 || pattern == MaskPattern::M4) {
    Bits bits = kNoBits;
    for (int i = 0; i < lanes; i += pattern == MaskPattern::M3 ? 3 : 4)
      add_bits(bits, i * spacing_of(step.call.dst), 1);
    return assign(step.mask(kP), bits);
  }
  const int counts[] = {lanes, 1, 2, 3, 4, 8, 16, 32, 64, 128, 0, 0, lanes / 2, lanes / 4, 0, 0};
  const int shortest = step.unit.shortest_mask;
  enable_first(step, counts[step.words[kN] & 15]);
  // One lane is for the result of a reduction, and says nothing of a tail.
  if (pattern == MaskPattern::VL1) step.unit.shortest_mask = shortest;
}

void update_mask(Step& step) {
  uint32_t& left = *step.as<uint32_t>(kS);
  enable_first(step, left);
  left -= std::min<uint32_t>(left, lanes_of(step.call.dst));
}

void move_mask(Step& step) {
  const MaskRegister& given = step.core.registers.mask;
  const int spacing = step.call.dst.bytes;
  const bool is_length = given.length >= 0 && !given.counts;
  assign(step.mask(kP), is_length ? first_bits(std::min<int64_t>(given.length, kRegisterBytes) * spacing)
                                  : widened(given.bits, spacing));
}

void mask_of_register(Step& step) {
  const Register& source = *step.as<Register>(kA);
  const int spacing = step.call.src.bytes, size = kWordBits / spacing,
            first = (step.words[kN] * size) & (kRegisterBytes - 1);
  Bits unwritten = kNoBits;
  for (int i = 0; i < size; ++i) {
    if (bit_at(source.unwritten, first + i)) add_bits(unwritten, 8 * i * spacing, low_bits_of_word(8 * spacing));
  }
  assign(step.mask(kP), widened(source.bytes + first, spacing), unwritten);
}

// Bit by bit. A bit is known if those that decide it are.
void combine_masks(Step& step) {
  struct Known {
    Bits ones, zeros;
  };
  const auto known = [&](Role role) {
    if (!step.has(role)) return Known{kAllBits, kNoBits};
    const Predicate& mask = step.mask(role);
    return Known{mask.bits & ~mask.unwritten, ~mask.bits & ~mask.unwritten};
  };
  const auto both = [](Known a, Known b) { return Known{a.ones & b.ones, a.zeros | b.zeros}; };
  const auto either = [](Known a, Known b) { return Known{a.ones | b.ones, a.zeros & b.zeros}; };
  const auto inverse = [](Known a) { return Known{a.zeros, a.ones}; };
  const Known f = known(kF), g = known(kG), m = known(kM);
  const Op op = step.call.op;
  const Known result = op == Op::MaskSelect ? either(both(m, f), both(inverse(m), g))
                       : op == Op::MaskOr   ? both(m, either(f, g))
                       : op == Op::MaskXor  ? both(m, either(both(f, inverse(g)), both(inverse(f), g)))
                       : op == Op::MaskNot  ? both(m, inverse(f))
                                            : both(m, both(f, g));
  assign(step.mask(kP), result.ones, ~(result.ones | result.zeros));
}

void interleave_masks(Step& step) {
  const int size = step.call.dst.bytes, lanes = kRegisterBytes / size;
  Predicate results[2];
  for (int which = 0; which < 2; ++which) {
    results[which] = picked(step.mask(kF), step.mask(kG), [&](int i) {
      const int lane = i / size;
      const bool parts = step.call.op == Op::MaskDeInterleave;
      return (parts ? 2 * lane + which : lane % 2 * lanes + which * lanes / 2 + lane / 2) * size + i % size;
    });
  }
  step.mask(kP) = results[0];
  step.mask(kQ) = results[1];
}

void pack_mask(Step& step) {
  constexpr int kHalf = kRegisterBytes / 2;
  const int first = static_cast<HighLowPart>(step.call.mode) == HighLowPart::HIGHEST ? kHalf : 0;
  step.mask(kP) = picked(step.mask(kF), step.mask(kF), [&](int i) {
    if (step.call.op == Op::MaskUnPack) return i % 2 == 0 ? first + i / 2 : -1;
    return first <= i && i < first + kHalf ? 2 * (i - first) : -1;
  });
}

}  // namespace ascendc_sim::simd::operations
