// The Unified Buffer as a vector function sees it: which buffer a pointer means, what is written, and what is in order.
#pragma once

#include "machine/register_work.h"
#include "registers/step.h"

namespace ascendc_sim::simd {

// Kept in a core's slot. Its clock never goes back, so what it knows of earlier functions needs no clearing.
class Memory {
 public:
  // `lines` is by number.
  void begin(Core& core, const std::deque<Line>& lines);
  void end();

  // Gives the offset of a pointer, and decides which buffer it is from.
  int64_t reach(Step& step, int64_t address, int alignment) {
    Line& line = step.line;
    int64_t offset = address - reinterpret_cast<int64_t>(bytes_);
    if (static_cast<uint64_t>(offset - line.extent.begin) < static_cast<uint64_t>(line.extent.size())) {
      line.stride = offset - line.latest;
    } else {
      offset = bind(step, address);
    }
    if (__builtin_expect((offset & (alignment - 1)) != 0, 0)) report_misaligned(step, offset, alignment);
    ++clock_;
    return line.latest = offset;
  }

  // Into the bytes from `at`. It only adds to `unwritten`.
  void read(Step& step, int64_t offset, int size, uint8_t* to, Bits& unwritten, int at = 0);
  // Likewise from them. A byte of `unwritten` that is not enabled is one that may be. `from` is null if it is done.
  void write(Step& step, int64_t offset, int size, const uint8_t* from, const Bits& enabled, const Bits& unwritten,
             int at = 0);

  // An unaligned store leaves the last part of a block in its stream, until the next store or a flush.
  void hold_back(Step& step, Stream& stream, Range stored);
  void flush(Stream& stream, bool is_at_its_end);
  int64_t offset_of(int64_t address) const;

  void place_barrier(int earlier, int later);
  void note_write(uint32_t buffer, Range hull, uint32_t origin) {
    if (check_ != nullptr) check_->note_write(buffer, hull, origin);
  }

 private:
  typedef uint32_t __attribute__((may_alias)) Word;

  // The bits of Traffic.
  enum Kind { kVectorLoad, kVectorStore, kScalarLoad, kScalarStore, kKinds };

  struct HeldBack {
    const Stream* stream;
    Range range;
    uint32_t buffer;
    const Provenance* cause;
  };

  static Kind kind_of(Op op);
  int64_t bind(Step& step, int64_t address);
  uint32_t buffer_for(Step& step, int64_t offset);
  void select(Line& line, uint32_t buffer);
  void report_misaligned(Step& step, int64_t offset, int alignment);
  void report_overrun(Step& step, int64_t byte);
  uint32_t unordered_stores(Step& step, int64_t block, uint32_t wanted, bool is_first);
  void check_overwrite(Step& step, int64_t block, uint32_t stored);
  const Provenance* cause_of(Step& step, int64_t block, uint32_t outside, uint32_t never_written, uint32_t unordered);
  void pass_cause(Step& step);
  void lose(const HeldBack& held);
  void read_slowly(Step& step, int64_t offset, int size, uint8_t* to, Bits& unwritten, int at);

  Core* core_ = nullptr;
  const std::deque<Line>* lines_ = nullptr;
  Unwritten* check_ = nullptr;
  uint8_t* bytes_ = nullptr;
  int64_t size_ = 0;
  Word* unwritten_ = nullptr;  // a word for each block
  std::vector<uint32_t> unchecked_;
  std::vector<HeldBack> held_back_;

  uint32_t clock_ = 0, began_ = 0, any_barrier_ = 0;
  uint32_t barriers_[kKinds][kKinds] = {};  // the latest from one kind of access to another
  uint32_t loads_may_follow_ = 0;           // any store up to this time
  // By block, of its latest store and its latest vector load.
  std::vector<uint32_t> stored_at_, stored_bytes_, stored_by_, stored_from_, loaded_at_, loaded_by_;
};

}  // namespace ascendc_sim::simd
