// Sets of a register's bytes. A mask has a bit for each byte, and a lane heeds the lowest of its own.
#pragma once

#include <cstring>

#include "ascendc_sim/registers/call.h"

namespace ascendc_sim::simd {

constexpr int kWords = 8, kWordBits = 32;
constexpr Bits kNoBits = {}, kAllBits = {{~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u, ~0u}};

#define ASC_BITWISE(op)                                            \
  inline Bits operator op(Bits a, const Bits& b) {                 \
    for (int i = 0; i < kWords; ++i) a.words[i] op## = b.words[i]; \
    return a;                                                      \
  }
ASC_BITWISE(&)
ASC_BITWISE(|)
ASC_BITWISE(^)
#undef ASC_BITWISE

inline Bits operator~(const Bits& bits) { return bits ^ kAllBits; }

inline bool any(const Bits& bits) {
  uint64_t pairs[kWords / 2];
  std::memcpy(pairs, bits.words, sizeof pairs);
  return (pairs[0] | pairs[1] | pairs[2] | pairs[3]) != 0;
}

inline int count_of(const Bits& bits) {
  int count = 0;
  for (const uint32_t word : bits.words) count += __builtin_popcount(word);
  return count;
}

// kRegisterBytes if there is none.
inline int first_of(const Bits& bits) {
  for (int i = 0; i < kWords; ++i) {
    if (bits.words[i] != 0) return i * kWordBits + __builtin_ctz(bits.words[i]);
  }
  return kRegisterBytes;
}

inline uint32_t low_bits_of_word(int64_t count) {
  return count <= 0 ? 0 : count >= kWordBits ? ~0u : (1u << count) - 1;
}

inline Bits first_bits(int count) {
  if (count >= kRegisterBytes) return kAllBits;
  Bits bits;
  for (int i = 0; i < kWords; ++i) bits.words[i] = low_bits_of_word(count - i * kWordBits);
  return bits;
}

inline bool bit_at(const Bits& bits, int at) { return (bits.words[at / kWordBits] >> at % kWordBits & 1) != 0; }

// Up to a word of them.
inline uint32_t bits_at(const Bits& bits, int at, int count) {
  const int word = at / kWordBits;
  const uint64_t pair = bits.words[word] | (word + 1 < kWords ? uint64_t{bits.words[word + 1]} << kWordBits : 0);
  return pair >> at % kWordBits & low_bits_of_word(count);
}

inline void add_bits(Bits& bits, int at, uint32_t more) {
  const uint64_t pair = uint64_t{more} << at % kWordBits;
  bits.words[at / kWordBits] |= static_cast<uint32_t>(pair);
  if (pair >> kWordBits != 0) bits.words[at / kWordBits + 1] |= pair >> kWordBits;
}

// The lowest bit of each lane.
inline Bits lowest_of(Bits bits, int spacing) {
  static constexpr uint32_t kLowest[] = {0, ~0u, 0x55555555, 0, 0x11111111, 0, 0, 0, 0x01010101};
  for (uint32_t& word : bits.words) word &= kLowest[spacing];
  return bits;
}

// All bits of the lanes whose lowest is set.
inline Bits spread(const Bits& mask, int spacing) {
  Bits bits = lowest_of(mask, spacing);
  for (uint32_t& word : bits.words) word = (word << spacing) - word;
  return bits;
}

// All bits of the lanes that have any set.
inline Bits whole_lanes(Bits bits, int spacing) {
  if (!any(bits)) return bits;
  for (int shift = 1; shift < spacing; shift *= 2) {
    for (uint32_t& word : bits.words) word |= word >> shift;
  }
  return spread(bits, spacing);
}

// Copies the bytes of one block that have a bit.
inline void copy_where(uint8_t* to, const uint8_t* from, uint32_t bits) {
  if (bits == ~0u) return void(std::memcpy(to, from, kWordBits));
  for (; bits != 0; bits &= bits - 1) to[__builtin_ctz(bits)] = from[__builtin_ctz(bits)];
}

}  // namespace ascendc_sim::simd
