// A copy that only Ascend 950 can make is a list of moves and of padding. The others go to the shared instructions.
#include "ascendc_sim/ascend950/moves.h"

#include "instructions/atomics.h"
#include "instructions/operands.h"

namespace ascendc_sim::ascend950 {
namespace {

constexpr int64_t kMostRows = 4095, kMostRowBytes = (1 << 21) - 1;
constexpr int64_t kMostOnChip = (1 << 21) - 1, kMostInGlobal = (int64_t{1} << 40) - 1, kMostOfAxis = (1 << 20) - 1;

struct Loop {
  int64_t size = 1;
  int64_t src_stride = 0;
  int64_t dst_stride = 0;
};

struct Held {
  Loop loops[2][2];  // for stores and for loads
  Axes axes;

  bool repeats(bool loads) const { return loops[loads][0].size != 1 || loops[loads][1].size != 1; }
};

bool is_looped(bool loads, const Local& tensor, Site site) {
  const Core& core = core_at(site);
  return core.registers.copy_loops_set_at.file != nullptr && core.parts.get<Held>().repeats(loads) &&
         tensor.buffer_ < core.buffers.size() && core.buffers[tensor.buffer_].memory == Hardware::UB;
}

class Moves {
 public:
  // Offsets are bytes from the start of each tensor.
  void add(int64_t to, int64_t from, int64_t bytes) {
    if (!moves_.empty() && moves_.back().to + moves_.back().bytes == to &&
        moves_.back().from + moves_.back().bytes == from) {
      moves_.back().bytes += bytes;
    } else {
      moves_.push_back({to, from, bytes});
    }
  }

  void pad(int64_t to, int64_t bytes) {
    if (bytes > 0) append(padding_, {to, to + bytes});
  }

  // Without `value`, the padding counts as never written.
  template <typename Dst, typename Src>
  void carry_out(Instruction& copy, const Dst& dst, const Src& src, uint32_t element, const void* value) {
    constexpr bool kStores = std::is_same_v<Dst, Global>;
    Access& to = copy.add("dst", kStores ? use_of_store(copy.core) : Use::Write, dst, moves_[0].bytes, element);
    Access& from = copy.add("src", Use::Read, src, moves_[0].bytes, element);
    (kStores ? to : from).alignment = 1;
    declare_moves(copy.core.scratch, to, from, [&](auto move) {
      for (const Move& each : moves_) move(each.to, each.from, each.bytes);
    });
    if constexpr (!kStores) {
      for (Range& range : padding_) range = {to.start + range.begin, to.start + range.end};
      if (!padding_.empty())
        copy.add("dst", Use::Write, dst, 0, element).ranges(padding_).content =
            value != nullptr ? Access::Content::Given : Access::Content::Arbitrary;
    }
    const bool possible = issue_with(copy, [&](const Instruction::Dependency& depends) {
      for (const auto& [at, read, bytes] : moves_)
        depends({to.start + at, to.start + at + bytes}, from, {from.start + read, from.start + read + bytes});
    });
    if (!possible) return;
    for (const Range range : padding_) {
      uint8_t* padded = copy.core.bytes_of(to.memory) + range.begin;
      for (int64_t at = 0; at < range.size(); ++at)
        padded[at] = value != nullptr ? static_cast<const uint8_t*>(value)[at % element] : kPoison;
    }
    for (const auto& [at, read, bytes] : moves_) store(copy, to, at, copy.data(from) + read, bytes);
  }

 private:
  struct Move {
    int64_t to, from, bytes;
  };

