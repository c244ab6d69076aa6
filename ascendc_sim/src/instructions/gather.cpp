#include "ascendc_sim/gather.h"

#include "ascendc_sim/variables.h"
#include "instructions/lanes.h"
#include "instructions/numbers.h"
#include "instructions/operands.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kMostCopyStride = 4095;

template <size_t kElement>
void copy_elements(void* dst, const void* src, const void*, size_t count) {
  std::memmove(dst, src, count * kElement);
}

// In counter mode alone among the instructions, Copy takes the count as the length of each repeat.
void copy_counted_rows(Instruction& instruction, const Local& dst, const Local& src, uint32_t element,
                       const Lanes& lanes) {
  const int64_t bytes =
      (int64_t{instruction.repeats.count - 1} * instruction.repeats.lanes + instruction.repeats.last_lanes) * element;
  if (!check_range(instruction, "repeatTime", lanes.count, 0, kMostRepeats) || lanes.count == 0 ||
      !check_range(instruction, "mask", bytes / element, 0, ub_bytes() / element))
    return;
  instruction.repeats.count *= lanes.count;
  const auto moves = [&](auto move) {
    const Stride to = lanes.strides[0], from = lanes.strides[1];
    for (int64_t repeat = 0; repeat < lanes.count; ++repeat) {
      for (int64_t at = 0; at < bytes; at += kBlockBytes)
        move(repeat * to.repeat * kBlockBytes + at * to.block, repeat * from.repeat * kBlockBytes + at * from.block,
             std::min(kBlockBytes, bytes - at));
    }
  };
  Access& to = instruction.add("dst", Use::Write, dst, 0, element);
  Access& from = instruction.add("src", Use::Read, src, 0, element);
  declare_moves(instruction.core.scratch, to, from, moves);
  rearrange(instruction, to, from, moves);
}

// Other offsets could read any of the source, so a source that starts in the destination counts whatever they are.
// One repeat reads all its elements before it writes any, and shipped kernels count on that.
void check_gathering_in_place(const Instruction& instruction, const Access& to, const Access& from, int64_t base) {
  if (to.buffer == nullptr || from.buffer == nullptr) return;
  if (!to.hull.covers({from.start + base, from.start + base + 1}) && !shares_bytes(to, from)) return;
  Finding(instruction.repeats.count > 1 ? "bad-parameter.in-place" : "bad-parameter.in-place-once", instruction)
      .with("role", from.role)
      .with("buffer", *to.buffer);
}

}  // namespace

void scatter(const Local& dst, const Local& src, uint32_t element, const Local& offsets, uint32_t base,
             const Lanes& lanes, Site site) {
  Instruction instruction("Scatter", Instruction::Kind::Vector, PIPE_V, site);
  const Repeats& repeats = instruction.repeats = select_lanes(instruction, lanes, std::max(element, 2u));
  if (repeats.count == 0) return;
  instruction.cycles_per_repeat = repeats.lanes / instruction.core.chip.cost.gathered_per_cycle;
  Access& to = instruction.add("dst", Use::Write, dst, 0, element);
  LaneWalk walk(instruction);
  const Access& from = walk.add("src", Use::Read, src, element, stride_of(lanes, 0));
  const Access& table = walk.add("dstOffset", Use::Read, offsets, sizeof(uint32_t), nullptr);
  if (!is_readable(table)) return static_cast<void>(issue_with(instruction, no_dependencies));
  const auto* first = reinterpret_cast<const uint32_t*>(instruction.data(table));
  const std::vector<uint32_t> offset(first, first + (table.hull.end - table.start) / sizeof(uint32_t));
  const auto moves = [&](auto move) {
    walk.for_each_stretch(1, [&](uint32_t repeat, uint32_t lane, uint32_t) {
      move(int64_t{base} + offset[repeat * repeats.lanes + lane], address_of_lane(from, repeat, lane) - from.start,
           element);
    });
  };
  std::vector<Range>& written = instruction.core.scratch.ranges;
  written.clear();
  moves([&](int64_t at, int64_t, int64_t) {
    append(written, {to.start + at, to.start + at + element});
    if (at % element != 0)
      Finding("misaligned.gather-offset", instruction).with("offset", at).with("alignment", element);
  });
  require_disjoint(instruction, to.ranges(written), from);
  rearrange(instruction, to, from, moves, &table);
}

