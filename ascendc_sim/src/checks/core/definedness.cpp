// Follows never-written data through copies and computation. Computing on it is normal: it is a fault only when
// it reaches the scalar unit, or stays in global memory.
#include "checks/core/byte_bits.h"
#include "checks/core/checks.h"
#include "checks/core/constants.h"
#include "checks/spoiled_stores.h"
#include "machine/finding.h"
#include "machine/instruction.h"

namespace ascendc_sim {
namespace {

// Where a buffer's never-written data came from. Neither set: from the buffer itself.
struct Source {
  uint32_t buffer = 0;
  const Allocation* allocation = nullptr;
  bool is_stale = false;  // it was written in an earlier turn of a queue's only buffer
  std::optional<uint32_t> short_write = {};
};

struct LatestWrite {
  Range hull;
  uint32_t origin;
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
 public:
  explicit DefinednessCheck(SpoiledStores& stores) : stores_(stores) {}

 private:
  void core_began(const Core&) override {
    for (ByteBits& bits : undefined_) bits.clear();
    sources_.clear();
    latest_writes_.clear();
    ever_written_.clear();
    constants_ = {};
  }

  void buffer_made(const Core& core, const Buffer& buffer) override {
    sources_.resize(core.buffers.size());
    latest_writes_.resize(core.buffers.size());
    ever_written_.resize(core.buffers.size());
    ByteBits& bits = undefined_[static_cast<int>(buffer.memory)];
    if (bits.empty()) bits.set_all(spec_of(buffer.memory).bytes);
  }

  // What a fresh tensor holds is arbitrary, even if it is last tile's data here.
  void buffer_allocated(const Core& core, const Buffer& buffer) override {
    ByteBits& bits = undefined_[static_cast<int>(buffer.memory)];
    if (core.queues[buffer.queue].copies == 1) keep_written(bits, buffer, ever_written_[&buffer - core.buffers.data()]);
    bits.assign(buffer.extent, true);
    const size_t id = &buffer - core.buffers.data();
    sources_[id] = {};
    latest_writes_[id] = {};
  }

  // Shipped kernels count on the only buffer of a queue to keep its data from FreeTensor to AllocTensor.
  static void keep_written(const ByteBits& undefined, const Buffer& buffer, RangeSet& written) {
    if (written.covers(buffer.extent)) return;
    int64_t next = buffer.extent.begin;
    undefined.for_each_set(buffer.extent, [&](Range gap) {
      if (next < gap.begin) written.add({next, gap.begin});
      next = gap.end;
    });
    if (next < buffer.extent.end) written.add({next, buffer.extent.end});
  }

  void instruction(const Core& core, const Instruction& instruction) override {
    if (instruction.kind == Instruction::Kind::Print) return;
    const Access* tainted = nullptr;
    for (const Access& access : instruction) {
      if (access.use == Use::Write || !is_tracked(access)) continue;
      if (has_undefined(access, access.hull) && has_undefined(access)) tainted = &access;
    }
    spread_.clear();
    if (stores_.any()) replace_spoiled(instruction);
    if (tainted != nullptr) follow(instruction, *tainted);
    for (const Access& access : instruction) {
      if (!access.writes() || access.is_global() || access.buffer == nullptr) continue;
      overwrite(access);
      if (access.content != Access::Content::Arbitrary && instruction.pipe != PIPE_S)
        latest_writes_[access.buffer - core.buffers.data()] = {access.hull, instruction.origin};
    }
    for (const Range& range : spread_) undefined_[static_cast<int>(instruction.begin()->memory)].assign(range, true);
  }

  [[gnu::noinline]] void replace_spoiled(const Instruction& instruction) {
    for (const Access& access : instruction) {
      if (access.use == Use::Write && access.is_global() && access.contained)
        access.for_each_range([&](Range range) { stores_.replace(*access.allocation, range); });
    }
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
      if (stores_.any()) stores_.for_each_in(*access.allocation, range, visit);
    } else {
      undefined_[static_cast<int>(access.memory)].for_each_set(range, visit);
    }
  }

