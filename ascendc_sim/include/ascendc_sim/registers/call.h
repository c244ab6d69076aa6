// What a register call hands to the runtime. The registers themselves are variables of the vector function.
#pragma once

#include "ascendc_sim/dtype.h"
#include "ascendc_sim/site.h"

namespace ascendc_sim::simd {

constexpr int kRegisterBytes = 256;

// One for each byte of a register. A word covers a block.
struct Bits {
  uint32_t words[8];
};

// What the simulator knows of a register, beside its value.
struct Tracked {
  Tracked();

  Bits unwritten;
  const void* cause;     // of those
  double ready;          // the cycle
  uint32_t newest_load;  // that the value depends on
};

struct Register : Tracked {
  Register();
  uint8_t bytes[kRegisterBytes];
};

struct Predicate : Tracked {
  Predicate();
  Bits bits;
};

// What lasts from one unaligned load or store to the next. These are offsets in the Unified Buffer.
struct Stream {
  Stream();

  int64_t block, other_block;  // that a load may go on from
  int64_t end;                 // a store holds back the bytes from `block` to here
};

constexpr int64_t kUnsetOffset = int64_t{1} << 60;

struct Element {
  DType dtype;  // of each part, if it is complex
  uint8_t bytes;
  uint8_t registers = 1;  // that a RegTensor of them takes
  bool is_complex = false;
};

enum class Op : uint8_t {
#define ASC_OPERATION(name, ...) name,
#include "ascendc_sim/registers/operations.def"
#undef ASC_OPERATION
};

// The modes of the instructions that drop subnormal numbers.
enum Precision { kFlushes, kKeepsSubnormals };
// The two sides of a barrier are sets of these.
enum Traffic { kVectorLoads = 1, kVectorStores = 2, kScalarLoads = 4, kScalarStores = 8 };

// `roles` has a letter for each word of the arguments, in the order of the learner's own.
//   d e  registers written   a b    registers read   x    an address   s  a scalar's address   u  a Stream
//   p q  masks written       m f g  masks read       n t  numbers      r  the mask returned    _  nothing
struct Call {
  constexpr Call(const char* call, const char* letters, Op operation, Element element = {DType::UInt8, 1})
      : name(call), roles(letters), op(operation), dst(element), src(element), second(element) {}

  constexpr Call& from(Element element) { return src = second = element, *this; }
  constexpr Call& with(Element element) { return second = element, *this; }
  constexpr Call& merging(bool keeps = true) { return merges = keeps, *this; }
  template <typename Mode, typename Part = int, typename Saturation = int>
  constexpr Call& in(Mode chosen, Part which = 0, Saturation asked = -1) {
    return mode = static_cast<int>(chosen), part = static_cast<int>(which), saturation = static_cast<int>(asked), *this;
  }

  const char* name;
  const char* roles;
  Op op;
  Element dst, src, second;  // of d and e, of a, and of b
  bool merges = false;
  int16_t mode = 0, part = 0, saturation = -1;
};

void run(const Call& call, const int64_t* words, Site site);
void dump(const Register* registers, Element element, uint32_t label, uint32_t count, Site site);
int64_t read_count(Site site);
void clear_count(Site site);
[[noreturn]] void refuse_loop_offset(const char* call, Site site);

}  // namespace ascendc_sim::simd

// No function is called on the way, since cells compile at -O0.
#define ASC_WORDS_1(a) (int64_t)(a)
#define ASC_WORDS_2(a, ...) (int64_t)(a), ASC_WORDS_1(__VA_ARGS__)
#define ASC_WORDS_3(a, ...) (int64_t)(a), ASC_WORDS_2(__VA_ARGS__)
#define ASC_WORDS_4(a, ...) (int64_t)(a), ASC_WORDS_3(__VA_ARGS__)
#define ASC_WORDS_5(a, ...) (int64_t)(a), ASC_WORDS_4(__VA_ARGS__)
#define ASC_WORDS_6(a, ...) (int64_t)(a), ASC_WORDS_5(__VA_ARGS__)
#define ASC_SEVENTH(a, b, c, d, e, f, seventh, ...) seventh
#define ASC_WORDS(...) \
  ASC_SEVENTH(__VA_ARGS__, ASC_WORDS_6, ASC_WORDS_5, ASC_WORDS_4, ASC_WORDS_3, ASC_WORDS_2, ASC_WORDS_1, )(__VA_ARGS__)

#define ASC_RUN(call, ...)                                 \
  static constexpr ::ascendc_sim::simd::Call kCall = call; \
  const int64_t words[] = {ASC_WORDS(__VA_ARGS__)};        \
  ::ascendc_sim::simd::run(kCall, words, site)
