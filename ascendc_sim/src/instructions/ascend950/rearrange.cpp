// Interleave, DeInterleave and PhiloxRandom.
#include "ascendc_sim/ascend950/operations.h"
#include "instructions/lanes.h"
#include "instructions/numbers.h"

namespace ascendc_sim::ascend950 {
namespace {

// Two results of `length` elements each. Counted over both, element i comes from element origin(i) of the sources.
template <typename Origin>
void shuffle(const char* call, const Local& dst0, const Local& dst1, const Local& src0, const Local* src1,
             int64_t count, Site site, Origin origin) {
  Instruction instruction(call, Instruction::Kind::Vector, PIPE_V, site);
  const char* parameter = src1 != nullptr ? "count" : "srcCount";
  if (!check_range(instruction, parameter, count, 0, INT32_MAX) ||
      !require_multiple(instruction, parameter, count, 2) || count == 0)
    return;
  const uint32_t element = size_of(dst0.dtype_);
  const int64_t length = src1 != nullptr ? count : count / 2;
  instruction.repeats = counted(2 * length, kRepeatBytes / std::max(element, 2u));
  const Access* to[] = {&instruction.add("dst0", Use::Write, dst0, length * element, element),
                        &instruction.add("dst1", Use::Write, dst1, length * element, element)};
  const Access* from[] = {
      &instruction.add(src1 != nullptr ? "src0" : "src", Use::Read, src0, count * element, element),
      src1 != nullptr ? &instruction.add("src1", Use::Read, *src1, count * element, element) : nullptr};
  require_disjoint(instruction, *to[0], *to[1]);
  // The manual forbids working in place for DeInterleave alone, but it holds for both beyond one repeat.
  for (int i = 0; i < 4 && instruction.repeats.count > 2; ++i) {
    if (from[i % 2] != nullptr) require_disjoint(instruction, *to[i / 2], *from[i % 2]);
  }
  const auto for_each_move = [&](auto move) {
    for (int64_t i = 0; i < 2 * length; ++i)
      move(*to[i / length], i % length * element, *from[origin(i) / count], origin(i) % count * element);
  };
  const bool possible = issue_with(instruction, [&](const Instruction::Dependency& depends) {
    if (!is_readable(*to[0])) return;
    for_each_move([&](const Access& dst, int64_t at, const Access& src, int64_t read) {
      depends({dst.start + at, dst.start + at + element}, src, {src.start + read, src.start + read + element});
    });
  });
  if (!possible) return;
  std::vector<uint8_t> moved(2 * length * element);
  uint8_t* next = moved.data();
  for_each_move([&](const Access&, int64_t, const Access& src, int64_t read) {
    next = std::copy_n(instruction.data(src) + read, element, next);
  });
  for (int i = 0; i < 2; ++i) std::memcpy(instruction.data(*to[i]), &moved[i * length * element], length * element);
}

// Philox 4x32, of Salmon, Moraes, Dror and Shaw.
std::array<uint32_t, 4> scrambled(unsigned __int128 counter, std::array<uint32_t, 2> key, int rounds) {
  auto words = bit_cast<std::array<uint32_t, 4>>(counter);
  for (int round = 0; round < rounds; ++round, key[0] += 0x9E3779B9, key[1] += 0xBB67AE85) {
    const uint64_t first = uint64_t{0xD2511F53} * words[0], second = uint64_t{0xCD9E8D57} * words[2];
    words = {static_cast<uint32_t>(second >> 32) ^ words[1] ^ key[0], static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32) ^ words[3] ^ key[1], static_cast<uint32_t>(first)};
  }
  return words;
}

}  // namespace

void interleave(const Local& dst0, const Local& dst1, const Local& src0, const Local& src1, int32_t count, Site site) {
  shuffle("Interleave", dst0, dst1, src0, &src1, count, site, [&](int64_t i) { return i % 2 * count + i / 2; });
}

void deinterleave(const Local& dst0, const Local& dst1, const Local& src0, const Local* src1, int32_t count,
                  Site site) {
  const int64_t length = src1 != nullptr ? count : count / 2;
  shuffle("DeInterleave", dst0, dst1, src0, src1, count, site, [&](int64_t i) { return i % length * 2 + i / length; });
}

void philox(const Local& dst, const uint32_t* key, const uint32_t* counter, int rounds, uint32_t rows, uint32_t columns,
            uint32_t stride, Site site) {
  Instruction instruction("PhiloxRandom", Instruction::Kind::Vector, PIPE_V, site);
  if (!check_range(instruction, "row", rows, 1, ub_bytes()) ||
      !check_range(instruction, "column", columns, 0, ub_bytes()) || columns == 0)
    return;
  if (rows > 1 &&
      !(require_multiple(instruction, "column", columns, 4) && require_multiple(instruction, "stride", stride, 4) &&
        check_range(instruction, "stride", stride, columns, UINT32_MAX)))
    return;
  const int64_t count = int64_t{rows} * columns;
  instruction.repeats = counted(count, kRepeatBytes / sizeof(uint32_t));
  instruction.cycles_per_repeat = 2 * rounds;
  Access& to = instruction.add("dst", Use::Write, dst, count * sizeof(uint32_t), sizeof(uint32_t));
  to.content = Access::Content::Given;
  if (!instruction.issue()) return;
  unsigned __int128 first;
  std::memcpy(&first, counter, sizeof first);
  uint8_t* next = instruction.data(to);
  for (uint64_t row = 0; row < rows; ++row) {
    for (uint32_t column = 0; column < columns; column += 4) {
      std::array<uint32_t, 4> words = scrambled(first + (row * stride + column) / 4, {key[0], key[1]}, rounds);
      // The low 23 bits are the fraction of a float from 1 to 2.
      for (uint32_t& word : words)
        word = dst.dtype_ == DType::Float ? bit_cast<uint32_t>((word & 0x7FFFFF) * 0x1p-23f) : word;
      next = std::copy_n(reinterpret_cast<const uint8_t*>(words.data()),
                         std::min(columns - column, 4u) * sizeof(uint32_t), next);
    }
  }
}

}  // namespace ascendc_sim::ascend950
