#include "ascendc_sim/select.h"

#include "instructions/lanes.h"
#include "instructions/numbers.h"
#include "instructions/operands.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

using AscendC::CMPMODE;
using AscendC::SELMODE;

constexpr int64_t kRegisterBytes = 16;

bool bit_at(const uint8_t* bits, int64_t index) { return (bits[index >> 3] >> (index & 7) & 1) != 0; }

// A bit for less, equal, greater or unordered.
template <typename T>
int outcome_of(T a, T b) {
  return a < b ? 1 : a == b ? 2 : a > b ? 4 : 8;
}

uint8_t outcomes_for(CMPMODE mode) {
  constexpr uint8_t kOutcomes[] = {0b0001, 0b0100, 0b0010, 0b0011, 0b0110, 0b1101};
  return kOutcomes[static_cast<int>(mode) % std::size(kOutcomes)];
}

// Sets the bits of up to a repeat of lanes, from bit `first` on. `b_step` is 0 for a scalar.
template <typename T>
void compare_lanes(CMPMODE mode, uint8_t* bits, int64_t first, const T* a, const T* b, int b_step, int64_t count) {
  Wide<T> left[128], right[128];
  widen(left, a, count);
  b_step == 0 ? static_cast<void>(std::fill_n(right, count, widen(*b))) : widen(right, b, count);
  const uint8_t wanted = outcomes_for(mode);
  uint8_t holds[128];
  for (int64_t i = 0; i < count; ++i) holds[i] = (outcome_of(left[i], right[i]) & wanted) != 0;
  int64_t i = 0;
  for (uint64_t eight; first % 8 == 0 && i + 8 <= count; i += 8) {
    std::memcpy(&eight, holds + i, 8);
    bits[(first + i) / 8] = eight * 0x0102040810204080 >> 56;  // gathers the low bit of each byte
  }
  for (; i < count; ++i) bits[(first + i) / 8] |= holds[i] << (first + i) % 8;
}

// For the rarer dtypes, all of whose values long double holds exactly.
void compare_exactly(CMPMODE mode, uint8_t* bits, int64_t first, DType dtype, const void* a, const void* b, int b_step,
                     int64_t count) {
  const auto value_of = [&](const void* values, int64_t i) {
    long double value = 0;
    with_type(dtype, [&](auto type) { value = widen(static_cast<const typename decltype(type)::type*>(values)[i]); });
    return value;
  };
  for (int64_t i = 0; i < count; ++i) {
    const long double left = value_of(a, i), right = value_of(b, i * b_step);
    bits[(first + i) / 8] |= ((outcome_of(left, right) & outcomes_for(mode)) != 0) << (first + i) % 8;
  }
}

template <typename Bits>
void choose(uint8_t* const* data, Second second, const uint8_t* bits, int64_t first, int64_t wrap, int64_t count) {
  const void* scalar = second.scalar;
  auto* dst = reinterpret_cast<Bits*>(data[0]);
  const auto* a = reinterpret_cast<const Bits*>(data[1]);
  Bits aligned;  // the scalar may be the bytes of the compare register
  const auto* b = static_cast<const Bits*>(scalar != nullptr ? std::memcpy(&aligned, scalar, sizeof aligned) : data[2]);
  const int64_t b_step = scalar == nullptr;
  for (int64_t i = 0; i < count; ++i) {
    const auto take_a = static_cast<Bits>(-static_cast<int>(bit_at(bits, (first + i) & wrap) != second.comes_first));
    dst[i] = (a[i] & take_a) | (b[i * b_step] & ~take_a);
  }
}

const uint8_t* compare_register(const Instruction& instruction) {
  auto& held = instruction.core.registers.compared;
  if (!held) {
    Finding("uninitialized.register", instruction).with("setter", term("mask-setters"));
    held.emplace();
  }
  return held->data();
}

}  // namespace

