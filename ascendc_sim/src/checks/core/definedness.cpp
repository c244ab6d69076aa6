// Follows never-written data through copies and computation. Computing on it is normal: it is a fault only when
// it reaches global memory or the scalar unit.
#include "checks/core/byte_bits.h"
#include "checks/core/checks.h"
#include "machine/finding.h"
#include "machine/instruction.h"

namespace ascendc_sim {
namespace {

// Where a buffer's never-written data came from. Neither set: from the buffer itself.
struct Source {
  uint32_t buffer = 0;
  const Allocation* allocation = nullptr;
};

bool is_tracked(const Access& access) {
  return access.is_global() ? access.contained : access.contained && access.hull.end <= spec_of(access.memory).bytes;
}

// Pairs the k-th element written with the k-th element of each source.
void pair_elements(const Instruction& instruction, const Instruction::Dependency& depends) {
  const Access& dst = *instruction.begin();
  std::vector<Range> written;
  dst.for_each_range([&](Range range) { written.push_back(range); });
  for (const Access& source : instruction) {
    if (source.writes()) continue;
    auto next = written.begin();
    int64_t at = next->begin;
    source.for_each_range([&](Range read) {
      while (read.size() >= source.element && next != written.end()) {
        const int64_t elements = std::min(read.size() / source.element, (next->end - at) / dst.element);
        depends({at, at + elements * dst.element}, source, {read.begin, read.begin + elements * source.element});
        read.begin += elements * source.element;
        at += elements * dst.element;
        if (next->end - at < dst.element && ++next != written.end()) at = next->begin;
      }
    });
  }
}

class DefinednessCheck : public Listener {
  void core_began(const Core&) override {
    for (ByteBits& bits : undefined_) bits.clear();
    sources_.clear();
  }

  void buffer_made(const Core& core, const Buffer& buffer) override {
    sources_.resize(core.buffers.size());
    ByteBits& bits = undefined_[static_cast<int>(buffer.memory)];
    if (bits.empty()) bits.set_all(spec_of(buffer.memory).bytes);
  }

  // What a fresh tensor holds is arbitrary, even if it is last tile's data here.
  void buffer_allocated(const Core& core, const Buffer& buffer) override {
    undefined_[static_cast<int>(buffer.memory)].assign(buffer.extent, true);
    sources_[&buffer - core.buffers.data()] = {};
  }

  void instruction(const Core&, const Instruction& instruction) override {
    if (instruction.kind == Instruction::Kind::Print) return;
    const Access* tainted = nullptr;
    for (const Access& access : instruction) {
      if (access.use == Use::Write || !is_tracked(access)) continue;
      if (has_undefined(access, access.hull) && has_undefined(access)) tainted = &access;
    }
    spread_.clear();
    if (tainted != nullptr) follow(instruction, *tainted);
    for (const Access& access : instruction) {
      if (access.writes() && !access.is_global() && access.buffer != nullptr) overwrite(access);
    }
    for (const Range& range : spread_) undefined_[static_cast<int>(instruction.begin()->memory)].assign(range, true);
  }

  void overwrite(const Access& access) {
    const Range memory{0, spec_of(access.memory).bytes};
    ByteBits& bits = undefined_[static_cast<int>(access.memory)];
    access.for_each_range(
        [&](Range range) { bits.assign(range.clipped_to(memory), access.content == Access::Content::Arbitrary); });
  }

  template <typename Visit>
  void for_each_undefined(const Access& access, Range range, Visit visit) const {
    if (access.is_global()) {
      access.allocation->written.for_each_gap(range.clipped_to({0, access.allocation->bytes}), visit);
    } else {
      undefined_[static_cast<int>(access.memory)].for_each_set(range, visit);
    }
  }

  [[gnu::always_inline]] bool has_undefined(const Access& access, Range range) const {
    return access.is_global() ? !access.allocation->written.covers(range.clipped_to({0, access.allocation->bytes}))
                              : undefined_[static_cast<int>(access.memory)].any(range);
  }

