// Reductions. The hardware combines neighbours in a binary tree and rounds at each level, and so does this.
#include "ascendc_sim/reduce.h"

#include "base/copy_element.h"
#include "instructions/lanes.h"
#include "instructions/numbers.h"
#include "instructions/operands.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;

constexpr int64_t kMostStride = 65535;

// The source's lanes as floats, with the reduction's neutral value in the masked ones.
class Tree {
 public:
  Tree(const Reduction& reduction, const Instruction& instruction, const LaneWalk& walk)
      : store_(instruction.core.scratch.floats),
        type_(reduction.type),
        is_half_(reduction.dtype == DType::Half),
        repeats_(instruction.repeats) {
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    const float neutral = type_ == ReduceType::SUM ? 0 : type_ == ReduceType::MAX ? -kInfinity : kInfinity;
    size_ = size_t{repeats_.count} * repeats_.lanes;
    if (store_.size() < 2 * size_ + 64) store_.resize(2 * size_ + 64);
    level_ = store_.data();
    int64_t loaded = 0;
    walk.compute([&](uint8_t* const* data, int64_t first, int64_t length) {
      std::fill(level_ + loaded, level_ + first, neutral);
      if (is_half_) {
        widen(level_ + first, reinterpret_cast<const half*>(data[0]), length);
      } else {
        std::memcpy(level_ + first, data[0], length * sizeof(float));
      }
      loaded = first + length;
    });
    std::fill(level_ + loaded, level_ + size_, neutral);
  }

  // Goes up the tree until each value stands for `width` times as many lanes.
  void combine(size_t width) {
    for (; width > 1 && size_ > 1; width /= 2) {
      const float* __restrict in = level_;
      float* __restrict out = level_ + size_;
      const size_t pairs = size_ / 2;
      if (type_ == ReduceType::SUM) {
        for (size_t i = 0; i < pairs; ++i) out[i] = in[2 * i] + in[2 * i + 1];
        if (is_half_) note_half_overflow(out, pairs);
        if (is_half_) round_to_half(out, pairs);
      } else if (type_ == ReduceType::MAX) {
        for (size_t i = 0; i < pairs; ++i) out[i] = maximum(in[2 * i], in[2 * i + 1]);
      } else {
        for (size_t i = 0; i < pairs; ++i) out[i] = minimum(in[2 * i], in[2 * i + 1]);
      }
      if (size_ % 2 == 1) out[pairs] = in[size_ - 1];
      level_ = out;
      size_ -= pairs;
    }
  }

  float combine_all() {
    combine(SIZE_MAX);
    return level_[0];
  }

  float add_in_order() const {
    float sum = level_[0];
    for (size_t i = 1; i < size_; ++i) {
      sum += level_[i];
      if (is_half_) note_half_overflow(&sum, 1), sum = widen(narrow<half>(sum));
    }
    return sum;
  }

  float operator[](size_t i) const { return level_[i]; }

  // The first enabled lane, from the start of this repeat on, that holds the value.
  uint32_t find(float value, uint32_t repeat) const {
    const float* lanes = store_.data() + size_t{repeat} * repeats_.lanes;
    uint32_t i = 0;
    while (!(lanes[i] == value || (value != value && lanes[i] != lanes[i])) ||
           !repeats_.enables(repeat + i / repeats_.lanes, i % repeats_.lanes))
      ++i;
    return i;
  }

  uint32_t bits_of(float value) const { return is_half_ ? half_bits(value) : bit_cast<uint32_t>(value); }

 private:
  static void round_to_half(float* values, size_t count) {
    half rounded[256];
    for (size_t done = 0; done < count; done += std::size(rounded)) {
      const size_t length = std::min(std::size(rounded), count - done);
      narrow(rounded, values + done, length);
      widen(values + done, rounded, length);
    }
  }

  std::vector<float>& store_;  // the levels, one after another
  ReduceType type_;
  bool is_half_;
  const Repeats& repeats_;
  float* level_;
  size_t size_;
};

