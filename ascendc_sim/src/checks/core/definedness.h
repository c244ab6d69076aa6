// Follows never-written data through copies and computation. Computing on it is normal: it is a fault only when
// it reaches the scalar unit, or stays in global memory.
#pragma once

#include "checks/byte_bits.h"
#include "checks/core/constants.h"
#include "checks/spoiled_stores.h"

namespace ascendc_sim {

class DefinednessCheck final : public Listener, public Unwritten {
 public:
  explicit DefinednessCheck(SpoiledStores& stores) : stores_(stores) {}

  // Vector functions keep the bits themselves.
  static bool hears(const Instruction& instruction) { return instruction.kind < Instruction::Kind::Register; }

  // Empty until the memory has a buffer.
  const ByteBits& undefined_in(Hardware memory) const { return undefined_[static_cast<int>(memory)]; }

  void core_began(const Core&) override;
  void buffer_made(const Core& core, const Buffer& buffer) override;

  // What a fresh tensor holds is arbitrary, even if it is last tile's data here.
  void buffer_allocated(const Core& core, const Buffer& buffer) override {
    ByteBits& bits = undefined_[static_cast<int>(buffer.memory)];
    const size_t id = &buffer - core.buffers.data();
    if (core.queues[buffer.queue].copies == 1) keep_written(bits, buffer, ever_written_[id]);
    bits.assign(buffer.extent, true);
    sources_[id] = {};
    latest_writes_[id] = {};
  }

  void instruction(const Core& core, const Instruction& instruction) override {
    const Access* tainted = nullptr;
    for (const Access& access : instruction) {
      if (access.use == Use::Write || !is_tracked(core, access)) continue;
      if (has_undefined(access, access.hull) && has_undefined(access)) tainted = &access;
    }
    if (stores_.any()) replace_spoiled(instruction);
    if (tainted != nullptr) follow(instruction, *tainted);
    if (!instruction.is_on_chip) return;
    for (const Access& access : instruction) {
      if (!access.writes() || access.buffer == nullptr) continue;
      overwrite(core, access);
      if (access.content != Access::Content::Arbitrary && instruction.pipe != PIPE_S)
        latest_writes_[access.buffer - core.buffers.data()] = {access.hull, instruction.origin};
    }
    if (tainted == nullptr) return;
    for (const Range& range : spread_) undefined_[static_cast<int>(instruction.begin()->memory)].assign(range, true);
  }

  // For bytes that another core has written into this one's memory.
  void define(Hardware memory, Range range) { undefined_[static_cast<int>(memory)].assign(range, false); }
  void take_over(const Access& written, const DefinednessCheck& writer) {
    ByteBits& bits = undefined_[static_cast<int>(written.memory)];
    if (bits.empty()) bits.set_all(spec_of(written.memory).bytes, true);
    written.for_each_range([&](Range range) {
      bits.assign(range, false);
      writer.undefined_[static_cast<int>(written.memory)].for_each_set(range,
                                                                       [&](Range bad) { bits.assign(bad, true); });
    });
  }

 private:
  using Source = Provenance;

  void* bits_of_ub() override;
  Provenance provenance_of(uint32_t buffer, Range bad) const override;
  void inherit(uint32_t buffer, const Provenance& provenance) override { sources_[buffer] = provenance; }
  void note_write(uint32_t buffer, Range hull, uint32_t origin) override { latest_writes_[buffer] = {hull, origin}; }

  struct LatestWrite {
    Range hull;
    uint32_t origin;
  };

  static bool is_tracked(const Core& core, const Access& access) {
    return access.contained && (access.is_global() || access.hull.end <= core.chip.spec_of(access.memory).bytes);
  }

  void overwrite(const Core& core, const Access& access) {
    const Range memory{0, core.chip.spec_of(access.memory).bytes};
    ByteBits& bits = undefined_[static_cast<int>(access.memory)];
    access.for_each_range(
        [&](Range range) { bits.assign(range.clipped_to(memory), access.content == Access::Content::Arbitrary); });
  }

  [[gnu::always_inline]] bool has_undefined(const Access& access, Range range) const {
    if (!access.is_global()) return undefined_[static_cast<int>(access.memory)].any(range);
    return (stores_.any() && is_spoiled(access, range)) ||
           !access.allocation->written.covers(range.clipped_to({0, access.allocation->bytes}));
  }

  template <typename Visit>
  void for_each_undefined(const Access& access, Range range, Visit visit) const;
  bool has_undefined(const Access& access) const;
  bool is_spoiled(const Access& access, Range range) const;
  bool is_blank(const Access& access) const;
  static void keep_written(const ByteBits& undefined, const Buffer& buffer, RangeSet& written);
  void replace_spoiled(const Instruction& instruction);
  Source source_of(const Core& core, const Access& access, Range bad) const;
  bool pads_a_reduction(const Core& core, const Source& source, const Access& dst, const Access& stored) const;
  static Blame blame_for(const Core& core, const Source& source);
  void follow(const Instruction& instruction, const Access& tainted);

  SpoiledStores& stores_;
  ConstantResults constants_;
  std::array<ByteBits, kMemories> undefined_;
  std::vector<LatestWrite> latest_writes_;  // by buffer id
  std::vector<RangeSet> ever_written_;      // likewise, before its latest AllocTensor
  std::vector<Source> sources_;             // by buffer id
  std::vector<Range> spread_;               // the destination's bytes that become undefined
};

}  // namespace ascendc_sim
