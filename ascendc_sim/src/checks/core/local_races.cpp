// Conflicting accesses to on-chip memory that no flag, queue or barrier orders.
#include "checks/core/checks.h"
#include "checks/core/order.h"
#include "checks/races.h"
#include "machine/stalls.h"

namespace ascendc_sim {
namespace {

// The last write and each pipe's last read, for stretches of 32-byte blocks. A tile that is used the same way
// again and again stays one segment, so its check costs the same at any size.
class Segments {
 public:
  struct Segment {
    uint32_t end;
    uint8_t readers;  // a bit for each pipe
    Stamp write;
    Range written;  // its bytes, which need not fill the blocks
    Stamp reads[kPipes];
  };

  __attribute__((noinline)) void reset(uint32_t blocks) {
    index_.resize(blocks);
    starts_.assign(blocks / 64 + 1, 0);
    pool_.assign(1, Segment{blocks, 0, {}, {}, {}});
    spare_.clear();
    starts_[0] = 1;
    index_[0] = 0;
  }

  bool in_use() const { return !pool_.empty(); }
  void clear() { pool_.clear(); }

  // The segment that is exactly these blocks, if there is one.
  Segment* exactly(uint32_t begin, uint32_t end) {
    if (!starts_at(begin)) return nullptr;
    Segment& segment = pool_[index_[begin]];
    return segment.end == end ? &segment : nullptr;
  }

  // Visits the segments that make up the blocks. With `merge` they become one, for the caller to overwrite.
  template <typename Visit>
  __attribute__((noinline)) Segment& visit(uint32_t begin, uint32_t end, bool merge, Visit visit_one) {
    split_at(begin);
    if (end < index_.size()) split_at(end);
    Segment& first = pool_[index_[begin]];
    visit_one(first);
    for (uint32_t at = first.end; at < end; at = pool_[index_[at]].end) {
      visit_one(pool_[index_[at]]);
      if (!merge) continue;
      starts_[at / 64] &= ~(uint64_t{1} << at % 64);
      spare_.push_back(index_[at]);
    }
    if (merge) first.end = end;
    return first;
  }

 private:
  bool starts_at(uint32_t block) const { return (starts_[block / 64] >> block % 64 & 1) != 0; }

  void split_at(uint32_t block) {
    if (starts_at(block)) return;
    uint32_t word = block / 64;
    uint64_t earlier = starts_[word] & ((uint64_t{1} << block % 64) - 1);
    while (earlier == 0) earlier = starts_[--word];
    const uint32_t whole = index_[word * 64 + 63 - __builtin_clzll(earlier)];
    if (spare_.empty()) {
      spare_.push_back(pool_.size());
      pool_.emplace_back();
    }
    index_[block] = spare_.back();
    spare_.pop_back();
    pool_[index_[block]] = pool_[whole];
    pool_[whole].end = block;
    starts_[block / 64] |= uint64_t{1} << block % 64;
  }

  std::vector<uint64_t> starts_;
  std::vector<uint32_t> index_;  // by block, where a segment starts
  std::vector<Segment> pool_;
  std::vector<uint32_t> spare_;
};

class LocalRaceCheck : public Listener {
 public:
  explicit LocalRaceCheck(const Order& order) : order_(order) {}

 private:
  void core_began(const Core&) override {
    for (Segments& memory : memories_) memory.clear();
  }

  void core_ended(const Core&) override { rewrites_.settle(); }

  void instruction(const Core& core, const Instruction& instruction) override {
    rewrites_.settle();
    if (instruction.pipe == PIPE_S && (core.auto_sync || instruction.kind == Instruction::Kind::Print)) return;
    // Sources first, so that the destination's write stands last where they are the same.
    for (const Access* access = instruction.end(); access-- != instruction.begin();) {
      if (access->is_global() || !access->contained || access->hull.end > core.chip.spec_of(access->memory).bytes)
        continue;
      Segments& segments = memories_[static_cast<int>(access->memory)];
      if (!segments.in_use()) segments.reset(spec_of(access->memory).bytes / kBlockBytes);
      access->for_each_range([&](Range range) { check(segments, instruction, *access, range); });
    }
  }

