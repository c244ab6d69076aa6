// DataCopy and DataCopyPad. Every form is some rows with a pitch on each side.
#include <cstring>

#include "instructions/atomics.h"
#include "instructions/cube/cube.h"
#include "instructions/operands.h"
#include "machine/finding.h"
#include "machine/instruction.h"
#include "machine/neighbours.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kMostRows = 4095;
constexpr int64_t kMostPaddedBytes = 2097151;

struct Rows {
  uint32_t count;
  int64_t bytes;
  int64_t dst_pitch;
  int64_t src_pitch;
};

pipe_t pipe_of(const Local&, const Global&, Site) { return PIPE_MTE2; }
pipe_t pipe_of(const Global&, const Local&, Site) { return PIPE_MTE3; }
pipe_t pipe_of(const Local& dst, const Local&, Site site) {
  return memory_of(core_at(site), dst) == Hardware::L1 ? PIPE_MTE3 : PIPE_V;
}

// From L1, a copy on the chip can only fill one of the cube's tables.
bool fills_table(const Local& src, Site site) { return memory_of(core_at(site), src) == Hardware::L1; }

template <typename Dst, typename Src>
std::pair<Access&, Access&> add_operands(Instruction& copy, const Dst& dst, const Src& src, uint32_t element,
                                         Rows rows) {
  Access& to =
      copy.add("dst", std::is_same_v<Dst, Global> ? use_of_store(copy.core) : Use::Write, dst, rows.bytes, element);
  Access& from = copy.add("src", Use::Read, src, rows.bytes, element);
  if (rows.count > 1) {
    to.rows(rows.count, rows.dst_pitch);
    from.rows(rows.count, rows.src_pitch);
  }
  if (to.memory == Hardware::L1 && copy.pipe == PIPE_MTE3 && copy.core.chip.has_950_cube())
    set_cycles(copy, rows.count * rows.bytes / copy.core.chip.cost.on_chip_bytes_per_cycle);
  if (copy.pipe == PIPE_V) {
    copy.repeats.count = round_up(rows.count * rows.bytes, kRepeatBytes) / kRepeatBytes;
    // Moving down reads each block before it is overwritten.
    if (to.start > from.start) require_disjoint(copy, to, from);
  }
  return {to, from};
}

void move_rows(const Instruction& copy, const Access& to, const Access& from, Rows rows, int64_t skipped = 0) {
  uint8_t* dst = copy.data(to) + skipped;
  const uint8_t* src = copy.data(from);
  for (uint32_t row = 0; row < rows.count; ++row, dst += rows.dst_pitch, src += rows.src_pitch) {
    if (to.use == Use::Atomic) {
      combine(copy.core.registers, dst, src, rows.bytes);
    } else {
      std::memmove(dst, src, rows.bytes);
    }
  }
  if (to.memory == Hardware::L1) deliver(copy);
}

template <typename Dst, typename Src>
void copy_count(const Dst& dst, const Src& src, uint32_t element, uint32_t count, Site site) {
  Instruction copy("DataCopy", Instruction::Kind::Copy, pipe_of(dst, src, site), site);
  const int64_t asked = int64_t{count} * element;
  const Rows rows{1, asked / kBlockBytes * kBlockBytes, 0, 0};
  if (rows.bytes != asked) {
    Finding("copy-truncated.count", copy)
        .with("count", count)
        .with("bytes", asked)
        .with("copied", rows.bytes / element)
        .with("lost", count - rows.bytes / element);
  }
  if (rows.bytes == 0) return;
  const auto [to, from] = add_operands(copy, dst, src, element, rows);
  if (copy.issue()) move_rows(copy, to, from, rows);
}

template <typename Dst, typename Src>
void copy_blocks(const Dst& dst, const Src& src, uint32_t element, const AscendC::DataCopyParams& blocks, Site site) {
  Instruction copy("DataCopy", Instruction::Kind::Copy, pipe_of(dst, src, site), site);
  check_range(copy, "blockCount", blocks.blockCount, 0, kMostRows);
  if (blocks.blockCount == 0 || blocks.blockLen == 0) return;
  const Rows rows{blocks.blockCount, blocks.blockLen * kBlockBytes, (blocks.blockLen + blocks.dstGap) * kBlockBytes,
                  (blocks.blockLen + blocks.srcGap) * kBlockBytes};
  const auto [to, from] = add_operands(copy, dst, src, element, rows);
  if (copy.issue()) move_rows(copy, to, from, rows);
}

// False if there is nothing to copy.
bool check_padded_rows(const Instruction& copy, const AscendC::DataCopyExtParams& params, uint32_t element) {
  check_range(copy, "blockCount", params.blockCount, 0, kMostRows);
  if (params.blockLen % element != 0) {
    Finding("bad-parameter.block-length", copy).with("bytes", params.blockLen).with("element", element);
  }
  return check_range(copy, "blockLen", params.blockLen, 0, kMostPaddedBytes) && params.blockCount > 0 &&
         params.blockLen > 0;
}

void fill(uint8_t* dst, int64_t bytes, const void* value, uint32_t element) {
  for (int64_t at = 0; at < bytes; ++at) dst[at] = static_cast<const uint8_t*>(value)[at % element];
}

