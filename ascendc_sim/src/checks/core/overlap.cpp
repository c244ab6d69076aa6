#include "checks/core/overlap.h"

#include <cstring>

#include "machine/finding.h"

namespace ascendc_sim {
namespace {

// The documented exception: these may accumulate half, float or int32_t into src1 when one of the two repeat strides is
// 0.
bool may_accumulate(const Instruction& instruction, const Access& dst, const Access& source) {
  if (dst.dtype == DType::Int16 || std::strcmp(source.role.text(), "src1") != 0 ||
      (dst.stride.repeat != 0 && source.stride.repeat != 0))
    return false;
  for (const std::string_view name : {"Add", "Sub", "Mul", "Max", "Min", "AddRelu", "SubRelu"}) {
    if (name == instruction.name) return true;
  }
  return false;
}

// The same lanes at the same addresses, and no address twice.
bool is_plainly_in_place(const Instruction& instruction, const Access& dst, const Access& source) {
  return source.start == dst.start && source.element == dst.element && source.stride.block == dst.stride.block &&
         source.stride.repeat == dst.stride.repeat && dst.list == nullptr && dst.pitch >= dst.row_bytes &&
         (dst.stride.repeat != 0 || instruction.repeats.count == 1);
}

const char* overlap_fault(const Instruction& instruction, const Access& dst, const Access& source) {
  const Repeats& repeats = instruction.repeats;
  const uint32_t step = repeats.lanes / 8;
  const bool accumulates = may_accumulate(instruction, dst, source);
  const size_t blocks = ub_bytes() / kBlockBytes;
  std::vector<bool> written(blocks);
  for (uint32_t repeat = 0; repeat < repeats.count; ++repeat) {
    int64_t to[8], from[8];
    int groups = 0;
    for (uint32_t lane = 0; lane < repeats.lanes; lane += step) {
      bool enabled = false;
      for (uint32_t each = lane; each < lane + step && !enabled; ++each) enabled = repeats.enables(repeat, each);
      if (!enabled) continue;
      to[groups] = address_of_lane(dst, repeat, lane) / kBlockBytes % blocks;
      from[groups++] = address_of_lane(source, repeat, lane) / kBlockBytes % blocks;
    }
    for (int i = 0; i < groups; ++i) {
      if (written[from[i]] && !accumulates) return "bad-parameter.overlap-repeats";
      const bool shifted = to[i] != from[i] && std::find(to, to + groups, from[i]) != to + groups;
      if (shifted && dst.element == source.element) return "bad-parameter.overlap";
    }
    for (int i = 0; i < groups; ++i) written[to[i]] = true;
  }
  return nullptr;
}

}  // namespace

// The copies that change a layout write their rows in no fixed order.
void OverlapCheck::check_rows(const Instruction& instruction) {
  const Access& dst = *instruction.begin();
  if (dst.use != Use::Write || !dst.contained) return;
  if (dst.bytes() > dst.hull.size()) Finding("bad-parameter.rows-overlap", instruction);
}

void OverlapCheck::check_zero_stride(const Instruction& instruction) {
  if (instruction.repeats.enables(0, instruction.repeats.lanes / 8)) Finding("bad-parameter.zero-stride", instruction);
}

void OverlapCheck::check_source(const Instruction& instruction, const Access& source) {
  const Access& dst = *instruction.begin();
  if (source.off_lane || !source.contained || !dst.contained || is_plainly_in_place(instruction, dst, source)) return;
  if (const char* code = overlap_fault(instruction, dst, source)) {
    Finding(code, instruction)
        .with("role", source.role)
        .with("buffer", *dst.buffer)
        .with("distance", std::abs(source.start - dst.start));
  }
}

}  // namespace ascendc_sim