  void check(Segments& segments, const Instruction& instruction, const Access& access, Range range) {
    if (range.size() <= 0) return;
    const uint32_t begin = uint32_t(range.begin) / kBlockBytes, end = uint32_t(range.end - 1) / kBlockBytes + 1;
    Segments::Segment* segment = segments.exactly(begin, end);
    if (segment != nullptr) {
      check(*segment, instruction, access, range);
    } else {
      segment = &segments.visit(begin, end, access.writes(),
                                [&](Segments::Segment& part) { check(part, instruction, access, range); });
    }
    if (access.writes()) {
      segment->write = stamp_of(instruction);
      segment->written = range;
      segment->readers = 0;
    }
  }

  [[gnu::always_inline]] void check(Segments::Segment& part, const Instruction& instruction, const Access& access,
                                    Range range) {
    const Stamp& write = part.write;
    const bool is_seen = write.pipe == PIPE_S ? order_.sees_scalar_store(write.time, instruction.pipe)
                                              : order_.finished(write.pipe, write.time, instruction.pipe);
    if (!is_seen && part.written.overlaps(range))
      report(instruction, access, write, range.clipped_to(part.written), true, part.readers == 0);
    if (access.writes()) {
      // Vector instructions read their sources in order, so none overwrites those of an earlier one.
      const uint32_t harmless = instruction.pipe == PIPE_V ? 1 << PIPE_V : 0;
      for (uint32_t pipes = part.readers & ~harmless; pipes != 0; pipes &= pipes - 1) {
        const Stamp& read = part.reads[__builtin_ctz(pipes)];
        if (!order_.finished(read.pipe, read.time, instruction.pipe))
          report(instruction, access, read, range, false, false);
      }
    } else {
      part.readers |= 1 << instruction.pipe;
      part.reads[instruction.pipe] = stamp_of(instruction);
    }
  }

  // A load over a result that nothing has used is a store with its arguments swapped. A fill is meant to be covered.
  static bool buries_a_result(const Instruction& instruction, const Stamp& unread) {
    return instruction.pipe == PIPE_MTE2 && unread.pipe == PIPE_V &&
           std::string_view(instruction.core.launch->origins[unread.origin].call) != "Duplicate";
  }

  __attribute__((noinline)) void report(const Instruction& instruction, const Access& access, const Stamp& earlier,
                                        Range shared, bool wrote, bool unread) {
    // A tensor used outside its turn in the queue has a finding of its own.
    if (earlier.time == instruction.time || access.buffer->state != Buffer::State::Held) return;
    const Core& core = instruction.core;
    if (overtakes(core, instruction.pipe, earlier.pipe, earlier.time)) {
      Finding("not-simulated.overtaking", instruction).with("other", core.launch->origins[earlier.origin]);
      return;
    }
    const Conflict conflict(instruction, access, earlier, wrote);
    const Buffer& buffer = *access.buffer;
    if (earlier.pipe == instruction.pipe && wrote && access.writes() && instruction.pipe != PIPE_V) {
      return rewrites_.add(
          core.bytes_of(access.memory) + shared.begin, shared.size(), [conflict, buffer](bool is_same) {
            conflict.report(is_same ? "missing-sync.same-value" : "missing-sync.same-pipe", conflict.pipe)
                .with("what", buffer);
          });
    }
    const Site* early_flag = order_.flag_set_before(earlier.pipe, earlier.time, instruction.pipe);
    const char* code = earlier.pipe == instruction.pipe                       ? "missing-sync.same-pipe"
                       : early_flag != nullptr                                ? "missing-sync.early-flag"
                       : unread && buries_a_result(instruction, earlier)      ? "missing-sync.swapped-copy"
                       : earlier.pipe == PIPE_S || instruction.pipe == PIPE_S ? "missing-sync.scalar"
                       : access.writes()                                      ? "missing-sync.overwrite"
                                                                              : "missing-sync.early-read";
    Finding finding = conflict.report(code, earlier.pipe);
    finding.with("what", buffer);
    if (early_flag != nullptr) finding.with("flag", *early_flag);
  }

  Rewrites rewrites_;
  const Order& order_;
  std::array<Segments, kMemories> memories_;
};

}  // namespace

std::unique_ptr<Listener> make_local_race_check(const Order& order) { return std::make_unique<LocalRaceCheck>(order); }

}  // namespace ascendc_sim
