// The driver behind every lane-by-lane vector instruction: counts, masks, repeats and strides.
#pragma once

#include <cstring>
#include <initializer_list>

#include "instructions/operands.h"

namespace ascendc_sim {

constexpr int64_t kMostRepeats = 255;
// Far more repeats than any on-chip memory holds: such a call is out of bounds whatever its strides.
constexpr int64_t kAbsurdRepeats = 1 << 16;

// Applies the call's count or mask to the mask register, and gives the lanes that result.
Repeats select_lanes(const Instruction& instruction, const Lanes& lanes, uint32_t widest_element,
                     int64_t most_repeats = kMostRepeats);

// Every lane of as many repeats as `count` elements need, whatever the mask register says.
Repeats counted(uint64_t count, uint32_t lanes);

// The strides of the call's `operand`-th operand. Null in the count form, whose operands are packed.
inline const Stride* stride_of(const Lanes& lanes, size_t operand) {
  return lanes.mask != nullptr ? &lanes.strides[operand] : nullptr;
}

// The operands that an instruction steps through lane by lane, by its `repeats`. One walk at a time.
class LaneWalk {
 public:
  static constexpr size_t kMostOperands = 4;

  explicit LaneWalk(Instruction& instruction);

  // Declares exactly the bytes of the enabled lanes.
  Access& add(Name role, Use use, const Local& tensor, uint32_t element, const Stride* stride);

  // Visits (repeat, lane, length) for each stretch of enabled lanes, cut at multiples of `most` lanes.
  template <typename Visit>
  void for_each_stretch(uint32_t most, Visit visit) const {
    for (uint32_t repeat = 0; repeat < repeats_.count; ++repeat) stretches_of(repeat, most, visit);
  }

  // After issue(): visits (data, first, length), where data[i] is operand i at lane `first`, counted over all
  // repeats, and `length` lanes are adjacent in each operand.
  template <typename Visit>
  void compute(Visit visit) const {
    uint8_t* data[kMostOperands] = {};
    if (packed_) {
      for (size_t i = 0; i < count_; ++i) data[i] = instruction_.data(*operands_[i]);
      return visit(data, int64_t{0}, elements());
    }
    const Access& first = *operands_[0];
    const uint32_t most = first.writes() && first.stride.block != 1 ? kBlockBytes / first.element : repeats_.lanes;
    alignas(32) uint8_t staged[kMostOperands][2 * kRepeatBytes];
    for (uint32_t repeat = 0; repeat < repeats_.count; ++repeat) {
      stretches_of(repeat, most, [&](uint32_t, uint32_t lane, uint32_t length) {
        for (size_t i = 0; i < count_; ++i) data[i] = adjacent(*operands_[i], repeat, lane, length, staged[i]);
        visit(data, int64_t{repeat} * repeats_.lanes + lane, int64_t{length});
      });
    }
  }

  // Says that each lane of the first operand comes from the same lane of the others.
  void pair_lanes(const Instruction::Dependency& depends) const;

  // From the first lane of the first repeat to the last lane that the count allows.
  int64_t elements() const { return int64_t{repeats_.count - 1} * repeats_.lanes + repeats_.last_lanes; }

 private:
  struct Run {
    uint8_t begin;
    uint8_t end;
  };

  template <typename Visit>
  void stretches_of(uint32_t repeat, uint32_t most, Visit&& visit) const {
    const uint32_t limit = repeat + 1 == repeats_.count ? repeats_.last_lanes : repeats_.lanes;
    for (uint32_t i = 0; i < run_count_; ++i) {
      const uint32_t end = std::min<uint32_t>(runs_[i].end, limit);
      for (uint32_t lane = runs_[i].begin, next; lane < end; lane = next) {
        next = std::min(end, (lane | (most - 1)) + 1);
        visit(repeat, lane, next - lane);
      }
    }
  }

  // The operand's own bytes where these lanes are adjacent; otherwise a copy of its blocks.
  uint8_t* adjacent(const Access& operand, uint32_t repeat, uint32_t lane, uint32_t length, uint8_t* staged) const {
    uint8_t* own = instruction_.data(operand) + address_of_lane(operand, repeat, lane) - operand.start;
    const int64_t skipped = lane * operand.element % kBlockBytes, bytes = skipped + length * operand.element;
    if (operand.stride.block == 1 || bytes <= kBlockBytes) return own;
    for (int64_t at = 0; at < bytes; at += kBlockBytes)
      std::memcpy(staged + at, own - skipped + at * operand.stride.block, kBlockBytes);
    return staged + skipped;
  }

  void declare_ranges(Access& access);

  Instruction& instruction_;
  const Repeats& repeats_;
  Run runs_[64];
  uint32_t run_count_ = 0;
  bool full_;
  bool packed_;
  Access* operands_[kMostOperands];
  size_t count_ = 0;
};

inline Range bytes_of_lanes(const Access& operand, uint32_t repeat, uint32_t lane, uint32_t length) {
  const int64_t address = address_of_lane(operand, repeat, lane);
  return {address, address + length * operand.element};
}

// Computes `count` adjacent elements. `b` is the second source, or the instruction's constant.
using LaneLoop = void (*)(void* dst, const void* a, const void* b, size_t count);

struct VectorOperand {
  Name role;
  const Local& tensor;
  uint32_t element;
};

// Announces and computes an instruction. The operands are the destination, then up to two sources.
void run_lanes(Instruction& instruction, std::initializer_list<VectorOperand> operands, const Lanes& lanes,
               LaneLoop loop, const void* constant);

// The same, for an instruction whose `repeats` are already set.
void run_selected_lanes(Instruction& instruction, std::initializer_list<VectorOperand> operands, const Lanes& lanes,
                        LaneLoop loop, const void* constant);

}  // namespace ascendc_sim
