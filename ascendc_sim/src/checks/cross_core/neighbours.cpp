#include "checks/cross_core/neighbours.h"

namespace ascendc_sim {
namespace {

Hardware shared_memory_of(CoreKind kind) { return kind == CoreKind::Cube ? Hardware::L1 : Hardware::UB; }

class SharedMemories final : public NeighbourCheck {
 public:
  explicit SharedMemories(const MeetingOrder& order) : order_(order) {}

 private:
  struct OwnChecks {
    DefinednessCheck* definedness;
    LocalRaceCheck* races;
  };

  // Kept until all of its cores have ended: the last access of one may race with the first of another.
  struct Block {
    std::array<Segments, 3> memories;  // of its cores
    int live = 0;
  };

  void attach(const Core& core, DefinednessCheck& definedness, LocalRaceCheck& races) override {
    state_of(checks_, core) = {&definedness, &races};
  }

  void core_began(const Core& core) override { ++blocks_[core.block].live; }

  void core_ended(const Core& core) override {
    if (--blocks_[core.block].live == 0) blocks_.erase(core.block);
  }

  Segments& memory_of(const Core& core, uint32_t owner) {
    Segments& segments = blocks_[core.block].memories[owner % core.launch->cores_per_block()];
    if (!segments.in_use())
      segments.reset(spec_of(shared_memory_of(core.launch->kind_of_core(owner))).bytes / kBlockBytes);
    return segments;
  }

  void instruction(const Core& core, const Instruction& instruction) override {
    if (!instruction.is_on_chip || instruction.kind == Instruction::Kind::Print) return;
    for (const Access* access = instruction.end(); access-- != instruction.begin();) {
      if (access->memory == shared_memory_of(core.kind) && access->contained &&
          access->hull.end <= spec_of(access->memory).bytes)
        note(instruction, *access, core.id, nullptr);
    }
  }

  void delivering(const Core& core, const Instruction& instruction, uint32_t id, const Core* owner) override {
    const Access& written = *instruction.begin();
    // The writer's own copy of the memory stands for those of several cores.
    checks_[core.slot].races->forget(written.memory);
    note(instruction, written, id, owner);
    if (owner != nullptr) checks_[owner->slot].definedness->take_over(written, *checks_[core.slot].definedness);
  }

  // A tensor may be allocated after its data has arrived.
  void buffer_allocated(const Core& core, const Buffer& buffer) override {
    if (buffer.memory != shared_memory_of(core.kind) || buffer.extent.size() == 0) return;
    memory_of(core, core.id)
        .visit(buffer.extent.begin / kBlockBytes, buffer.extent.end / kBlockBytes, false, [&](Segments::Segment& part) {
          if (part.write.time != 0 && part.write.core != core.id && part.readers == 0)
            checks_[core.slot].definedness->define(buffer.memory, part.written.clipped_to(buffer.extent));
        });
  }

  void note(const Instruction& instruction, const Access& access, uint32_t owner, const Core* receiver) {
    const Core& core = instruction.core;
    Segments& segments = memory_of(core, owner);
    // The owner's accesses to its own memory are for its own check to compare.
    const auto races_with = [&](const Stamp& earlier) {
      return earlier.time != 0 &&
             !(earlier.core == core.id && (owner == core.id || earlier.time == instruction.time)) &&
             !order_.finished(earlier, core, instruction.pipe);
    };
    access.for_each_range([&](Range range) {
      if (range.size() <= 0) return;
      const auto check = [&](Segments::Segment& part) {
        if (part.written.overlaps(range) && races_with(part.write))
          report(instruction, access, part.write, true, owner, changes_nothing(core, receiver, access.memory, range));
        if (!access.writes()) {
          part.readers |= 1 << instruction.pipe;
          part.reads[instruction.pipe] = stamp_of(instruction);
          return;
        }
        for (uint32_t pipes = part.readers; pipes != 0; pipes &= pipes - 1) {
          const Stamp& read = part.reads[__builtin_ctz(pipes)];
          if (races_with(read))
            report(instruction, access, read, false, owner, changes_nothing(core, receiver, access.memory, range));
        }
      };
      Segments::Segment& whole =
          segments.visit(range.begin / kBlockBytes, (range.end - 1) / kBlockBytes + 1, access.writes(), check);
      if (!access.writes()) return;
      whole.write = stamp_of(instruction);
      whole.written = range;
      whole.readers = 0;
    });
  }

  static bool changes_nothing(const Core& writer, const Core* receiver, Hardware memory, Range range) {
    return receiver != nullptr && std::memcmp(writer.bytes_of(memory) + range.begin,
                                              receiver->bytes_of(memory) + range.begin, range.size()) == 0;
  }

  static void report(const Instruction& instruction, const Access& access, const Stamp& earlier, bool wrote,
                     uint32_t owner, bool is_same) {
    const Conflict conflict(instruction, access, earlier, wrote);
    if (earlier.core == instruction.core.id && earlier.pipe == instruction.pipe) {
      conflict.report(is_same ? "missing-sync.same-value" : "missing-sync.same-pipe", earlier.pipe)
          .with("what", *access.buffer);
      return;
    }
    conflict.report(is_same ? "core-race.on-chip-same-value" : "core-race.on-chip", earlier.pipe)
        .with("what", *access.buffer)
        .with("memory", spec_of(access.memory).name)
        .with("owner", instruction.core.launch->name_of_core(owner));
  }

  const MeetingOrder& order_;
  std::vector<OwnChecks> checks_;  // by slot
  std::map<int64_t, Block> blocks_;
};

}  // namespace

std::unique_ptr<NeighbourCheck> make_neighbour_check(const MeetingOrder& order) {
  return std::make_unique<SharedMemories>(order);
}

}  // namespace ascendc_sim