  __attribute__((noinline)) bool has_undefined(const Access& access) const {
    bool found = false;
    access.for_each_range([&](Range range) { found = found || has_undefined(access, range); });
    return found;
  }

  // Nothing at all has been put in this buffer, which is no output queue's: the copy was probably meant to fill it.
  bool is_blank(const Access& access) const {
    if (access.is_global() || access.buffer->position == TPosition::VECOUT) return false;
    int64_t undefined = 0;
    for_each_undefined(access, access.buffer->extent, [&](Range range) { undefined += range.size(); });
    return undefined == access.buffer->extent.size() &&
           (access.buffer->position == TPosition::VECIN || access.buffer->writers == 0);
  }

  Source source_of(const Core& core, const Access& access) const {
    if (access.is_global()) return {0, access.allocation};
    const auto id = static_cast<uint32_t>(access.buffer - core.buffers.data());
    const Source& inherited = sources_[id];
    return inherited.buffer != 0 || inherited.allocation != nullptr ? inherited : Source{id};
  }

  static Finding& with_source(Finding&& finding, const Core& core, Source source) {
    return source.allocation != nullptr ? finding.with("source", *source.allocation)
                                        : finding.with("source", core.buffers[source.buffer]);
  }

  __attribute__((noinline)) void follow(const Instruction& instruction, const Access& tainted) {
    const Core& core = instruction.core;
    const Access& dst = *instruction.begin();
    if (instruction.pipe == PIPE_S) {
      const int64_t start = tainted.is_global() ? 0 : tainted.buffer->extent.begin;
      with_source(Finding("uninitialized.scalar", instruction), core, source_of(core, tainted))
          .with("element", (tainted.start - start) / tainted.element);
      return;
    }
    if (!is_tracked(dst)) return;
    if (dst.use == Use::Atomic && has_undefined(dst))
      Finding("uninitialized.atomic", instruction).with("tensor", *dst.allocation);

    Source source;
    const Instruction::Dependency depends = [&](Range written, const Access& from, Range read) {
      if (!is_tracked(from)) return;
      // Equal numbers of elements go one to one. Otherwise every written element depends on all that is read.
      const bool one_to_one = written.size() / dst.element == read.size() / from.element;
      for_each_undefined(from, read, [&](Range bad) {
        const int64_t first = (bad.begin - read.begin) / from.element;
        const int64_t end = (bad.end - read.begin + from.element - 1) / from.element;
        Range spoiled =
            one_to_one ? Range{written.begin + first * dst.element, written.begin + end * dst.element} : written;
        if (dst.is_global()) spoiled = spoiled.clipped_to({0, dst.allocation->bytes});
        if (spoiled.size() <= 0) return;
        if (spread_.empty()) source = source_of(core, from);
        spread_.push_back(spoiled);
      });
    };
    if (instruction.dependencies != nullptr) {
      (*instruction.dependencies)(depends);
    } else {
      pair_elements(instruction, depends);
    }
    if (spread_.empty()) return;
    if (!dst.is_global()) {
      for (const Access& output : instruction) {
        if (output.writes() && output.buffer != nullptr && output.content == Access::Content::Derived)
          sources_[output.buffer - core.buffers.data()] = source;
      }
      return;
    }
    with_source(Finding(is_blank(tainted) ? "uninitialized.swapped-copy" : "uninitialized.stored", instruction), core,
                source)
        .with("tensor", *dst.allocation)
        .with("first", spread_[0].begin / dst.element)
        .with("last", (spread_[0].end - 1) / dst.element);
    spread_.clear();
  }

  std::array<ByteBits, kMemories> undefined_;
  std::vector<Source> sources_;  // by buffer id
  std::vector<Range> spread_;    // the destination's bytes that become undefined
};

}  // namespace

std::unique_ptr<Listener> make_definedness_check() { return std::make_unique<DefinednessCheck>(); }

}  // namespace ascendc_sim