void broadcast_blocks(const Local& dst, const Local& src, uint32_t element, int32_t repeats, Stride stride, Site site) {
  Instruction instruction("Brcb", Instruction::Kind::Vector, PIPE_V, site);
  if (!check_range(instruction, "repeatTime", repeats, 0, kMostRepeats) || repeats == 0 ||
      !check_range(instruction, "dstBlkStride", stride.block, 1, UINT16_MAX))
    return;
  const uint32_t lane = std::max(element, 2u), block_lanes = kBlockBytes / lane;
  instruction.repeats = counted(repeats * 8 * block_lanes, 8 * block_lanes);
  LaneWalk walk(instruction);
  const Access& to = walk.add("dst", Use::Write, dst, lane, &stride);
  const Access& from = instruction.add("src", Use::Read, src, repeats * 8 * element, element);
  require_disjoint(instruction, to, from);
  const auto for_each_block = [&](auto visit) {
    for (int64_t i = 0; i < repeats * 8; ++i)
      visit(bytes_of_lanes(to, i / 8, i % 8 * block_lanes, block_lanes), from.start + i * element);
  };
  const bool possible = issue_with(instruction, [&](const Instruction::Dependency& depends) {
    for_each_block([&](Range block, int64_t read) { depends(block, from, {read, read + element}); });
  });
  if (!possible) return;
  uint8_t* written = instruction.core.bytes_of(to.memory);
  const uint8_t* memory = instruction.core.bytes_of(from.memory);
  for_each_block([&](Range block, int64_t read) {
    const uint64_t word =
        element == 2   ? *reinterpret_cast<const uint16_t*>(memory + read) * uint64_t{0x0001000100010001}
        : element == 4 ? *reinterpret_cast<const uint32_t*>(memory + read) * uint64_t{0x0000000100000001}
        : element == 1 ? memory[read] * uint64_t{0x0101010101010101}
                       : *reinterpret_cast<const uint64_t*>(memory + read);
    std::fill_n(reinterpret_cast<uint64_t*>(written + block.begin), kBlockBytes / sizeof word, word);
  });
}

void copy_lanes(const Local& dst, const Local& src, uint32_t element, const Lanes& lanes, Site site) {
  Instruction instruction("Copy", Instruction::Kind::Vector, PIPE_V, site);
  check_range(instruction, "dstRepeatSize", lanes.strides[0].repeat, 0, kMostCopyStride);
  check_range(instruction, "srcRepeatSize", lanes.strides[1].repeat, 0, kMostCopyStride);
  instruction.repeats = select_lanes(instruction, lanes, element);
  if (instruction.core.registers.mask.counts && instruction.repeats.count > 0)
    return copy_counted_rows(instruction, dst, src, element, lanes);
  run_selected_lanes(instruction, {{"dst", dst, element}, {"src", src, element}}, lanes,
                     element == 2 ? copy_elements<2> : copy_elements<4>, nullptr);
}

void create_indices(const Local& dst, DType dtype, const void* first, const Lanes& lanes, Site site) {
  Instruction instruction("CreateVecIndex", Instruction::Kind::Vector, PIPE_V, site);
  read_argument(first, size_of(dtype), site);
  instruction.repeats = select_lanes(instruction, lanes, std::max(size_of(dtype), 2u));
  if (instruction.repeats.count == 0) return;
  instruction.lanewise = true;
  LaneWalk walk(instruction);
  walk.add("dst", Use::Write, dst, size_of(dtype), stride_of(lanes, 0));
  if (!instruction.issue()) return;
  const auto run = [&](auto type) {
    using T = typename decltype(type)::type;
    const Wide<T> start = widen(*static_cast<const T*>(first));
    walk.compute([&](uint8_t* const* data, int64_t lane, int64_t length) {
      for (int32_t i = 0; i < length; ++i)
        reinterpret_cast<T*>(data[0])[i] = narrow<T>(start + static_cast<Wide<T>>(static_cast<int32_t>(lane) + i));
    });
  };
  dtype == DType::Half    ? run(Type<half>{})
  : dtype == DType::Float ? run(Type<float>{})
  : dtype == DType::Int16 ? run(Type<int16_t>{})
  : dtype == DType::Int8  ? run(Type<int8_t>{})
  : dtype == DType::Int64 ? run(Type<int64_t>{})
                          : run(Type<int32_t>{});
}

void gather(const Local& dst, const Local& src, uint32_t element, const Local& offsets, uint32_t base,
            const Lanes& lanes, Site site) {
  Instruction instruction("Gather", Instruction::Kind::Vector, PIPE_V, site);
  const Repeats& repeats = instruction.repeats = select_lanes(instruction, lanes, std::max(element, 2u));
  if (repeats.count == 0) return;
  instruction.cycles_per_repeat = repeats.lanes / instruction.core.chip.cost.gathered_per_cycle;
  LaneWalk walk(instruction);
  const Access& to = walk.add("dst", Use::Write, dst, element, stride_of(lanes, 0));
  const Access& table = walk.add("srcOffset", Use::Read, offsets, sizeof(uint32_t), nullptr);
  if (!is_readable(table)) return static_cast<void>(issue_with(instruction, no_dependencies));

  const auto* offset = reinterpret_cast<const uint32_t*>(instruction.data(table));
  const auto moves = [&](auto move) {
    walk.for_each_stretch(repeats.lanes, [&](uint32_t repeat, uint32_t lane, uint32_t length) {
      const int64_t written = address_of_lane(to, repeat, lane) - to.start;
      for (uint32_t i = 0; i < length; ++i)
        move(written + i * element, int64_t{base} + offset[repeat * repeats.lanes + lane + i], element);
    });
  };
  Access& from = instruction.add("src", Use::Read, src, 0, element);
  std::vector<Range>& read = instruction.core.scratch.ranges;
  read.clear();
  int64_t misaligned = 0;
  moves([&](int64_t, int64_t at, int64_t) {
    append(read, {from.start + at, from.start + at + element});
    if (misaligned == 0 && (at & (element - 1)) != 0) misaligned = at;
  });
  from.ranges(read);
  if (misaligned != 0 && is_readable(from))
    Finding("misaligned.gather-offset", instruction).with("offset", misaligned).with("alignment", element);
  check_gathering_in_place(instruction, to, from, base);
  // The results would otherwise overwrite offsets that are still to be used.
  std::vector<uint32_t> kept;
  if (to.hull.overlaps(table.hull)) offset = (kept = {offset, offset + (table.hull.end - table.start) / 4}).data();
  rearrange(instruction, to, from, moves, &table);
}

