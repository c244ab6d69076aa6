// All that the cost model needs of one core's work, in order. A loop takes no more room than one of its turns.
#pragma once

#include <array>
#include <vector>

#include "ascendc_sim/language.h"

namespace ascendc_sim {

// Four words, which are built and compared in registers.
class TimedStep {
 public:
  enum class Op : uint8_t { Signal, Wait, Barrier, Publish, Acquire, Think, Scalar, Compute, Load, Store, Traffic };

  // `id` is a handoff's, or that of an instruction's source. `pipe` is the one that a handoff comes from.
  // A special handoff streams, a special transfer bypasses L2, and special scalar accesses are stores.
  // Traffic is what the threads of the next computation move, and is special if they store it.
  explicit TimedStep(Op op, pipe_t pipe = PIPE_S, uint32_t id = 0, pipe_t to = PIPE_S, bool is_special = false)
      : head_(uint64_t(op) | pipe << 8 | to << 16 | is_special << 24 | uint64_t{id} << 32) {}

  // Of scalar accesses, there may be several.
  TimedStep taking(float cycles, uint32_t count = 1) const {
    TimedStep step = *this;
    step.size_ = __builtin_bit_cast(uint32_t, cycles) | uint64_t{count} << 32;
    return step;
  }

  // Of a flag, a queue call, a barrier or a meeting. Steps are told apart by their line, which costs a loop nothing.
  TimedStep called(const char* call, Site site, uint32_t queue = 0) const {
    TimedStep step = *this;
    step.head_ |= uint64_t{site.line} << (32 + kSyncIdBits);
    step.size_ = site.line | uint64_t{queue} << 32;
    step.pitch_ = reinterpret_cast<intptr_t>(site.file);
    step.advance_ = reinterpret_cast<intptr_t>(call);
    return step;
  }

  // Of a computation, for the profile: the cycles that its lanes need at best, and those lost to bank conflicts.
  TimedStep computing(int64_t operations, float needed, float conflicts) const {
    TimedStep step = *this;
    step.pitch_ = __builtin_bit_cast(uint32_t, needed) | uint64_t{__builtin_bit_cast(uint32_t, conflicts)} << 32;
    step.advance_ = operations;
    return step;
  }

  // Of scalar accesses to global memory.
  TimedStep missing(int64_t bytes) const { return computing(bytes, 0, 0); }

  // It begins `advance` bytes after the transfer before it from that source.
  TimedStep moving(uint32_t rows, uint32_t row_bytes, int64_t pitch, int64_t advance) const {
    TimedStep step = *this;
    step.size_ = row_bytes | uint64_t{rows} << 32;
    step.pitch_ = pitch;
    step.advance_ = advance;
    return step;
  }

  Op op() const { return static_cast<Op>(head_ & 0xFF); }
  pipe_t pipe() const { return static_cast<pipe_t>(head_ >> 8 & 0xFF); }
  pipe_t to() const { return static_cast<pipe_t>(head_ >> 16 & 0xFF); }
  bool is_special() const { return (head_ >> 24 & 1) != 0; }
  uint32_t id() const { return head_ >> 32; }
  float cycles() const { return __builtin_bit_cast(float, static_cast<uint32_t>(size_)); }
  uint32_t count() const { return size_ >> 32; }  // of rows, or of scalar accesses
  uint32_t row_bytes() const { return size_; }
  int64_t pitch() const { return pitch_; }
  int64_t advance() const { return advance_; }

  static constexpr int kSyncIdBits = 11;
  bool is_sync() const { return op() < Op::Think; }
  uint32_t sync_id() const { return id() & ((1 << kSyncIdBits) - 1); }
  const char* call() const { return reinterpret_cast<const char*>(advance_); }
  Site site() const { return {reinterpret_cast<const char*>(pitch_), static_cast<uint32_t>(size_)}; }
  uint32_t queue() const { return size_ >> 32; }

  int64_t operations() const { return advance_; }
  int64_t missed_bytes() const { return advance_; }
  float needed_cycles() const { return __builtin_bit_cast(float, static_cast<uint32_t>(pitch_)); }
  float conflict_cycles() const { return __builtin_bit_cast(float, static_cast<uint32_t>(pitch_ >> 32)); }

  bool operator==(const TimedStep& other) const {
    if (head_ != other.head_) return false;
    return is_sync() || (size_ == other.size_ && pitch_ == other.pitch_ && advance_ == other.advance_);
  }

  uint64_t hash() const { return ((head_ * kMixer + size_) * kMixer + advance_) * kMixer; }
  static constexpr uint64_t kMixer = 0x9E3779B97F4A7C15;

 private:
  friend class TapeWriter;

  uint64_t head_, size_ = 0;
  int64_t pitch_ = 0, advance_ = 0;
};

struct Tape {
  // `count` steps, going round the `period` steps from `first`.
  struct Stretch {
    uint32_t first, period;
    uint64_t count;
  };

  // Each step that is kept, with how often it is played.
  template <typename Visit>
  void for_each_step(Visit visit) const {
    for (const Stretch& each : stretches) {
      const uint64_t turns = each.count / each.period, rest = each.count % each.period;
      for (uint32_t i = 0; i < each.period; ++i) visit(steps[each.first + i], turns + (i < rest));
    }
  }

  int64_t bytes() const { return steps.size() * sizeof(TimedStep) + stretches.size() * sizeof(Stretch); }

  std::vector<TimedStep> steps;
  std::vector<Stretch> stretches;
};

class TapeWriter {
 public:
  [[gnu::always_inline]] void add(const TimedStep& step) {
    if (expected_ == nullptr || !(step == *expected_))
      return add_new(step.head_, step.size_, step.pitch_, step.advance_);
    ++turned_;
    if (++expected_ == loop_end_) expected_ = loop_begin_;
  }

  size_t steps_kept() const { return tape_.steps.size(); }
  // What has been written. The writer starts again.
  Tape take();
  // So that the size of a tape does not depend on the tapes before it.
  void forget() { seen_ = {}; }

 private:
  void add_new(uint64_t head, uint64_t size, int64_t pitch, int64_t advance);
  void end_stretch();
  uint32_t guess_period(const TimedStep& step);

  Tape tape_;

  // In a loop.
  const TimedStep *loop_begin_ = nullptr, *loop_end_ = nullptr, *expected_ = nullptr;
  uint64_t turned_ = 0;

  // Outside one.
  uint32_t first_loose_ = 0;              // of the steps that are in no stretch yet
  uint32_t period_ = 0, matched_ = 0;     // the latest steps equal those a period before them
  std::array<uint32_t, 1024> seen_ = {};  // by hash, where a step last stood, plus one
};

class TapeReader {
 public:
  void open(const Tape& tape) { *this = {}, tape_ = &tape, begin_stretch(); }

  // Null at the end.
  const TimedStep* step() const { return step_; }
  void next() {
    if (--left_ == 0) return begin_stretch();
    if (++step_ == loop_end_) step_ = loop_begin_;
  }

 private:
  void begin_stretch() {
    step_ = nullptr;
    if (stretch_ == tape_->stretches.size()) return;
    const Tape::Stretch& next = tape_->stretches[stretch_++];
    step_ = loop_begin_ = &tape_->steps[next.first];
    loop_end_ = loop_begin_ + next.period;
    left_ = next.count;
  }

  const Tape* tape_ = nullptr;
  size_t stretch_ = 0;
  const TimedStep *step_ = nullptr, *loop_begin_ = nullptr, *loop_end_ = nullptr;
  uint64_t left_ = 0;
};

}  // namespace ascendc_sim
