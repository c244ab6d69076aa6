#include "instructions/lanes.h"

#include "instructions/operands.h"
#include "machine/finding.h"
#include "machine/machine.h"

namespace ascendc_sim {
namespace {

constexpr uint64_t kAll = ~uint64_t{0};

uint64_t low_bits(int64_t count) { return count <= 0 ? 0 : count >= 64 ? kAll : (uint64_t{1} << count) - 1; }

}  // namespace

Repeats counted(uint64_t count, uint32_t lanes) {
  count = std::min<uint64_t>(count, UINT32_MAX);
  const int shift = __builtin_ctz(lanes);
  const auto repeats = static_cast<uint32_t>((count + lanes - 1) >> shift);
  return {repeats,
          lanes,
          static_cast<uint32_t>(count - (uint64_t{repeats - 1} << shift)),
          {low_bits(lanes), low_bits(lanes - int64_t{64})}};
}

static void check_inherited_mode(const Instruction& instruction) {
  const Core& core = instruction.core;
  if (core.is_initialised || core.registers.mask_mode_set_at.file != nullptr) return;
  if (const Site left_at = core.launch->machine.counter_mode_left_at; left_at.file != nullptr)
    Finding("flag-misuse.counter-inherited", left_at).with("other", Origin{instruction.name, instruction.site});
}

Repeats select_lanes(const Instruction& instruction, const Lanes& lanes, uint32_t widest_element,
                     int64_t most_repeats) {
  MaskRegister& mask = instruction.core.registers.mask;
  const uint32_t per_repeat = kRepeatBytes >> __builtin_ctz(widest_element);
  if (lanes.sets_mask && lanes.mask == nullptr) {
    mask = {};
    return counted(check_range(instruction, "count", lanes.count, 0, UINT32_MAX) ? lanes.count : 0, per_repeat);
  }
  if (lanes.sets_mask) {
    const Mask& given = *lanes.mask;
    check_inherited_mode(instruction);
    if (given.bits != nullptr) {
      mask = {mask.counts, -1, {given.bits[0], mask.counts ? 0 : given.bits[1]}};
      if (!mask.counts && (mask.bits[0] | mask.bits[1]) == 0) Finding("bad-parameter.empty-mask", instruction);
      if (per_repeat <= 64 && mask.bits[1] != 0)
        Finding("bad-parameter.mask-bits", instruction).with("lanes", per_repeat);
    } else {
      mask = {mask.counts, static_cast<int64_t>(std::min<uint64_t>(given.length, INT64_MAX)), {given.length, 0}};
    }
  }
  if (mask.counts) return counted(mask.bits[0], per_repeat);

  const int64_t count = lanes.mask != nullptr ? lanes.count : 1;
  const bool fits = check_range(instruction, "repeatTime", count, 0, most_repeats);
  Repeats repeats{
      static_cast<uint32_t>(fits ? count : count & 0xFF), per_repeat, per_repeat, {mask.bits[0], mask.bits[1]}};
  if (mask.length >= 0) {
    check_range(instruction, "mask", mask.length, 0, per_repeat);
    repeats.mask[0] = low_bits(mask.length);
    repeats.mask[1] = low_bits(mask.length - 64);
  }
  repeats.mask[0] &= low_bits(per_repeat);
  repeats.mask[1] &= low_bits(per_repeat - int64_t{64});
  if ((repeats.mask[0] | repeats.mask[1]) == 0) repeats.count = 0;
  return repeats;
}

LaneWalk::LaneWalk(Instruction& instruction) : instruction_(instruction), repeats_(instruction.repeats) {
  packed_ = full_ =
      repeats_.mask[0] == low_bits(repeats_.lanes) && repeats_.mask[1] == low_bits(repeats_.lanes - int64_t{64});
  if (full_) {
    runs_[run_count_++] = {0, static_cast<uint8_t>(repeats_.lanes)};
    return;
  }
  for (uint32_t word = 0; word < 2; ++word) {
    for (uint64_t bits = repeats_.mask[word]; bits != 0;) {
      const uint32_t first = __builtin_ctzll(bits);
      const uint64_t carried = bits + (uint64_t{1} << first);  // the carry stops just past the run
      const auto begin = static_cast<uint8_t>(word * 64 + first);
      if (run_count_ == 0 || runs_[run_count_ - 1].end != begin) runs_[run_count_++].begin = begin;
      runs_[run_count_ - 1].end = word * 64 + (carried == 0 ? 64 : __builtin_ctzll(carried));
      bits &= carried;
    }
  }
}

Access& LaneWalk::add(Name role, Use use, const Local& tensor, uint32_t element, const Stride* stride) {
  Access& access = instruction_.add(role, use, tensor, elements() * element, element);
  const auto packed = static_cast<uint16_t>(repeats_.lanes * element / kBlockBytes);
  access.stride = stride != nullptr && repeats_.count <= kAbsurdRepeats ? *stride : Stride{1, packed};
  if (!full_ || access.stride.block != 1 || (access.stride.repeat != packed && repeats_.count > 1)) {
    packed_ = false;
    declare_ranges(access);
  }
  return *(operands_[count_++] = &access);
}

// Most operands are one range a repeat, which needs no list.
void LaneWalk::declare_ranges(Access& access) {
  static_assert(std::tuple_size_v<decltype(Scratch::lanes)> == kMostOperands);
  std::vector<Range>& list = instruction_.core.scratch.lanes[count_];
  const uint32_t most = access.stride.block == 1 ? repeats_.lanes : kBlockBytes / access.element;
  const auto note = [&](uint32_t repeat, uint32_t lane, uint32_t length) {
    append(list, bytes_of_lanes(access, repeat, lane, length));
  };
  list.clear();
  stretches_of(0, most, note);
  const int64_t pitch = access.stride.repeat * kBlockBytes;
  if (list.size() == 1 && (pitch == 0 || repeats_.count == 1 || repeats_.last_lanes == repeats_.lanes)) {
    access.hull = list[0];
    access.row_bytes = access.pitch = list[0].size();
    if (pitch != 0) access.rows(repeats_.count, pitch);
    return;
  }
  for (uint32_t repeat = 1; repeat < repeats_.count && pitch != 0; ++repeat) stretches_of(repeat, most, note);
  access.ranges(list);
}

void LaneWalk::pair_lanes(const Instruction::Dependency& depends) const {
  const Access& dst = *operands_[0];
  for (size_t i = 1; i < count_; ++i) {
    const Access& source = *operands_[i];
    if (packed_) {
      depends(dst.hull, source, source.hull);
      continue;
    }
    const bool adjacent = dst.stride.block == 1 && source.stride.block == 1;
    for_each_stretch(adjacent ? repeats_.lanes : kBlockBytes / std::max(dst.element, source.element),
                     [&](uint32_t repeat, uint32_t lane, uint32_t length) {
                       depends(bytes_of_lanes(dst, repeat, lane, length), source,
                               bytes_of_lanes(source, repeat, lane, length));
                     });
  }
}

void run_lanes(Instruction& instruction, std::initializer_list<VectorOperand> operands, const Lanes& lanes,
               LaneLoop loop, const void* constant) {
  uint32_t widest = 2;
  for (const VectorOperand& operand : operands) widest = std::max(widest, operand.element);
  instruction.repeats = select_lanes(instruction, lanes, widest);
  run_selected_lanes(instruction, operands, lanes, loop, constant);
}

void run_selected_lanes(Instruction& instruction, std::initializer_list<VectorOperand> operands, const Lanes& lanes,
                        LaneLoop loop, const void* constant) {
  if (instruction.repeats.count == 0) return;
  instruction.lanewise = true;
  LaneWalk walk(instruction);
  size_t count = 0;
  for (const VectorOperand& operand : operands) {
    walk.add(operand.role, count == 0 ? Use::Write : Use::Read, operand.tensor, operand.element,
             stride_of(lanes, count));
    ++count;
  }
  if (!issue_with(instruction, [&](const Instruction::Dependency& depends) { walk.pair_lanes(depends); })) return;
  walk.compute([&](uint8_t* const* data, int64_t, int64_t length) {
    loop(data[0], count > 1 ? data[1] : constant, count > 2 ? data[2] : constant, length);
  });
}

void set_mask_bits(uint64_t high, uint64_t low, Site site) {
  MaskRegister& mask = core_at(site).registers.mask;
  mask = {mask.counts, -1, {low, high}};
}

void set_mask_length(int64_t lanes, Site site) {
  MaskRegister& mask = core_at(site).registers.mask;
  mask = {mask.counts, std::max<int64_t>(lanes, 0), {static_cast<uint64_t>(lanes), 0}};
}

}  // namespace ascendc_sim

namespace AscendC {

static void set_mask_mode(bool counts, ascendc_sim::Site site) {
  ascendc_sim::Registers& registers = ascendc_sim::core_at(site).registers;
  registers.mask.counts = counts;
  registers.mask_mode_set_at = site;
}

void SetMaskCount(ascendc_sim::Site site) { set_mask_mode(true, site); }
void SetMaskNorm(ascendc_sim::Site site) { set_mask_mode(false, site); }
void ResetMask(ascendc_sim::Site site) { ascendc_sim::set_mask_bits(ascendc_sim::kAll, ascendc_sim::kAll, site); }

}  // namespace AscendC
