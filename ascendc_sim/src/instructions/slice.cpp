#include "ascendc_sim/slice.h"

#include "instructions/atomics.h"
#include "instructions/operands.h"
#include "machine/finding.h"

namespace ascendc_sim {
namespace {

using AscendC::SliceInfo;

// A slice cannot have more pieces than the Unified Buffer has blocks.
int64_t most_pieces() { return ub_bytes() / kBlockBytes; }

// Where each piece starts, in bytes, innermost dimension fastest. Empty after a finding.
std::vector<int64_t> pieces_of(const Instruction& copy, const SliceInfo* slice, uint32_t dimensions, uint32_t element) {
  std::vector<int64_t> starts = {0}, outer;
  int64_t pitch = element;
  for (const SliceInfo* each = slice; each != slice + dimensions; ++each) {
    const bool is_last = each + 1 == slice + dimensions;
    const int64_t length = each == slice ? each->burstLen * kBlockBytes / element : 1, step = length + each->stride;
    if (!check_range(copy, "burstLen", each->burstLen, 1, each == slice ? most_pieces() : 1) ||
        !check_range(copy, "endIndex", each->endIndex, each->startIndex + length - 1,
                     is_last && each->shapeValue == 0 ? UINT32_MAX : int64_t{each->shapeValue} - 1))
      return {};
    const int64_t count = (int64_t{each->endIndex} - each->startIndex + 1 + each->stride) / step;
    if (!check_range(copy, term("number-of-pieces"), count * starts.size(), 1, most_pieces())) return {};
    outer.clear();
    for (int64_t i = 0; i < count; ++i) {
      for (const int64_t start : starts) outer.push_back(start + (each->startIndex + i * step) * pitch);
    }
    starts.swap(outer);
    if (!is_last && !check_range(copy, term("size-of-tensor"), pitch *= each->shapeValue, 0, INT32_MAX)) return {};
  }
  return starts;
}

template <typename Dst, typename Src>
void copy_pieces(const Dst& dst, const Src& src, uint32_t element, const Slices& slices, Site site) {
  constexpr bool kStores = std::is_same_v<Dst, Global>;
  Instruction copy("DataCopy", Instruction::Kind::Copy, kStores ? PIPE_MTE3 : PIPE_MTE2, site);
  if (!check_range(copy, "dimValue", slices.dimensions, 1, AscendC::K_MAX_DIM)) return;
  const std::vector<int64_t> written = pieces_of(copy, slices.dst, slices.dimensions, element);
  const std::vector<int64_t> read = pieces_of(copy, slices.src, slices.dimensions, element);
  if (written.empty() || read.empty()) return;
  const int64_t bytes = slices.src->burstLen * kBlockBytes;
  if (written.size() != read.size() || slices.dst->burstLen != slices.src->burstLen) {
    Finding("bad-parameter.slices", copy)
        .with("read", read.size())
        .with("read_bytes", bytes)
        .with("written", written.size())
        .with("written_bytes", slices.dst->burstLen * kBlockBytes);
    return;
  }
  for (const int64_t start : kStores ? read : written) {
    if (!require_multiple(copy, term("start-of-piece"), start / element, kBlockBytes / element)) break;
  }
  const auto moves = [&](auto move) {
    for (size_t i = 0; i < read.size(); ++i) move(written[i], read[i], bytes);
  };
  Access& to = copy.add("dst", kStores ? use_of_store(copy.core) : Use::Write, dst, 0, element);
  Access& from = copy.add("src", Use::Read, src, 0, element);
  declare_moves(copy.core.scratch, to, from, moves);
  if (!copy.issue()) return;
  moves([&](int64_t at, int64_t source, int64_t) { store(copy, to, at, copy.data(from) + source, bytes); });
}

}  // namespace

void copy_slices(const Local& dst, const Global& src, uint32_t element, const Slices& slices, Site site) {
  copy_pieces(dst, src, element, slices, site);
}

void copy_slices(const Global& dst, const Local& src, uint32_t element, const Slices& slices, Site site) {
  copy_pieces(dst, src, element, slices, site);
}

void init_output(const Global& dst, uint32_t count, const void* value, uint32_t element, Site site) {
  Instruction fill("InitOutput", Instruction::Kind::Copy, PIPE_MTE3, site);
  if (count == 0) return;
  const Access& to = fill.add("dst", Use::Write, dst, int64_t{count} * element, element);
  if (!fill.issue()) return;
  for (int64_t at = 0; at < to.hull.size(); at += element) std::memcpy(fill.data(to) + at, value, element);
}

}  // namespace ascendc_sim
