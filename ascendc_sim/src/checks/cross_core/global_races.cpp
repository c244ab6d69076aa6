#include "checks/cross_core/global_races.h"

#include "machine/probes.h"

namespace ascendc_sim {
namespace {

using Record = History::Record;
constexpr int64_t kPageBytes = History::kPageBytes;
// Writes first: of two conflicts, that with a write is the one to tell.
constexpr Use kUses[] = {Use::Write, Use::Atomic, Use::Read};

}  // namespace

// What a waiting loop reads is shared on purpose, and any small store may be what it waits for.
void GlobalRaceCheck::note_signal(const Instruction& instruction, const Access& access) {
  if (access.writes() && access.hull.size() <= kMostPolledBytes) order_.note_store(instruction);
  if (!is_poll(instruction.core, access)) return;
  const auto base = reinterpret_cast<int64_t>(access.allocation->base);
  access.for_each_range(
      [&](Range range) { instruction.core.launch->sync_areas.add({base + range.begin, base + range.end}); });
}

[[gnu::flatten]] void GlobalRaceCheck::check(History& history, const Instruction& instruction, const Access& access) {
  if (!history.is_filed()) history.file_reads();
  const auto check_page = [&](int64_t page, Span span) {
#pragma GCC unroll 3
    for (const Use use : kUses) {
      History::List* list = history.list(use, page);
      if (list == nullptr || (use == access.use && use != Use::Write)) continue;
      if (instruction.pipe == PIPE_S && history.has_only_scalars_of(*list, instruction.core.id)) continue;
      // The scalar cache writes whole lines back, so a scalar store collides with any store to its line.
      const bool by_line = use != Use::Read && access.writes() && (list->has_scalar || instruction.pipe == PIPE_S);
      if (list->hull.overlaps(by_line ? span.whole_lines() : span))
        compare(history, *list, use, instruction, page, span);
    }
    history.remember(access.use, page, span, stamp_of(instruction), order_.last_published(instruction.core));
  };
  access.for_each_range([&](Range range) { History::for_each_page(range, check_page); });
}

[[gnu::noinline]] void GlobalRaceCheck::compare(History& history, History::List& list, Use use,
                                                const Instruction& instruction, int64_t page, Span span) {
  const Access& access = *instruction.global;
  const Core& core = instruction.core;
  const bool both_write = use != Use::Read && access.writes(), polls = is_poll(core, access);
  std::optional<Record> in_bytes, in_line;
  Span shared;
  bool reads_its_own = false;  // if another core's store races with that one, it has been reported
  history.sweep(list, [&](const Record& record) {
    const bool shares_bytes = record.span.overlaps(span);
    const bool shares_line = both_write && (record.stamp.pipe == PIPE_S || instruction.pipe == PIPE_S) &&
                             record.span.overlaps(span.whole_lines());
    const bool same_instruction = record.stamp.core == core.id && record.stamp.time == instruction.time;
    const bool covers = record.span.begin <= span.begin && span.end <= record.span.end;
    // Only threads reach global memory on the vector pipe, and they have a check of their own.
    const bool is_between_threads = record.stamp.pipe == PIPE_V && instruction.pipe == PIPE_V;
    const bool is_excused = same_instruction || is_between_threads || (reads_its_own && record.stamp.core != core.id);
    reads_its_own |= use == Use::Write && !access.writes() && !polls && covers && record.stamp.core == core.id;
    if ((shares_bytes || shares_line) && !is_excused && !order_.finished(record.stamp, core, instruction.pipe)) {
      if (polls) order_.learn_from_store(core, record.stamp);
      if (shares_bytes) shared.include({std::max(span.begin, record.span.begin), std::min(span.end, record.span.end)});
      std::optional<Record>& newest = shares_bytes ? in_bytes : in_line;
      if (!newest) newest = record;
      // It may have stored the same value, and this core's next store may not.
      if (record.stamp.core != core.id && use == Use::Write) return false;
    }
    return access.use == Use::Write && span.begin <= record.span.begin && record.span.end <= span.end;
  });
  if (!in_bytes && !in_line) return;
  if (!in_bytes) shared = span;
  report(instruction, access, (in_bytes ? in_bytes : in_line)->stamp, use, in_bytes.has_value(),
         {page * kPageBytes + shared.begin, page * kPageBytes + shared.end});
}

bool GlobalRaceCheck::is_apart_from(LaunchListener& in_another_part) {
  auto& other = static_cast<GlobalRaceCheck&>(in_another_part);
  std::map<uint64_t, History*> theirs;  // by the allocation's id. The simulator's own memory has none, and is private.
  for (size_t i = 0; i < other.is_begun_.size(); ++i) {
    if (other.is_begun_[i]) theirs[other.histories_[i].allocation()->id] = &other.histories_[i];
  }
  theirs.erase(0);
  for (size_t i = 0; i < is_begun_.size(); ++i) {
    const auto twin = is_begun_[i] ? theirs.find(histories_[i].allocation()->id) : theirs.end();
    if (twin != theirs.end() && !histories_[i].is_apart_from(*twin->second)) return false;
  }
  return true;
}

void GlobalRaceCheck::report(const Instruction& instruction, const Access& access, const Stamp& earlier, Use use,
                             bool shares_bytes, Range where) {
  const Launch& launch = *instruction.core.launch;
  const Allocation& allocation = *access.allocation;
  const auto base = reinterpret_cast<int64_t>(allocation.base);
  if (launch.sync_areas.covers({base + where.begin, base + where.end})) return;
  const Conflict conflict(instruction, access, earlier, use != Use::Read);
  const bool is_own = earlier.core == instruction.core.id;
  const MeetingOrder::Flag* on_other_pipe = is_own ? nullptr : order_.flag_after(earlier, instruction.core);
  const char* code = !shares_bytes              ? "core-race.cache-line"
                     : is_own                   ? (earlier.pipe == instruction.pipe ? "missing-sync.same-pipe"
                                                   : access.writes()                ? "missing-sync.overwrite"
                                                                                    : "missing-sync.early-read")
                     : on_other_pipe != nullptr ? "core-race.flag-pipe"
                     : launch.kind_of_core(earlier.core) != instruction.core.kind ? "core-race.cube-and-vector"
                     : conflict.wrote && conflict.writes                          ? "core-race.write-write"
                                                                                  : "core-race.read-write";
  const auto tell = [=, &allocation, flag = on_other_pipe != nullptr ? std::optional(*on_other_pipe) : std::nullopt,
                     element = where.begin / access.element](bool is_same) {
    Finding finding = conflict.report(!is_same ? code : is_own ? "missing-sync.same-value" : "core-race.same-value");
    finding.with("what", allocation).with("element", element);
    if (flag && !is_same) finding.with("id", flag->id).with("flag", flag->site).with("flag_pipe", name_of(flag->pipe));
  };
  // Cores that do the same work also read back what they have stored. A value left by an earlier launch is luck.
  const bool is_read_back = use == Use::Read && !is_own && history_of(allocation).has_stored(earlier.core, where.begin);
  const bool may_be_harmless = access.use == Use::Write && (use == Use::Write || is_read_back);
  if (!shares_bytes || !may_be_harmless) return tell(false);
  rewrites_.add(allocation.base + where.begin, where.size(), tell);
}

}  // namespace ascendc_sim