// Integers are exact, so their order does not matter. A group with no enabled lane keeps `is_found` false.
struct Folded {
  __int128 value = 0;
  uint32_t index = 0;
  bool is_found = false;
};

bool is_integer(DType dtype) { return dtype != DType::Half && dtype != DType::Float; }

std::vector<Folded> fold_integers(ReduceType type, DType dtype, const LaneWalk& walk, int64_t width) {
  std::vector<Folded> groups((walk.elements() + width - 1) / width);
  walk.compute([&](uint8_t* const* data, int64_t first, int64_t length) {
    for (int64_t i = 0; i < length; ++i) {
      __int128 value = 0;
      with_type(dtype, [&](auto element) {
        using T = typename decltype(element)::type;
        if constexpr (std::is_integral_v<T>) value = reinterpret_cast<const T*>(data[0])[i];
      });
      Folded& group = groups[(first + i) / width];
      if (type == ReduceType::SUM) {
        group.value += value;
      } else if (!group.is_found || (type == ReduceType::MAX ? value > group.value : value < group.value)) {
        group = {value, static_cast<uint32_t>((first + i) % width), true};
      }
    }
  });
  return groups;
}

uint32_t result_bytes(ReduceOrder order, uint32_t element) {
  return order == ReduceOrder::ORDER_ONLY_VALUE ? element : order == ReduceOrder::ORDER_ONLY_INDEX ? 4 : 2 * element;
}

// An index is stored as integer bits in the place of an element.
void store(uint8_t* dst, ReduceOrder order, uint32_t element, uint64_t value, uint64_t index) {
  if (order == ReduceOrder::ORDER_ONLY_INDEX) return copy_element(dst, &index, sizeof(uint32_t));
  const bool index_leads = order == ReduceOrder::ORDER_INDEX_VALUE;
  copy_element(dst, index_leads ? &index : &value, element);
  if (order != ReduceOrder::ORDER_ONLY_VALUE) copy_element(dst + element, index_leads ? &value : &index, element);
}

bool has_index(ReduceOrder order) { return order != ReduceOrder::ORDER_ONLY_VALUE; }

// The elements of sharedTmpBuffer that the documentation asks for.
int64_t scratch_elements(const Reduction& reduction, const Lanes& lanes, const Repeats& repeats) {
  const int64_t block = repeats.lanes / 8;
  if (reduction.type == ReduceType::SUM) return lanes.mask == nullptr ? 0 : round_up(repeats.count, block);
  // The documented formula counts only whole repeats.
  int64_t results = 2 * std::max<int64_t>(1, repeats.count - (repeats.last_lanes < repeats.lanes));
  int64_t total = round_up(results, block);
  while (has_index(reduction.order) && results > 2) {
    results = 2 * round_up(results, repeats.lanes) / repeats.lanes;
    total += round_up(results, block);
  }
  return total;
}

}  // namespace