void gather_blocks(const Local& dst, const Local& src, uint32_t element, const Local& offsets, int32_t repeats,
                   Stride stride, Site site) {
  Instruction instruction("Gatherb", Instruction::Kind::Vector, PIPE_V, site);
  if (!check_range(instruction, "repeatTime", repeats, 0, kMostRepeats) || repeats == 0) return;
  instruction.repeats.count = repeats;
  Access& to = instruction.add("dst", Use::Write, dst, 0, element);
  const Access& table = instruction.add("offset", Use::Read, offsets, repeats * 8 * sizeof(uint32_t), sizeof(uint32_t));
  if (!is_readable(table)) return static_cast<void>(issue_with(instruction, no_dependencies));
  std::vector<uint32_t> offset(repeats * 8);
  std::memcpy(offset.data(), instruction.data(table), table.hull.size());
  const auto moves = [&](auto move) {
    for (int64_t i = 0; i < repeats * 8; ++i)
      move((i / 8 * stride.repeat + i % 8 * std::max<int>(stride.block, 1)) * kBlockBytes, offset[i], kBlockBytes);
  };
  Access& from = instruction.add("src", Use::Read, src, 0, element);
  declare_moves(instruction.core.scratch, to, from, moves);
  const auto misaligned = std::find_if(offset.begin(), offset.end(), [](uint32_t at) { return at % kBlockBytes != 0; });
  if (misaligned != offset.end() && is_readable(from))
    Finding("misaligned.gather-offset", instruction).with("offset", *misaligned).with("alignment", kBlockBytes);
  check_gathering_in_place(instruction, to, from, 0);
  rearrange(instruction, to, from, moves, &table);
}

uint64_t gather_by_bits(const Local& dst, const Local& src, uint32_t element, const Local* bits, uint8_t pattern,
                        int64_t per_repeat, const AscendC::GatherMaskParams& params, Site site) {
  constexpr uint8_t kPatterns[] = {0, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
  Instruction instruction("GatherMask", Instruction::Kind::Vector, PIPE_V, site);
  instruction.core.registers.mask = {};
  if ((bits == nullptr && !check_range(instruction, "src1Pattern", pattern, 1, 7)) ||
      !check_range(instruction, "mask", per_repeat, 0, ub_bytes() / element) ||
      !check_range(instruction, "mask * repeatTimes", per_repeat * params.repeatTimes, 0, kAbsurdRepeats * 128) ||
      per_repeat * params.repeatTimes == 0)
    return 0;
  instruction.repeats.count = params.repeatTimes * round_up(per_repeat * element, kRepeatBytes) / kRepeatBytes;
  instruction.cycles_per_repeat = 2;
  Access& to = instruction.add("dst", Use::Write, dst, 0, element);
  Access* chosen = nullptr;
  const int64_t pitch = params.src1RepeatStride * kBlockBytes;
  if (bits != nullptr) {
    chosen = &instruction.add("src1Pattern", Use::Read, *bits, (per_repeat + 7) / 8, 1);
    if (pitch != 0) chosen->rows(params.repeatTimes, pitch);
    if (!is_readable(*chosen)) return issue_with(instruction, no_dependencies), 0;
  }
  std::vector<int64_t>& kept = instruction.core.scratch.offsets;
  kept.clear();
  for (int64_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
    for (int64_t lane = 0; lane < per_repeat; ++lane) {
      const uint8_t byte = bits != nullptr ? instruction.data(*chosen)[repeat * pitch + lane / 8] : kPatterns[pattern];
      const int64_t at = lane * element,
                    block = repeat * params.src0RepeatStride + at / kBlockBytes * params.src0BlockStride;
      if ((byte >> lane % 8 & 1) != 0) kept.push_back(block * kBlockBytes + at % kBlockBytes);
    }
  }
  const auto moves = [&](auto move) {
    for (size_t i = 0; i < kept.size(); ++i) move(i * element, kept[i], element);
  };
  Access& from = instruction.add("src0", Use::Read, src, 0, element);
  declare_moves(instruction.core.scratch, to, from, moves);
  // In place, the results must trail the source.
  if (to.start > from.start && instruction.repeats.count > 1) require_disjoint(instruction, to, from);
  rearrange(instruction, to, from, moves, chosen);
  return kept.size();
}

}  // namespace ascendc_sim