void compare(const char* call, const Local* dst, DType dtype, const Local& src0, Second src1, CMPMODE mode,
             const Lanes& lanes, Site site) {
  Instruction instruction(call, Instruction::Kind::Vector, PIPE_V, site);
  const uint32_t element = size_of(dtype), per_repeat = kRepeatBytes / std::max(element, 2u);
  const bool has_registers = instruction.core.chip.has_registers;
  if (dtype == DType::Int32 && mode != CMPMODE::EQ && !has_registers)
    Finding("unsupported.integer-compare", instruction).with("chip", instruction.core.chip.name);
  // Without registers, a comparison into a tensor ignores the mask, and does whole repeats only.
  Repeats& repeats = instruction.repeats;
  if (dst == nullptr) {
    repeats = select_lanes(instruction, lanes, element);
    if (repeats.count > 1) repeats = counted(per_repeat, per_repeat);
  } else if (has_registers) {
    repeats = select_lanes(instruction, lanes, std::max(element, 2u));
    if (lanes.mask == nullptr && lanes.count * element % kRepeatBytes != 0) {
      Finding("bad-parameter.compare-tail", instruction)
          .with("count", lanes.count)
          .with("lanes", kRepeatBytes / element);
    }
  } else if (lanes.mask != nullptr) {
    check_range(instruction, "repeatTime", lanes.count, 0, kMostRepeats);
    repeats = counted((lanes.count & 0xFF) * per_repeat, per_repeat);
  } else {
    if (lanes.count % per_repeat != 0) {
      Finding("bad-parameter.compare-count", instruction)
          .with("count", lanes.count)
          .with("lanes", per_repeat)
          .with("rounded", round_up(lanes.count, per_repeat));
    }
    repeats = counted(lanes.count / per_repeat * per_repeat, per_repeat);
  }
  if (repeats.count == 0) return;

  LaneWalk walk(instruction);
  const int64_t bytes = int64_t{repeats.count} * per_repeat / 8;
  const Access* to = dst != nullptr ? &instruction.add("dst", Use::Write, *dst, bytes, 1) : nullptr;
  walk.add("src0", Use::Read, src0, element, stride_of(lanes, 1));
  if (src1.tensor != nullptr) walk.add("src1", Use::Read, *src1.tensor, element, stride_of(lanes, 2));
  for (const Access* source = to != nullptr ? to + 1 : instruction.end(); source != instruction.end(); ++source) {
    require_unspoiled_repeats(instruction, *to, *source, [&](uint32_t repeat) {
      return Range{to->start + repeat * per_repeat / 8, to->start + (repeat + 1) * per_repeat / 8};
    });
  }
  // Never-written data is followed by the byte, and a byte holds eight results. Its first lane speaks for it, so
  // that a tile rounded up to whole repeats does not spoil the results of its last real elements.
  const bool possible = issue_with(instruction, [&](const Instruction::Dependency& depends) {
    if (to == nullptr) return;
    walk.for_each_stretch(8, [&](uint32_t repeat, uint32_t lane, uint32_t) {
      const int64_t byte = to->start + (int64_t{repeat} * per_repeat + lane) / 8;
      for (const Access* source = to + 1; source != instruction.end(); ++source)
        depends({byte, byte + 1}, *source, bytes_of_lanes(*source, repeat, lane, 1));
    });
  });
  if (!possible) return;

  uint8_t* bits = to != nullptr ? instruction.data(*to) : instruction.core.registers.compared.emplace().data();
  // Lanes that take no part give 0. The result may lie in a source, so it is not cleared where it is.
  std::vector<uint8_t> staged(has_registers && to != nullptr ? bytes : 0);
  if (!staged.empty()) bits = staged.data();
  const int step = src1.tensor != nullptr;
  const auto run = [&](auto type) {
    using T = typename decltype(type)::type;
    walk.compute([&](uint8_t* const* data, int64_t first, int64_t length) {
      const T* a = reinterpret_cast<const T*>(data[0]);
      const T* b = static_cast<const T*>(step == 1 ? data[1] : src1.scalar);
      for (int64_t done = 0; done < length; done += per_repeat)
        compare_lanes(mode, bits, first + done, a + done, b + done * step, step,
                      std::min<int64_t>(per_repeat, length - done));
    });
  };
  if (dtype == DType::Half || dtype == DType::Float || dtype == DType::Int32) {
    dtype == DType::Half ? run(Type<half>{}) : dtype == DType::Float ? run(Type<float>{}) : run(Type<int32_t>{});
  } else {
    walk.compute([&](uint8_t* const* data, int64_t first, int64_t length) {
      compare_exactly(mode, bits, first, dtype, data[0], step == 1 ? data[1] : src1.scalar, step, length);
    });
  }
  if (!staged.empty()) std::memcpy(instruction.data(*to), bits, bytes);
}