void reduce_groups(const Reduction& reduction, ReduceGroup group, const Local& dst, const Local& src,
                   const Lanes& lanes, ReduceStrides strides, Site site) {
  Instruction instruction(reduction.call, Instruction::Kind::Vector, PIPE_V, site);
  // A sum of 16-bit integers may have 32 bits.
  const uint32_t element = size_of(reduction.dtype), source_element = size_of(src.dtype_);
  const Repeats& repeats = instruction.repeats = select_lanes(instruction, lanes, source_element);
  if (!check_range(instruction, "dstRepStride", strides.dst_repeat, 0, kMostStride) ||
      !check_range(instruction, "srcBlkStride", strides.src_block, 0, kMostStride) ||
      !check_range(instruction, "srcRepStride", strides.src_repeat, 0, kMostStride) || repeats.count == 0)
    return;
  const bool one_cycle = group == ReduceGroup::Pair || (group == ReduceGroup::Block && element == 4);
  instruction.cycles_per_repeat = one_cycle ? 1 : instruction.core.chip.cost.reduction_tree;

  const ReduceOrder order = reduction.type == ReduceType::SUM ? ReduceOrder::ORDER_ONLY_VALUE : reduction.order;
  const uint32_t width = group == ReduceGroup::Pair ? 2 : repeats.lanes / (group == ReduceGroup::Block ? 8 : 1);
  const int64_t bytes = result_bytes(order, element), groups = repeats.lanes / width;
  const int shift = __builtin_ctz(width);
  const auto result_of = [&](uint32_t repeat, uint32_t lane) {
    const int64_t address = dst.address_ + (int64_t{repeat} * strides.dst_repeat * groups + (lane >> shift)) * bytes;
    return Range{address, address + bytes};
  };

  Access& to = instruction.add("dst", Use::Write, dst, bytes, element);
  to.alignment = std::min(groups * bytes, kBlockBytes);
  LaneWalk walk(instruction);
  const Stride stride{static_cast<uint16_t>(strides.src_block), static_cast<uint16_t>(strides.src_repeat)};
  const Access& from = walk.add("src", Use::Read, src, source_element, &stride);
  // A group with no enabled lane is left as it is. A chip with registers gives a block the neutral value instead.
  const bool fills_blocks =
      group == ReduceGroup::Block && instruction.core.chip.has_registers && !instruction.core.registers.mask.counts;
  const auto for_each_result = [&](uint32_t most, auto visit) {
    if (!fills_blocks) return walk.for_each_stretch(most, visit);
    for (uint32_t lane = 0; lane < repeats.count * repeats.lanes; lane += most)
      visit(lane / repeats.lanes, lane % repeats.lanes, most);
  };
  std::vector<Range>& written = instruction.core.scratch.ranges;
  written.clear();
  if (repeats.count <= kAbsurdRepeats) {
    for_each_result(repeats.lanes, [&](uint32_t repeat, uint32_t lane, uint32_t length) {
      append(written, {result_of(repeat, lane).begin, result_of(repeat, lane + length - 1).end});
    });
    to.ranges(written);
    require_unspoiled_repeats(instruction, to, from, [&](uint32_t repeat) {
      const uint32_t lanes = repeat + 1 == repeats.count ? repeats.last_lanes : repeats.lanes;
      return Range{result_of(repeat, 0).begin, result_of(repeat, lanes - 1).end}.clipped_to(to.hull);
    });
  }
  const bool possible = issue_with(instruction, [&](const Instruction::Dependency& depends) {
    walk.for_each_stretch(std::min(width, repeats.lanes / 8), [&](uint32_t repeat, uint32_t lane, uint32_t length) {
      for (Range part = result_of(repeat, lane); part.size() > 0; part.begin += element)
        depends({part.begin, part.begin + element}, from, bytes_of_lanes(from, repeat, lane, length));
    });
  });
  if (!possible) return;

  uint8_t* memory = instruction.core.bytes_of(to.memory);
  if (is_integer(reduction.dtype)) {
    uint32_t repeat = 0;
    for (const Folded& folded : fold_integers(reduction.type, src.dtype_, walk, width))
      store(memory + result_of(repeat++, 0).begin, order, element, folded.value, folded.index);
    return;
  }
  Tree tree(reduction, instruction, walk);
  tree.combine(width);
  report_half_overflow(instruction);
  for_each_result(width, [&](uint32_t repeat, uint32_t lane, uint32_t) {
    const float value = tree[repeat * groups + (lane >> shift)];
    store(memory + result_of(repeat, lane).begin, order, element, tree.bits_of(value),
          has_index(order) ? tree.find(value, repeat) : 0);
  });
  if (group != ReduceGroup::Repeat || reduction.type == ReduceType::SUM) return;
  const Tree of_repeats = tree;
  const float extreme = tree.combine_all();
  uint32_t repeat = 0;
  while (of_repeats[repeat] != extreme && of_repeats[repeat] == of_repeats[repeat]) ++repeat;
  instruction.core.registers.reduced_extreme = {tree.bits_of(extreme),
                                                repeat * repeats.lanes + tree.find(extreme, repeat)};
}

