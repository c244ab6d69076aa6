#include "checks/core/definedness.h"

namespace ascendc_sim {
namespace {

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

}  // namespace

void DefinednessCheck::core_began(const Core&) {
  for (ByteBits& bits : undefined_) bits.clear();
  sources_.clear();
  latest_writes_.clear();
  ever_written_.clear();
  constants_ = {};
}

void DefinednessCheck::buffer_made(const Core& core, const Buffer& buffer) {
  sources_.resize(core.buffers.size());
  latest_writes_.resize(core.buffers.size());
  ever_written_.resize(core.buffers.size());
  ByteBits& bits = undefined_[static_cast<int>(buffer.memory)];
  if (bits.empty()) bits.set_all(spec_of(buffer.memory).bytes, true);
}

// Shipped kernels count on the only buffer of a queue to keep its data from FreeTensor to AllocTensor.
void DefinednessCheck::keep_written(const ByteBits& undefined, const Buffer& buffer, RangeSet& written) {
  if (written.covers(buffer.extent)) return;
  int64_t next = buffer.extent.begin;
  undefined.for_each_set(buffer.extent, [&](Range gap) {
    if (next < gap.begin) written.add({next, gap.begin});
    next = gap.end;
  });
  if (next < buffer.extent.end) written.add({next, buffer.extent.end});
}

void DefinednessCheck::replace_spoiled(const Instruction& instruction) {
  for (const Access& access : instruction) {
    if (access.use == Use::Write && access.is_global() && access.contained)
      access.for_each_range([&](Range range) { stores_.replace(*access.allocation, range); });
  }
}

template <typename Visit>
void DefinednessCheck::for_each_undefined(const Access& access, Range range, Visit visit) const {
  if (access.is_global()) {
    access.allocation->written.for_each_gap(range.clipped_to({0, access.allocation->bytes}), visit);
    if (stores_.any()) stores_.for_each_in(*access.allocation, range, visit);
  } else {
    undefined_[static_cast<int>(access.memory)].for_each_set(range, visit);
  }
}

bool DefinednessCheck::is_spoiled(const Access& access, Range range) const {
  bool found = false;
  if (!access.writes()) stores_.for_each_in(*access.allocation, range, [&](Range) { found = true; });
  return found;
}

bool DefinednessCheck::has_undefined(const Access& access) const {
  bool found = false;
  access.for_each_range([&](Range range) { found = found || has_undefined(access, range); });
  return found;
}

// Nothing at all has been put in this buffer, which is no output queue's: the copy was probably meant to fill it.
bool DefinednessCheck::is_blank(const Access& access) const {
  if (access.is_global() || access.buffer->position == TPosition::VECOUT) return false;
  int64_t undefined = 0;
  for_each_undefined(access, access.buffer->extent, [&](Range range) { undefined += range.size(); });
  return undefined == access.buffer->extent.size() &&
         (access.buffer->position == TPosition::VECIN || access.buffer->writers == 0);
}

DefinednessCheck::Source DefinednessCheck::source_of(const Core& core, const Access& access, Range bad) const {
  if (access.is_global()) return {0, access.allocation};
  return provenance_of(access.buffer - core.buffers.data(), bad);
}

void* DefinednessCheck::bits_of_ub() {
  ByteBits& bits = undefined_[static_cast<int>(Hardware::UB)];
  if (bits.empty()) bits.set_all(ub_bytes(), true);
  return bits.words();
}

Provenance DefinednessCheck::provenance_of(uint32_t id, Range bad) const {
  const Source& inherited = sources_[id];
  if (inherited.buffer != 0 || inherited.allocation != nullptr || inherited.culprit != nullptr) return inherited;
  const LatestWrite& latest = latest_writes_[id];
  const bool stops_short = latest.hull.begin < bad.begin && bad.begin <= latest.hull.end;
  return {id, nullptr, ever_written_[id].covers(bad), stops_short ? std::optional(latest.origin) : std::nullopt};
}

// The vendor's samples store the one result of a reduction with the rest of its blocks.
bool DefinednessCheck::pads_a_reduction(const Core& core, const Source& source, const Access& dst,
                                        const Access& stored) const {
  if (!source.short_write || dst.use != Use::Write || stored.buffer != &core.buffers[source.buffer]) return false;
  const Range result = latest_writes_[source.buffer].hull;
  return result.begin == stored.hull.begin && result.size() <= 2 * stored.element &&
         std::string_view(core.launch->origins[*source.short_write].call).find("Reduce") != std::string_view::npos;
}

Blame DefinednessCheck::blame_for(const Core& core, const Source& source) {
  return {source.allocation != nullptr ? std::nullopt : std::optional(core.buffers[source.buffer]), source.allocation,
          source.short_write ? std::optional(core.launch->origins[*source.short_write]) : std::nullopt,
          source.culprit != nullptr ? std::optional(*source.culprit) : std::nullopt};
}

void DefinednessCheck::follow(const Instruction& instruction, const Access& tainted) {
  const Core& core = instruction.core;
  spread_.clear();
  if (instruction.is_of_threads()) return;  // they have been judged one by one
  const Access& dst = *instruction.begin();
  if (instruction.pipe == PIPE_S) {
    const int64_t start = tainted.is_global() ? 0 : tainted.buffer->extent.begin;
    const Source source = source_of(core, tainted, tainted.hull);
    if (source.culprit != nullptr) return source.culprit->report(term("reaches-scalar").with("at", instruction.site));
    blame_for(core, source)
        .describe(Finding(source.is_stale ? "uninitialized.stale" : "uninitialized.scalar", instruction))
        .with("element", (tainted.start - start) / tainted.element);
    return;
  }
  if (!is_tracked(core, dst)) return;
  if (dst.use == Use::Atomic && has_undefined(dst))
    Finding("uninitialized.atomic", instruction).with("tensor", *dst.allocation);

  Source source;
  const Instruction::Dependency depends = [&](Range written, const Access& from, Range read) {
    if (!is_tracked(core, from)) return false;
    bool matters = false;
    // Equal numbers of elements go one to one. Otherwise every written element depends on all that is read.
    const bool one_to_one = written.size() / dst.element == read.size() / from.element;
    for_each_undefined(from, read, [&](Range bad) {
      matters = true;
      const int64_t first = (bad.begin - read.begin) / from.element;
      const int64_t end = (bad.end - read.begin + from.element - 1) / from.element;
      Range spoiled =
          one_to_one ? Range{written.begin + first * dst.element, written.begin + end * dst.element} : written;
      if (dst.is_global()) spoiled = spoiled.clipped_to({0, dst.allocation->bytes});
      if (spoiled.size() <= 0) return;
      if (spread_.empty() || source.is_stale) source = source_of(core, from, bad);
      spread_.push_back(spoiled);
    });
    return matters;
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

}  // namespace ascendc_sim