// The bytes before or after the data in each row.
void add_padding(Instruction& copy, const Local& dst, uint32_t element, Rows rows, Range part, bool has_value) {
  if (part.size() == 0) return;
  Access& padding = copy.add("dst", Use::Write, dst, part.size(), element);
  padding.hull = {dst.address_ + part.begin, dst.address_ + part.end};
  padding.rows(rows.count, rows.dst_pitch).content = has_value ? Access::Content::Given : Access::Content::Arbitrary;
}

}  // namespace

void copy(const Local& dst, const Global& src, uint32_t element, uint32_t count, Site site) {
  copy_count(dst, src, element, count, site);
}

void copy(const Global& dst, const Local& src, uint32_t element, uint32_t count, Site site) {
  copy_count(dst, src, element, count, site);
}

void copy(const Local& dst, const Local& src, uint32_t element, uint32_t count, Site site) {
  if (fills_table(src, site))
    return copy_to_table(dst, src, element, int64_t{count} * element / kBlockBytes * kBlockBytes, false, site);
  copy_count(dst, src, element, count, site);
}

void copy(const Local& dst, const Global& src, uint32_t element, const AscendC::DataCopyParams& blocks, Site site) {
  copy_blocks(dst, src, element, blocks, site);
}

void copy(const Global& dst, const Local& src, uint32_t element, const AscendC::DataCopyParams& blocks, Site site) {
  copy_blocks(dst, src, element, blocks, site);
}

void copy(const Local& dst, const Local& src, uint32_t element, const AscendC::DataCopyParams& blocks, Site site) {
  if (fills_table(src, site)) return copy_to_table(dst, src, element, blocks, site);
  copy_blocks(dst, src, element, blocks, site);
}

void copy_padded(const Local& dst, const Global& src, uint32_t element, const AscendC::DataCopyExtParams& params,
                 const Padding& padding, Site site) {
  Instruction copy("DataCopyPad", Instruction::Kind::Copy, PIPE_MTE2, site);
  check_range(copy, "leftPadding", padding.left, 0, kBlockBytes / element);
  check_range(copy, "rightPadding", padding.right, 0, kBlockBytes / element);
  if (element == 8 && padding.has_value)
    check_range(copy, "paddingValue", *static_cast<const int64_t*>(padding.value), 0, 0);
  if (!check_padded_rows(copy, params, element)) return;

  const int64_t left = padding.left * element;
  const int64_t data_end = left + params.blockLen;
  const int64_t row_end = round_up(data_end + padding.right * element, kBlockBytes);
  const Rows rows{params.blockCount, params.blockLen, row_end + params.dstStride * kBlockBytes,
                  int64_t{params.blockLen} + params.srcStride};
  const Registers& registers = copy.core.registers;
  const bool asked_for = padding.left + padding.right > 0;
  const void* value = !asked_for                ? nullptr
                      : padding.has_value       ? padding.value
                      : registers.has_pad_value ? &registers.pad_value
                                                : nullptr;

  const auto [to, from] = add_operands(copy, dst, src, element, rows);
  to.hull = {to.hull.begin + left, to.hull.end + left};
  from.alignment = 1;
  add_padding(copy, dst, element, rows, {0, left}, value != nullptr);
  // The filler is seldom meant to be used. After a single element it is how kernels spread that over a block.
  add_padding(copy, dst, element, rows, {data_end, row_end},
              value != nullptr || (!asked_for && params.blockLen == element));
  if (!copy.issue()) return;

  move_rows(copy, to, from, rows, left);
  static constexpr uint64_t kArbitrary = ~uint64_t{0};
  for (uint32_t row = 0; row < rows.count && row_end > rows.bytes; ++row) {
    uint8_t* start = copy.data(to) + row * rows.dst_pitch;
    // With no padding asked for, the filler repeats the row's first element.
    const void* filler = value != nullptr ? value : asked_for ? static_cast<const void*>(&kArbitrary) : start;
    fill(start, left, filler, std::min(element, 8u));
    fill(start + data_end, row_end - data_end, filler, std::min(element, 8u));
  }
}

void copy_padded(const Global& dst, const Local& src, uint32_t element, const AscendC::DataCopyExtParams& params,
                 Site site) {
  Instruction copy("DataCopyPad", Instruction::Kind::Copy, PIPE_MTE3, site);
  if (!check_padded_rows(copy, params, element)) return;
  const Rows rows{params.blockCount, params.blockLen, int64_t{params.blockLen} + params.dstStride,
                  round_up(params.blockLen, kBlockBytes) + params.srcStride * kBlockBytes};
  const auto [to, from] = add_operands(copy, dst, src, element, rows);
  to.alignment = 1;
  if (copy.issue()) move_rows(copy, to, from, rows);
}

void set_pad_value(const void* value, uint32_t bytes, Site site) {
  Registers& registers = core_at(site).registers;
  registers.has_pad_value = true;
  std::memcpy(&registers.pad_value, value, std::min<size_t>(bytes, sizeof registers.pad_value));
}

void set_atomic_type(DType dtype, Site site) { core_at(site).registers.atomic_dtype = dtype; }

void set_atomic_mode(Atomic mode, Site site) { set_atomic(mode, core_at(site).registers.atomic_dtype, site); }

void set_atomic(Atomic mode, DType dtype, Site site) {
  Registers& registers = core_at(site).registers;
  if (mode > Atomic::Add) require_call(core_at(site), mode == Atomic::Max ? "SetAtomicMax" : "SetAtomicMin", site);
  registers.atomic = mode;
  registers.atomic_dtype = dtype;
  registers.atomic_set_at = site;
}

}  // namespace ascendc_sim
