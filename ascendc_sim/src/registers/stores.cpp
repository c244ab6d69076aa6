// From registers into the Unified Buffer.
#include "registers/memory.h"

namespace ascendc_sim::simd::operations {
namespace {

using AscendC::Reg::MaskDist;
using AscendC::Reg::PostLiteral;
using AscendC::Reg::StoreDist;

constexpr Element sized(int bytes) { return {DType::Other, static_cast<uint8_t>(bytes)}; }

// The first `kept` bits of every `spacing`, side by side.
Bits packed(const Bits& bits, int spacing, int kept) {
  if (!any(bits)) return bits;
  if (!any(~bits)) return first_bits(kRegisterBytes / spacing * kept);
  Bits result = kNoBits;
  for (int i = 0; i < kRegisterBytes / spacing; ++i) add_bits(result, i * kept, bits_at(bits, i * spacing, kept));
  return result;
}

// Half of the bits, each of them twice.
Bits doubled(const Bits& bits, int half) {
  Bits result = kNoBits;
  for (int i = 0; i < kRegisterBytes / 2; ++i) add_bits(result, 2 * i, 3 * bit_at(bits, half * kRegisterBytes / 2 + i));
  return result;
}

// `on` and `doubt` are laid out as a mask is.
void write_vector(Step& step, int64_t offset, const Vector& vector, const Bits& on, const Bits& doubt) {
  const Bits unwritten = (vector.unwritten & on) | doubt;
  if (step.call.dst.registers == 1) return step.memory.write(step, offset, kRegisterBytes, vector.bytes, on, unwritten);
  for (int half = 0; half < 2; ++half) {
    const int at = half * kRegisterBytes;
    step.memory.write(step, offset + at, kRegisterBytes, vector.bytes + at, doubled(on, half),
                      doubled(unwritten, half));
  }
}

// Without an enabled lane a store is no access at all, wherever it points.
void store_in_order(Step& step, int spacing) {
  const Bits on = step.enabled(spacing), doubt = step.doubtful(spacing);
  if (!any(on | doubt)) return;
  const int64_t offset = step.memory.reach(step, step.words[kX], kBlockBytes);
  if (const Register& source = *step.as<Register>(kA); step.call.dst.registers == 1)
    return step.memory.write(step, offset, kRegisterBytes, source.bytes, on, (source.unwritten & on) | doubt);
  Vector vector;
  step.read(vector, kA, step.call.src);
  write_vector(step, offset, vector, on, doubt);
}

void store_first(Step& step, int size) {
  const Register& source = *step.as<Register>(kA);
  step.memory.write(step, step.memory.reach(step, step.words[kX], size), size, source.bytes, kAllBits,
                    source.unwritten);
}

// The low `kept` bytes of each lane.
void store_packed(Step& step, int spacing, int kept) {
  const Bits on = step.enabled(spacing), doubt = step.doubtful(spacing);
  if (!any(on | doubt)) return;
  const Register& source = *step.as<Register>(kA);
  uint8_t bytes[kRegisterBytes] = {};
  const int lanes = kRegisterBytes / spacing;
  with_size(kept, [&](auto part) {
    for (int i = 0; i < lanes; ++i) std::memcpy(bytes + i * sizeof part, source.bytes + i * spacing, sizeof part);
  });
  step.memory.write(step, step.memory.reach(step, step.words[kX], kBlockBytes), lanes * kept, bytes,
                    packed(on, spacing, kept), packed((source.unwritten & on) | doubt, spacing, kept));
}

void store_woven(Step& step, int part) {
  Vector a, b, woven[2];
  step.read(a, kA, sized(part));
  step.read(b, kB, sized(part));
  weave(woven, a, b, sized(part), false);
  const int64_t offset = step.memory.reach(step, step.words[kX], kBlockBytes);
  for (int i = 0; i < 2; ++i)
    step.memory.write(step, offset + i * kRegisterBytes, kRegisterBytes, woven[i].bytes, kAllBits, woven[i].unwritten);
}

// `count` is in bytes.
void store_through_stream(Step& step, int64_t address, const Vector& vector, int count) {
  if (count == 0) return;
  const int64_t offset = step.memory.reach(step, address, std::min<int>(step.call.dst.bytes, 4));
  if (step.has(kU)) step.memory.flush(*step.as<Stream>(kU), step.as<Stream>(kU)->end == offset);
  write_vector(step, offset, vector, first_bits(count / step.call.dst.registers), kNoBits);
  step.line.reached = offset + count;
  if (step.has(kU)) step.memory.hold_back(step, *step.as<Stream>(kU), {offset, offset + count});
}

// One bit in every `spacing`.
Vector bytes_of(const Predicate& mask, int spacing) {
  Vector vector = {};
  const Bits bits = packed(mask.bits, spacing, 1), unwritten = packed(mask.unwritten, spacing, 1);
  std::memcpy(vector.bytes, &bits, sizeof bits);
  for (int i = 0; i < kWordBits; ++i) add_bits(vector.unwritten, i, bits_at(unwritten, 8 * i, 8) != 0);
  return vector;
}

}  // namespace

void store_aligned(Step& step) {
  switch (static_cast<StoreDist>(step.call.mode)) {
    case StoreDist::DIST_NORM_B8: return store_in_order(step, 1);
    case StoreDist::DIST_NORM_B16: return store_in_order(step, 2);
    case StoreDist::DIST_NORM_B32: return store_in_order(step, 4);
    case StoreDist::DIST_FIRST_ELEMENT_B8: return store_first(step, 1);
    case StoreDist::DIST_FIRST_ELEMENT_B16: return store_first(step, 2);
    case StoreDist::DIST_FIRST_ELEMENT_B32: return store_first(step, 4);
    case StoreDist::DIST_PACK_B16: return store_packed(step, 2, 1);
    case StoreDist::DIST_PACK_B32: return store_packed(step, 4, 2);
    case StoreDist::DIST_PACK_B64: return store_packed(step, 8, 4);
    case StoreDist::DIST_PACK4_B32: return store_packed(step, 4, 1);
    case StoreDist::DIST_INTLV_B8: return store_woven(step, 1);
    case StoreDist::DIST_INTLV_B16: return store_woven(step, 2);
    case StoreDist::DIST_INTLV_B32: return store_woven(step, 4);
    default: return store_in_order(step, spacing_of(step.call.src));
  }
}

void store_blocks(Step& step) {
  const int spacing = spacing_of(step.call.src);
  const Bits on = step.enabled(spacing), doubt = step.doubtful(spacing);
  if (!any(on | doubt)) return;
  const Register& source = *step.as<Register>(kA);
  const Bits unwritten = (source.unwritten & on) | doubt;
  const int64_t start = step.memory.reach(step, step.words[kX], kBlockBytes);
  BankGroups banks;
  for (int i = 0; i < kWords; ++i) {
    const int64_t offset = start + i * kBlockBytes * static_cast<uint16_t>(step.words[kN]);
    step.memory.write(step, offset, kBlockBytes, source.bytes, on, unwritten, i * kBlockBytes);
    if (on.words[i] != 0) banks.add(offset / kBlockBytes, true);
  }
  step.extra_cycles = banks.cycles() - 1;
}

void store_mask(Step& step) {
  const int spacing = static_cast<MaskDist>(step.call.mode) == MaskDist::DIST_PACK ? 2 : 1, size = kWordBits / spacing;
  const Vector vector = bytes_of(step.mask(kF), spacing);
  step.memory.write(step, step.memory.reach(step, step.words[kX], size), size, vector.bytes, kAllBits,
                    vector.unwritten);
}

void store_unaligned(Step& step) {
  const int64_t count = static_cast<uint32_t>(step.words[kN]), most = lanes_of(step.call.src);
  if (count > most)
    step.report("bad-parameter.range")
        .with("parameter", "count")
        .with("value", count)
        .with("least", 0)
        .with("most", most);
  Vector vector;
  step.read(vector, kA, step.call.src);
  store_through_stream(step, step.words[kX], vector, std::min(count, most) * step.call.src.bytes);
}

// What the latest Squeeze kept, after all that earlier ones did.
void store_squeezed(Step& step) {
  UnitState& unit = step.unit;
  if (std::exchange(unit.unstored_squeeze, nullptr) == nullptr) return void(step.report("bad-parameter.no-squeeze"));
  Vector vector;
  step.read(vector, kA, step.call.src);
  const bool moves_on = static_cast<PostLiteral>(step.call.mode) == PostLiteral::POST_MODE_UPDATE;
  const int64_t before = moves_on ? std::max<int64_t>(unit.count - unit.squeezed, 0) : 0;
  store_through_stream(step, step.words[kX] + before, vector, unit.squeezed);
}

void store_mask_unaligned(Step& step) {
  const int spacing = step.call.dst.bytes;
  store_through_stream(step, step.words[kX], bytes_of(step.mask(kF), spacing), kWordBits / spacing);
}

void flush_stream(Step& step) {
  Stream& stream = *step.as<Stream>(kU);
  const int64_t offset = step.memory.offset_of(step.words[kX]);
  const bool has_address = std::strchr(step.call.roles, 'x') != nullptr;
  step.memory.flush(
      stream, !has_address || offset == stream.end || offset + step.words[kN] * step.call.dst.bytes == stream.end);
  stream.end = -1;
}

// Of elements of 8 bits, those in the even lanes.
void scatter_elements(Step& step) {
  const Call& call = step.call;
  const int size = call.src.bytes, skip = size == 1 ? 2 : 1, spacing = spacing_of(call.src) * skip;
  const Bits on = step.enabled(spacing), doubt = step.doubtful(spacing);
  if (!any(on | doubt)) return;
  Vector values, indexes;
  step.read(values, kA, call.src);
  step.read(indexes, kB, call.second);
  const int64_t start = step.memory.reach(step, step.words[kX], size);
  std::vector<int64_t>& offsets = step.core.scratch.offsets;
  offsets.clear();
  BankGroups banks;
  for (int i = 0; i < std::min(kRegisterBytes / spacing, lanes_of(call.second)); ++i) {
    if (!bit_at(on | doubt, i * spacing)) continue;
    if (bit_at(doubt, i * spacing) || indexes.lacks(i, spacing_of(call.second))) {
      if (step.cause->culprit != nullptr)
        step.cause->culprit->report(term("reaches-address").with("at", step.line.origin()));
      continue;
    }
    uint64_t index = 0;
    std::memcpy(&index, indexes.bytes + i * call.second.bytes, call.second.bytes);
    const int64_t offset = start + std::min<uint64_t>(index, UINT32_MAX) * size;
    const uint8_t* value = values.bytes + i * skip * size;
    if (std::find(offsets.begin(), offsets.end(), offset) != offsets.end() &&
        step.line.extent.covers({offset, offset + size}) &&
        std::memcmp(step.core.bytes_of(Hardware::UB) + offset, value, size) != 0)
      step.report("bad-parameter.same-index").with("index", index);
    if (offsets.empty() || offsets.back() / kBlockBytes != offset / kBlockBytes) banks.add(offset / kBlockBytes, true);
    offsets.push_back(offset);
    step.memory.write(step, offset, size, value, kAllBits, values.lacks(i * skip, spacing / skip) ? kAllBits : kNoBits);
  }
  step.extra_cycles = banks.cycles() - 1;
}

void store_scalar(Step& step) {
  step.memory.write(step, step.memory.reach(step, step.words[kX], 1), step.words[kN], nullptr, kAllBits, kNoBits);
}

}  // namespace ascendc_sim::simd::operations
