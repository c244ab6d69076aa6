// Conflicting accesses to on-chip memory that no flag, queue or barrier orders.
#pragma once

#include "checks/core/order.h"
#include "checks/core/segments.h"

namespace ascendc_sim {

class LocalRaceCheck final : public Listener {
 public:
  explicit LocalRaceCheck(const Order& order) : order_(order) {}

  void core_began(const Core&) override {
    for (Segments& memory : memories_) memory.clear();
  }

  void core_ended(const Core&) override { rewrites_.settle(); }
  void forget(Hardware memory) { memories_[static_cast<int>(memory)].clear(); }

  void instruction(const Core& core, const Instruction& instruction) override {
    rewrites_.settle();
    if (!instruction.is_on_chip) return;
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

 private:
  [[gnu::always_inline]] void check(Segments& segments, const Instruction& instruction, const Access& access,
                                    Range range) {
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

  void report(const Instruction& instruction, const Access& access, const Stamp& earlier, Range shared, bool wrote,
              bool unread);

  Rewrites rewrites_;
  const Order& order_;
  std::array<Segments, kMemories> memories_;
};

}  // namespace ascendc_sim