  std::vector<Move> moves_;
  std::vector<Range> padding_;
};

// Visits (to, from) for each turn of the two loops. False if that is nothing, or far more than any memory holds.
template <typename Visit>
bool for_each_turn(const Instruction& copy, bool loads, const Rows& rows, Visit visit) {
  if (!check_range(copy, "blockCount", rows.count, 0, kMostRows) ||
      !check_range(copy, "blockLen", rows.bytes, 0, kMostRowBytes))
    return false;
  if (rows.bytes % rows.element != 0)
    Finding("bad-parameter.block-length", copy).with("bytes", rows.bytes).with("element", rows.element);
  const Held usual;
  const auto& [inner, outer] =
      (copy.core.registers.copy_loops_set_at.file != nullptr ? copy.core.parts.get<Held>() : usual).loops[loads];
  const int64_t all = inner.size * outer.size * rows.count;
  if (all == 0 || rows.bytes == 0 || !check_range(copy, "loop1Size * loop2Size * blockCount", all, 0, kMostOfAxis))
    return false;
  for (int64_t i = 0; i < outer.size; ++i) {
    for (int64_t k = 0; k < inner.size; ++k)
      visit(i * outer.dst_stride + k * inner.dst_stride, i * outer.src_stride + k * inner.src_stride);
  }
  return true;
}

// Rows on the chip follow each other without a gap, or each starts on a block.
bool check_pitches(const Instruction& copy, const Rows& rows, bool loads) {
  const Name on_chip = loads ? "dst_stride" : "src_stride", in_global = loads ? "src_stride" : "dst_stride";
  const auto [own, other] =
      loads ? std::pair(rows.dst_pitch, rows.src_pitch) : std::pair(rows.src_pitch, rows.dst_pitch);
  return rows.count <= 1 || (check_range(copy, on_chip, own, 0, kMostOnChip + kMostRowBytes) &&
                             check_range(copy, in_global, other, 0, kMostInGlobal + kMostRowBytes) &&
                             (own == rows.bytes || require_multiple(copy, on_chip, own, kBlockBytes)));
}

bool check_gaps(const GappedRows& rows, bool loads, Site site) {
  const auto fits = [&](Name parameter, int64_t gap, int64_t least, int64_t most) {
    if (gap >= least && gap <= most) return true;
    return check_range(Instruction("DataCopyPad", Instruction::Kind::Copy, loads ? PIPE_MTE2 : PIPE_MTE3, site),
                       parameter, gap, least, most);
  };
  // The gap of a single row is never used, and kernels leave it at anything.
  return rows.count <= 1 ||
         (fits("srcStride", rows.src_gap, loads ? -int64_t{rows.bytes} : 0, loads ? kMostInGlobal : UINT16_MAX) &&
          fits("dstStride", rows.dst_gap, 0, loads ? UINT16_MAX : kMostInGlobal));
}

bool is_usual(const GappedRows& rows) {
  return !rows.is_compact &&
         (rows.count <= 1 || (rows.src_gap >= 0 && std::max(rows.src_gap, rows.dst_gap) <= UINT32_MAX));
}

AscendC::DataCopyExtParams as_usual(const GappedRows& rows) {
  return {static_cast<uint16_t>(rows.count), rows.bytes, static_cast<uint32_t>(rows.src_gap),
          static_cast<uint32_t>(rows.dst_gap), 0};
}

Rows rows_of(const AscendC::DataCopyParams& blocks, uint32_t element) {
  return {"DataCopy",
          element,
          blocks.blockCount,
          blocks.blockLen * kBlockBytes,
          (blocks.blockLen + blocks.srcGap) * kBlockBytes,
          (blocks.blockLen + blocks.dstGap) * kBlockBytes};
}

Rows rows_of(uint32_t count, uint32_t element) {
  return {"DataCopy", element, 1, int64_t{count} * element / kBlockBytes * kBlockBytes, 0, 0};
}

}  // namespace

void copy_rows(const Local& dst, const Global& src, const Rows& rows, const Padding& padding, Site site) {
  Instruction copy(rows.call, Instruction::Kind::Copy, PIPE_MTE2, site);
  check_range(copy, "leftPadding", padding.left, 0, kBlockBytes / rows.element);
  check_range(copy, "rightPadding", padding.right, 0, kBlockBytes / rows.element);
  if (!check_pitches(copy, rows, true)) return;
  const int64_t left = padding.left * rows.element, right = padding.right * rows.element;
  const bool is_compact = left + right == 0 && rows.dst_pitch == rows.bytes;
  Moves moves;
  const bool has_any = for_each_turn(copy, true, rows, [&](int64_t to, int64_t from) {
    for (int64_t row = 0; row < rows.count; ++row, to += rows.dst_pitch, from += rows.src_pitch) {
      const int64_t end = to + left + rows.bytes;
      moves.pad(to, left);
      moves.add(to + left, from, rows.bytes);
      if (!is_compact || row + 1 == rows.count) moves.pad(end, round_up(end + right, kBlockBytes) - end);
    }
  });
  const Registers& registers = copy.core.registers;
  const void* value = padding.value != nullptr && padding.has_value                        ? padding.value
                      : registers.has_pad_value && (padding.has_value || left + right > 0) ? &registers.pad_value
                                                                                           : nullptr;
  if (has_any) moves.carry_out(copy, dst, src, rows.element, value);
}

void copy_rows(const Global& dst, const Local& src, const Rows& rows, Site site) {
  Instruction copy(rows.call, Instruction::Kind::Copy, PIPE_MTE3, site);
  if (!check_pitches(copy, rows, false)) return;
  Moves moves;
  const bool has_any = for_each_turn(copy, false, rows, [&](int64_t to, int64_t from) {
    for (int64_t row = 0; row < rows.count; ++row)
      moves.add(to + row * rows.dst_pitch, from + row * rows.src_pitch, rows.bytes);
  });
  if (has_any) moves.carry_out(copy, dst, src, rows.element, nullptr);
}

void copy_padded(const Local& dst, const Global& src, uint32_t element, const GappedRows& rows, const Padding& padding,
                 Site site) {
  if (!check_gaps(rows, true, site)) return;
  if (is_usual(rows) && !is_looped(true, dst, site))
    return ascendc_sim::copy_padded(dst, src, element, as_usual(rows), padding, site);
  const int64_t padded = round_up(rows.bytes + int64_t{padding.left + padding.right} * element, kBlockBytes);
  copy_rows(dst, src,
            {"DataCopyPad", element, rows.count, rows.bytes, rows.bytes + rows.src_gap,
             rows.is_compact ? rows.bytes : padded + rows.dst_gap * kBlockBytes},
            rows.is_compact ? Padding{padding.has_value, 0, 0, padding.value} : padding, site);
}

void copy_padded(const Global& dst, const Local& src, uint32_t element, const GappedRows& rows, Site site) {
  if (!check_gaps(rows, false, site)) return;
  if (is_usual(rows) && !is_looped(false, src, site))
    return ascendc_sim::copy_padded(dst, src, element, as_usual(rows), site);
  const int64_t pitch = rows.is_compact ? rows.bytes : round_up(rows.bytes, kBlockBytes) + rows.src_gap * kBlockBytes;
  copy_rows(dst, src, {"DataCopyPad", element, rows.count, rows.bytes, pitch, rows.bytes + rows.dst_gap}, site);
}

#define ASC_COPIES(Amount)                                                                          \
  void copy(const Local& dst, const Global& src, uint32_t element, Amount amount, Site site) {      \
    if (is_looped(true, dst, site)) return copy_rows(dst, src, rows_of(amount, element), {}, site); \
    ascendc_sim::copy(dst, src, element, amount, site);                                             \
  }                                                                                                 \
  void copy(const Global& dst, const Local& src, uint32_t element, Amount amount, Site site) {      \
    if (is_looped(false, src, site)) return copy_rows(dst, src, rows_of(amount, element), site);    \
    ascendc_sim::copy(dst, src, element, amount, site);                                             \
  }                                                                                                 \
  void copy(const Local& dst, const Local& src, uint32_t element, Amount amount, Site site) {       \
    ascendc_sim::copy(dst, src, element, amount, site);                                             \
  }
ASC_COPIES(uint32_t)
ASC_COPIES(const AscendC::DataCopyParams&)

void set_loop_sizes(bool loads, uint64_t inner, uint64_t outer, Site site) {
  const Instruction call("SetLoopModePara", Instruction::Kind::Scalar, PIPE_S, site);
  Held& held = call.core.parts.get<Held>();
  if (!check_range(call, "loop1Size", inner, 0, kMostOnChip) || !check_range(call, "loop2Size", outer, 0, kMostOnChip))
    return;
  held.loops[loads][0].size = inner;
  held.loops[loads][1].size = outer;
  Site& set_at = call.core.registers.copy_loops_set_at;
  if (held.repeats(loads) || !held.repeats(!loads)) set_at = held.repeats(loads) ? site : Site{};
}

void set_loop_strides(bool loads, int loop, uint64_t src, uint64_t dst, Site site) {
  const Instruction call("SetLoopModePara", Instruction::Kind::Scalar, PIPE_S, site);
  const Name src_name = loop == 0 ? "loop1SrcStride" : "loop2SrcStride",
             dst_name = loop == 0 ? "loop1DstStride" : "loop2DstStride";
  if (!check_range(call, src_name, src, 0, loads ? kMostInGlobal : kMostOnChip) ||
      !check_range(call, dst_name, dst, 0, loads ? kMostOnChip : kMostInGlobal))
    return;
  require_multiple(call, loads ? dst_name : src_name, loads ? dst : src, kBlockBytes);
  Loop& held = call.core.parts.get<Held>().loops[loads][loop];
  held.src_stride = src;
  held.dst_stride = dst;
}

Axes& held_axes(Site site) { return core_at(site).parts.get<Held>().axes; }

void copy_axes(const char* call, const Local& dst, const Global& src, uint32_t element, const Axes& axes, Site site) {
  Instruction copy(call, Instruction::Kind::Copy, PIPE_MTE2, site);
  int64_t count = 1;
  for (const Axis& axis : axes.of) {
    if (!check_range(copy, "loopSize", axis.size, 0, kMostOfAxis) ||
        !check_range(copy, "loopSrcStride", axis.src_stride, 0, kMostInGlobal) ||
        !check_range(copy, "loopDstStride", axis.dst_stride, 0, kMostOfAxis) ||
        !check_range(copy, "loopLpSize", axis.left, 0, UINT8_MAX) ||
        !check_range(copy, "loopRpSize", axis.right, 0, UINT8_MAX) || axis.size == 0)
      return;
    count = std::min<int64_t>(count * (axis.left + axis.size + axis.right), INT32_MAX);
    if (element == 8 && axis.left + axis.right > 0) check_range(copy, "constantValue", axes.pad_value, 0, 0);
  }
  if (!check_range(copy, term("elements-of-all-axes"), count, 0, ub_bytes())) return;
  Moves moves;
  for (int64_t i = 0; i < count; ++i) {
    int64_t to = 0, from = 0, rest = i;
    bool is_padding = false;
    for (const Axis& axis : axes.of) {
      const int64_t length = axis.left + axis.size + axis.right, place = rest % length;
      const int64_t nearest = std::clamp<int64_t>(place - axis.left, 0, axis.size - 1);
      rest /= length;
      to += place * axis.dst_stride;
      from += nearest * axis.src_stride;
      is_padding |= nearest != place - axis.left;
    }
    is_padding && !axes.pads_with_nearest ? moves.pad(to * element, element)
                                          : moves.add(to * element, std::min(from, kMostInGlobal) * element, element);
  }
  moves.carry_out(copy, dst, src, element, &axes.pad_value);
}

}  // namespace ascendc_sim::ascend950