void reduce_tensor(const Reduction& reduction, const Local& dst, const Local& src, const Local& scratch,
                   const Lanes& lanes, int32_t src_repeat_stride, Site site) {
  Instruction instruction(reduction.call, Instruction::Kind::Vector, PIPE_V, site);
  const uint32_t element = size_of(reduction.dtype);
  const Repeats& repeats = instruction.repeats = select_lanes(instruction, lanes, element, kAbsurdRepeats);
  if (!check_range(instruction, "srcRepStride", src_repeat_stride, 0, kMostStride) || repeats.count == 0) return;
  instruction.cycles_per_repeat = instruction.core.chip.cost.reduction_tree;
  instruction.steps = repeats.count == 1 ? 1 : 2;  // the repeats, then their results

  Access& to = instruction.add("dst", Use::Write, dst, result_bytes(reduction.order, element), element);
  to.alignment = to.hull.size();
  LaneWalk walk(instruction);
  const Stride stride{1, static_cast<uint16_t>(src_repeat_stride)};
  const Access& from = walk.add("src", Use::Read, src, element, &stride);
  if (has_index(reduction.order) && element == 2) check_range(instruction, "count", walk.elements(), 0, 1 << 16);

  // The destination may lie inside the scratch space, and is then not part of what is left spoiled.
  std::vector<Range>& spoiled = instruction.core.scratch.ranges;
  spoiled.clear();
  const bool has_registers = instruction.core.chip.has_registers;
  if (const int64_t bytes = has_registers ? 0 : scratch_elements(reduction, lanes, repeats) * element) {
    Access& work = instruction.add("sharedTmpBuffer", Use::Write, scratch, bytes, element);
    work.content = Access::Content::Arbitrary;
    for (const Range side : {Range{INT64_MIN, to.hull.begin}, Range{to.hull.end, INT64_MAX}}) {
      if (work.hull.overlaps(side)) spoiled.push_back(work.hull.clipped_to(side));
    }
    work.ranges(spoiled);
  }
  const bool possible = issue_with(instruction, [&](const Instruction::Dependency& depends) {
    for (Range part = to.hull; part.size() > 0; part.begin += element)
      from.for_each_range([&](Range read) { depends({part.begin, part.begin + element}, from, read); });
  });
  if (!possible) return;

  if (is_integer(reduction.dtype)) {
    const Folded folded = fold_integers(reduction.type, reduction.dtype, walk, walk.elements())[0];
    return store(instruction.data(to), reduction.order, element, folded.value, folded.index);
  }
  Tree tree(reduction, instruction, walk);
  tree.combine(repeats.lanes);
  const bool accumulates = reduction.type == ReduceType::SUM && lanes.mask == nullptr;
  const float value = accumulates && !has_registers ? tree.add_in_order() : tree.combine_all();
  report_half_overflow(instruction);
  const uint32_t index = has_index(reduction.order) ? tree.find(value, 0) : 0;
  for (const Range range : spoiled)
    std::memset(instruction.core.bytes_of(to.memory) + range.begin, kPoison, range.size());
  store(instruction.data(to), reduction.order, element, tree.bits_of(value), index);
  Registers& registers = instruction.core.registers;
  if (accumulates) registers.reduced_sum = tree.bits_of(value);
  if (reduction.type != ReduceType::SUM) registers.reduced_extreme = {tree.bits_of(value), index};
}

void read_reduced_sum(void* sum, uint32_t bytes, Site site) {
  const uint32_t bits =
      read_register(core_at(site).registers.reduced_sum, "GetReduceRepeatSumSpr", term("counted-sum"), site);
  std::memcpy(sum, &bits, bytes);
}

void read_reduced_extreme(void* value, void* index, uint32_t bytes, Site site) {
  const auto [value_bits, index_bits] =
      read_register(core_at(site).registers.reduced_extreme, "GetReduceRepeatMaxMinSpr", term("extreme-setters"), site);
  std::memcpy(value, &value_bits, bytes);
  std::memcpy(index, &index_bits, bytes);
}

}  // namespace ascendc_sim
