// What instructions that are not lane by lane share: declaring, checking and moving their operands.
#pragma once

#include <cstring>
#include <limits>

#include "machine/finding.h"
#include "machine/instruction.h"

namespace ascendc_sim {

// issue(), with a function that lists what depends on what.
template <typename List>
bool issue_with(Instruction& instruction, const List& list) {
  const std::function<void(const Instruction::Dependency&)> dependencies = std::cref(list);
  instruction.dependencies = &dependencies;
  const bool possible = instruction.issue();
  instruction.dependencies = nullptr;
  return possible;
}

// For an instruction whose result, if any, goes to a register.
inline void no_dependencies(const Instruction::Dependency&) {}

// Whether an operand that steers the instruction, such as its offsets, can be read before issue().
inline bool is_readable(const Access& access) {
  return access.buffer != nullptr && Range{0, spec_of(access.memory).bytes}.covers(access.hull);
}

// Appends a range, or lengthens the last one if the two touch.
inline void append(std::vector<Range>& list, Range range) {
  if (!list.empty() && list.back().begin <= range.begin && range.begin <= list.back().end) {
    list.back().end = std::max(list.back().end, range.end);
  } else {
    list.push_back(range);
  }
}

// Reports a parameter that is not a multiple of `unit`.
bool require_multiple(const Instruction& instruction, Name parameter, int64_t value, int64_t unit);

// The tensor at an address that GetPhyAddr gave. Only its low 32 bits count, as on the device.
Local tensor_at(const Core& core, uint64_t pointer);

bool shares_bytes(const Access& dst, const Access& source);
// Reports a source that shares bytes with the destination of an instruction that cannot work in place.
void require_disjoint(const Instruction& instruction, const Access& dst, const Access& source);

// Reports a buffer in the last 8 KB of the Unified Buffer, which this instruction uses as scratch.
void require_scratch(const Instruction& instruction);

// Notes finite results that are too large for half. Negative ones are left alone: masks add the lowest half to a score.
inline void note_half_overflow(const float* exact, size_t count) {
  constexpr float kRoundsToInfinity = 65520;
  int overflows = 0;
  for (size_t i = 0; i < count; ++i)
    overflows |= (exact[i] >= kRoundsToInfinity) & (exact[i] <= std::numeric_limits<float>::max());
  if (overflows != 0) running_core->registers.has_overflowed = true;
}

inline void report_half_overflow(const Instruction& instruction) {
  if (std::exchange(instruction.core.registers.has_overflowed, false)) Finding("overflow.half", instruction);
}

// Reports a repeat that reads what an earlier one has written. `written_by` gives the bytes that a repeat writes.
void require_unspoiled_repeats(const Instruction& instruction, const Access& dst, const Access& source,
                               const std::function<Range(uint32_t repeat)>& written_by);

// The scalar unit reads a register that the vector pipe writes, so the device compiler makes it wait.
void await_register(bool is_set, const char* call, Name setter, Site site);

template <typename T>
T read_register(const std::optional<T>& held, const char* call, Name setter, Site site) {
  await_register(held.has_value(), call, setter, site);
  return held.value_or(T{});
}

// Announces and carries out an instruction that only moves data. `moves(move)` calls move(to, from, bytes) with
// offsets from the starts of `dst` and `src`. The whole source is read before anything is written.
// All that is written also depends on `steering`, the offsets or pattern that chose the moves.
template <typename Moves>
bool rearrange(Instruction& instruction, const Access& dst, const Access& src, const Moves& moves,
               const Access* steering = nullptr) {
  const bool possible = issue_with(instruction, [&](const Instruction::Dependency& depends) {
    moves([&](int64_t to, int64_t from, int64_t bytes) {
      depends({dst.start + to, dst.start + to + bytes}, src, {src.start + from, src.start + from + bytes});
    });
    if (steering == nullptr) return;
    steering->for_each_range(
        [&](Range read) { dst.for_each_range([&](Range written) { depends(written, *steering, read); }); });
  });
  if (!possible) return false;
  uint8_t* const written = instruction.data(dst);
  const uint8_t* read = instruction.data(src);
  int64_t first = 0;
  std::vector<uint8_t> before;
  if (dst.memory == src.memory && dst.hull.overlaps(src.hull)) {
    first = src.hull.begin - src.start;
    before.assign(read + first, read + first + src.hull.size());
    read = before.data();
  }
  moves([&](int64_t to, int64_t from, int64_t bytes) {
    // Single elements are the usual case, and a copy of a known size needs no call.
    bytes == 2   ? std::memcpy(written + to, read + (from - first), 2)
    : bytes == 4 ? std::memcpy(written + to, read + (from - first), 4)
                 : std::memcpy(written + to, read + (from - first), bytes);
  });
  return true;
}

// Declares exactly the bytes that `moves` touches. One instruction at a time.
template <typename Moves>
void declare_moves(Scratch& scratch, Access& dst, Access& src, const Moves& moves) {
  std::vector<Range>&written = scratch.moved_to, &read = scratch.moved_from;
  const auto note = [](std::vector<Range>& list, int64_t begin, int64_t bytes) {
    if (list.empty() || list.back().end != begin) list.push_back({begin, begin});
    list.back().end += bytes;
  };
  written.clear();
  read.clear();
  moves([&](int64_t to, int64_t from, int64_t bytes) {
    note(written, dst.start + to, bytes);
    note(read, src.start + from, bytes);
  });
  dst.ranges(written);
  src.ranges(read);
}

}  // namespace ascendc_sim