  [[gnu::always_inline]] bool has_undefined(const Access& access, Range range) const {
    if (!access.is_global()) return undefined_[static_cast<int>(access.memory)].any(range);
    bool is_spoiled = false;
    if (stores_.any() && !access.writes())
      stores_.for_each_in(*access.allocation, range, [&](Range) { is_spoiled = true; });
    return is_spoiled || !access.allocation->written.covers(range.clipped_to({0, access.allocation->bytes}));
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

  Source source_of(const Core& core, const Access& access, Range bad) const {
    if (access.is_global()) return {0, access.allocation};
    const auto id = static_cast<uint32_t>(access.buffer - core.buffers.data());
    const Source& inherited = sources_[id];
    if (inherited.buffer != 0 || inherited.allocation != nullptr) return inherited;
    const LatestWrite& latest = latest_writes_[id];
    const bool stops_short = latest.hull.begin < bad.begin && bad.begin <= latest.hull.end;
    return {id, nullptr, ever_written_[id].covers(bad), stops_short ? std::optional(latest.origin) : std::nullopt};
  }

  // The vendor's samples store the one result of a reduction with the rest of its blocks.
  bool pads_a_reduction(const Core& core, const Source& source, const Access& dst, const Access& stored) const {
    if (!source.short_write || dst.use != Use::Write || stored.buffer != &core.buffers[source.buffer]) return false;
    const Range result = latest_writes_[source.buffer].hull;
    return result.begin == stored.hull.begin && result.size() <= 2 * stored.element &&
           std::string_view(core.launch->origins[*source.short_write].call).find("Reduce") != std::string_view::npos;
  }

  static Blame blame_for(const Core& core, const Source& source) {
    return {source.allocation != nullptr ? std::nullopt : std::optional(core.buffers[source.buffer]), source.allocation,
            source.short_write ? std::optional(core.launch->origins[*source.short_write]) : std::nullopt};
  }

  __attribute__((noinline)) void follow(const Instruction& instruction, const Access& tainted) {
    const Core& core = instruction.core;
    const Access& dst = *instruction.begin();
    if (instruction.pipe == PIPE_S) {
      const int64_t start = tainted.is_global() ? 0 : tainted.buffer->extent.begin;
      const Source source = source_of(core, tainted, tainted.hull);
      blame_for(core, source)
          .describe(Finding(source.is_stale ? "uninitialized.stale" : "uninitialized.scalar", instruction))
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
        if (spread_.empty() || source.is_stale) source = source_of(core, from, bad);
        spread_.push_back(spoiled);
      });
    };
    if (!constants_.list_dependencies(instruction, depends))
      instruction.dependencies != nullptr ? (*instruction.dependencies)(depends) : pair_elements(instruction, depends);
    if (spread_.empty()) return;
    if (!dst.is_global()) {
      for (const Access& output : instruction) {
        if (output.writes() && output.buffer != nullptr && output.content == Access::Content::Derived)
          sources_[output.buffer - core.buffers.data()] = source;
      }
      return;
    }
    const char* code = source.is_stale                                ? "uninitialized.stale"
                       : pads_a_reduction(core, source, dst, tainted) ? "uninitialized.padding"
                       : is_blank(tainted)                            ? "uninitialized.swapped-copy"
                                                                      : "uninitialized.stored";
    stores_.add(instruction, code, blame_for(core, source), spread_);
    spread_.clear();
  }

  SpoiledStores& stores_;
  ConstantResults constants_;
  std::array<ByteBits, kMemories> undefined_;
  std::vector<LatestWrite> latest_writes_;  // by buffer id
  std::vector<RangeSet> ever_written_;      // likewise, before its latest AllocTensor
  std::vector<Source> sources_;             // by buffer id
  std::vector<Range> spread_;               // the destination's bytes that become undefined
};

}  // namespace

std::unique_ptr<Listener> make_definedness_check(SpoiledStores& stores) {
  return std::make_unique<DefinednessCheck>(stores);
}

}  // namespace ascendc_sim
