// From the Unified Buffer into registers.
#include "registers/memory.h"

namespace ascendc_sim::simd::operations {
namespace {

using AscendC::Reg::LoadDist;
using AscendC::Reg::MaskDist;

constexpr Element sized(int bytes) { return {DType::Other, static_cast<uint8_t>(bytes)}; }

void read_into(Step& step, int64_t offset, int size, Vector& vector) {
  vector.unwritten = kNoBits;
  step.memory.read(step, offset, size, vector.bytes, vector.unwritten);
}

// Two registers' worth, with the even parts and the odd parts apart.
void read_parted(Step& step, int64_t offset, int part, Vector (&parted)[2]) {
  Vector low, high;
  read_into(step, offset, kRegisterBytes, low);
  read_into(step, offset + kRegisterBytes, kRegisterBytes, high);
  weave(parted, low, high, sized(part), true);
}

void put(Register& target, const Vector& vector) {
  std::memcpy(target.bytes, vector.bytes, kRegisterBytes);
  target.unwritten = vector.unwritten;
}

void load_in_order(Step& step, int64_t offset) {
  Register* target = step.as<Register>(kD);
  if (step.call.dst.registers == 1) {
    target->unwritten = kNoBits;
    return step.memory.read(step, offset, kRegisterBytes, target->bytes, target->unwritten);
  }
  Vector parted[2];
  read_parted(step, offset, spacing_of(step.call.dst), parted);
  put(target[0], parted[0]);
  put(target[1], parted[1]);
}

template <typename Source>
void distribute(Step& step, int size, int part, Source source_of) {
  Vector loaded, result;
  read_into(step, step.memory.reach(step, step.words[kX], std::min<int>(size, kBlockBytes)), size, loaded);
  pick_lanes(result, loaded, sized(part), source_of);
  put(*step.as<Register>(kD), result);
}

void broadcast(Step& step, int part) {
  Vector loaded, result;
  read_into(step, step.memory.reach(step, step.words[kX], part), part, loaded);
  fill(result, loaded.bytes, sized(part));
  if (any(loaded.unwritten)) result.unwritten = kAllBits;
  put(*step.as<Register>(kD), result);
}

void unpack(Step& step, int part, int shift) {
  distribute(step, kRegisterBytes >> shift, part, [=](int i) { return i >> shift << shift == i ? i >> shift : -1; });
}

void take_apart(Step& step, int part) {
  Vector parted[2];
  read_parted(step, step.memory.reach(step, step.words[kX], kBlockBytes), part, parted);
  put(*step.as<Register>(kD), parted[0]);
  if (step.has(kE)) put(*step.as<Register>(kE), parted[1]);
}

uint64_t index_at(const Vector& indexes, Element element, int lane) {
  uint64_t index = 0;
  std::memcpy(&index, indexes.bytes + lane * element.bytes, element.bytes);
  return std::min<uint64_t>(index, UINT32_MAX);
}

}  // namespace

void load_aligned(Step& step) {
  switch (static_cast<LoadDist>(step.call.mode)) {
    case LoadDist::DIST_BRC_B8: return broadcast(step, 1);
    case LoadDist::DIST_BRC_B16: return broadcast(step, 2);
    case LoadDist::DIST_BRC_B32: return broadcast(step, 4);
    case LoadDist::DIST_US_B8:
    case LoadDist::DIST_US_B16:
      return distribute(step, kRegisterBytes / 2, step.call.mode == int(LoadDist::DIST_US_B8) ? 1 : 2,
                        [](int i) { return i / 2; });
    case LoadDist::DIST_DS_B8:
    case LoadDist::DIST_DINTLV_B8: return take_apart(step, 1);
    case LoadDist::DIST_DS_B16:
    case LoadDist::DIST_DINTLV_B16: return take_apart(step, 2);
    case LoadDist::DIST_DINTLV_B32: return take_apart(step, 4);
    case LoadDist::DIST_UNPACK_B8: return unpack(step, 1, 1);
    case LoadDist::DIST_UNPACK_B16: return unpack(step, 2, 1);
    case LoadDist::DIST_UNPACK_B32: return unpack(step, 4, 1);
    case LoadDist::DIST_UNPACK4_B8: return unpack(step, 1, 2);
    case LoadDist::DIST_BLK: return distribute(step, kBlockBytes, 8, [](int i) { return i % 4; });
    case LoadDist::DIST_E2B_B16:
    case LoadDist::DIST_E2B_B32: {
      const int part = step.call.mode == int(LoadDist::DIST_E2B_B16) ? 2 : 4;
      return distribute(step, kWords * part, part, [=](int i) { return i * part / kWordBits; });
    }
    default: return load_in_order(step, step.memory.reach(step, step.words[kX], kBlockBytes));
  }
}

// A block is loaded whole if any of its lanes is enabled.
void load_blocks(Step& step) {
  const int spacing = spacing_of(step.call.dst);
  const Bits on = step.enabled(spacing);
  Vector offsets, result = {};
  if (step.has(kB)) step.read(offsets, kB, step.call.second);
  const int64_t start = any(on) ? step.memory.reach(step, step.words[kX], kBlockBytes) : 0;
  BankGroups banks;
  for (int i = 0; i < kWords; ++i) {
    if (on.words[i] == 0) continue;
    if (step.has(kB) && offsets.lacks(i, 4)) {
      result.unwritten.words[i] = ~0u;
      continue;
    }
    const int64_t offset =
        step.has(kB) ? offsets.get<uint32_t>(i) : i * kBlockBytes * static_cast<uint16_t>(step.words[kN]);
    if (offset % kBlockBytes != 0) step.report("misaligned.block-offset").with("lane", i).with("offset", offset);
    step.memory.read(step, start + offset, kBlockBytes, result.bytes, result.unwritten, i * kBlockBytes);
    if (i == 0 || offset != 0) banks.add((start + offset) / kBlockBytes, false);
  }
  step.extra_cycles = banks.cycles() - 1;
  result.unwritten = result.unwritten | step.doubtful(spacing);
  step.assign(result);
}

void load_mask(Step& step) {
  const auto dist = static_cast<MaskDist>(step.call.mode);
  const int size = dist == MaskDist::DIST_US ? 16 : dist == MaskDist::DIST_DS ? 64 : 32;
  Vector loaded;
  read_into(step, step.memory.reach(step, step.words[kX], std::min(size, 32)), size, loaded);
  Predicate& mask = step.mask(kP);
  mask.bits = mask.unwritten = kNoBits;
  for (int i = 0; i < kRegisterBytes; ++i) {
    const int bit = i * size / 32;
    add_bits(mask.bits, i, loaded.bytes[bit / 8] >> bit % 8 & 1);
    add_bits(mask.unwritten, i, bit_at(loaded.unwritten, bit / 8));
  }
}

void prime_stream(Step& step) {
  Stream& stream = *step.as<Stream>(kU);
  stream.block = stream.other_block = step.memory.offset_of(step.words[kX]) & -kBlockBytes;
}

// The bytes before the next boundary of a block come from the stream, which an earlier call must have filled.
void load_unaligned(Step& step) {
  const Element element = step.call.dst;
  const int64_t offset = step.memory.reach(step, step.words[kX], std::min<int>(element.bytes, 4));
  load_in_order(step, offset);
  if (!step.has(kU)) return;
  Stream& stream = *step.as<Stream>(kU);
  if (const int64_t block = offset & -kBlockBytes;
      block != offset && block != stream.block && block != stream.other_block) {
    Register& target = *step.as<Register>(kD);
    const int missing = (block + kBlockBytes - offset) / element.registers;
    target.unwritten = target.unwritten | first_bits(missing);
    std::memset(target.bytes, 0xFF, missing);
    step.cause = step.line.blame("uninitialized.unprimed");
  }
  stream.block = (offset + element.registers * kRegisterBytes) & -kBlockBytes;
  stream.other_block = (offset + step.words[kN]) & -kBlockBytes;
}

// An element of 8 bits gets a lane of 16.
void gather_elements(Step& step) {
  const Call& call = step.call;
  const int spacing = spacing_of(call.dst), size = call.src.bytes;
  const Bits on = step.enabled(spacing);
  Vector indexes, result = {};
  step.read(indexes, kB, call.second);
  const int64_t start = any(on) ? step.memory.reach(step, step.words[kX], size) : 0;
  BankGroups banks;
  int64_t latest_block = -1;
  for (int i = 0; i < std::min(lanes_of(call.dst), lanes_of(call.second)); ++i) {
    if (!bit_at(on, i * spacing)) continue;
    Bits unwritten = kNoBits;
    if (!indexes.lacks(i, spacing_of(call.second))) {
      const int64_t offset = start + index_at(indexes, call.second, i) * size;
      step.memory.read(step, offset, size, result.bytes + i * call.dst.bytes, unwritten);
      if (std::exchange(latest_block, offset / kBlockBytes) != offset / kBlockBytes) banks.add(latest_block, false);
      if (!any(unwritten)) continue;
    }
    result.spoil(i, spacing);
  }
  step.extra_cycles = banks.cycles() - 1;
  step.assign_masked(result);
}

void load_scalar(Step& step) {
  uint8_t ignored[kRegisterBytes];
  step.memory.read(step, step.memory.reach(step, step.words[kX], 1), step.words[kN], ignored, *step.as<Bits>(kT));
}

void place_barrier(Step& step) { step.memory.place_barrier(step.words[kN], step.words[kT]); }

}  // namespace ascendc_sim::simd::operations