void select(const Local& dst, const Local* bits, uint32_t element, const Local& src0, Second src1, SELMODE mode,
            const Lanes& lanes, Site site) {
  Instruction instruction("Select", Instruction::Kind::Vector, PIPE_V, site);
  if ((mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) != (src1.tensor == nullptr)) {
    Finding("bad-parameter.select-mode", instruction)
        .with("source", src1.tensor != nullptr ? term("a-tensor") : term("a-scalar"))
        .with("mode", src1.tensor != nullptr ? "VSEL_TENSOR_TENSOR_MODE" : "VSEL_TENSOR_SCALAR_MODE");
  }
  const Repeats& repeats = instruction.repeats = select_lanes(instruction, lanes, std::max(element, 2u));
  if (repeats.count == 0) return;
  const bool reuses_bits = mode == SELMODE::VSEL_CMPMASK_SPR;
  const bool uses_register = bits == nullptr || (src1.tensor == nullptr && src1.scalar == nullptr);
  if (!reuses_bits && !uses_register) require_scratch(instruction);
  const uint8_t* chosen = uses_register ? compare_register(instruction) : nullptr;
  if (src1.tensor == nullptr && src1.scalar == nullptr) src1.scalar = chosen;
  Local addressed;
  if (bits == nullptr && !reuses_bits) {
    uint64_t pointer;
    std::memcpy(&pointer, chosen, sizeof pointer);
    bits = &(addressed = tensor_at(instruction.core, pointer));
  }

  instruction.lanewise = true;
  LaneWalk walk(instruction);
  const Access& to = walk.add("dst", Use::Write, dst, element, stride_of(lanes, 0));
  const Access& a = walk.add("src0", Use::Read, src0, element, stride_of(lanes, 1));
  const Access* b =
      src1.tensor != nullptr ? &walk.add("src1", Use::Read, *src1.tensor, element, stride_of(lanes, 2)) : nullptr;
  const int64_t wrap = reuses_bits ? kRepeatBytes / element - 1 : -1;
  Access* choice = nullptr;
  if (bits != nullptr) {
    const int64_t masked_off = repeats.lanes - (repeats.mask[1] != 0 ? 128 - __builtin_clzll(repeats.mask[1])
                                                                     : 64 - __builtin_clzll(repeats.mask[0]));
    const int64_t used = (reuses_bits ? std::min(walk.elements(), wrap + 1) : walk.elements()) - masked_off;
    choice = &instruction.add("selMask", Use::Read, *bits, (used + 7) / 8, 1);
    choice->off_lane = true;
    if (repeats.count > 1) require_disjoint(instruction, to, *choice);
    chosen = is_readable(*choice) ? instruction.data(*choice) : nullptr;
  }
  // Only the chosen source counts: selecting is how a kernel gets rid of a tile's never-written lanes.
  const bool possible = issue_with(instruction, [&](const Instruction::Dependency& depends) {
    if (chosen == nullptr || repeats.count > kAbsurdRepeats) return;
    walk.for_each_stretch(1, [&](uint32_t repeat, uint32_t lane, uint32_t) {
      const int64_t bit = (int64_t{repeat} * repeats.lanes + lane) & wrap;
      const Range written = bytes_of_lanes(to, repeat, lane, 1);
      if (const Access* source = bit_at(chosen, bit) != src1.comes_first ? &a : b)
        depends(written, *source, bytes_of_lanes(*source, repeat, lane, 1));
      if (choice != nullptr) depends(written, *choice, {choice->start + bit / 8, choice->start + bit / 8 + 1});
    });
  });
  if (!possible) return;
  walk.compute([&](uint8_t* const* data, int64_t first, int64_t length) {
    (element == 2   ? choose<uint16_t>
     : element == 4 ? choose<uint32_t>
     : element == 1 ? choose<uint8_t>
                    : choose<uint64_t>)(data, src1, chosen, first, wrap, length);
  });
}

void get_compare_register(const Local& dst, Site site) {
  Instruction instruction("GetCmpMask", Instruction::Kind::Vector, PIPE_V, site);
  instruction.repeats.count = 1;
  const uint8_t* held = compare_register(instruction);
  Access& to = instruction.add("dst", Use::Write, dst, kRegisterBytes, 1);
  to.alignment = kRegisterBytes;
  if (instruction.issue()) std::memcpy(instruction.data(to), held, kRegisterBytes);
}

void set_compare_register(const Local& src, Site site) {
  Instruction instruction("SetCmpMask", Instruction::Kind::Vector, PIPE_V, site);
  instruction.repeats.count = 1;
  Access& from = instruction.add("src", Use::Read, src, kRegisterBytes, 1);
  from.alignment = kRegisterBytes;
  if (issue_with(instruction, no_dependencies))
    std::memcpy(instruction.core.registers.compared.emplace().data(), instruction.data(from), kRegisterBytes);
}

}  // namespace ascendc_sim
