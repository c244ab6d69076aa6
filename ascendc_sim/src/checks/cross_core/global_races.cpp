// Conflicting accesses to global memory that nothing orders: between cores, or between one core's pipes.
#include <set>

#include "checks/cross_core/checks.h"
#include "checks/races.h"
#include "machine/probes.h"

namespace ascendc_sim {
namespace {

// The history is kept by page, with the hull of each list, so that a kernel that streams scans nothing.
constexpr int64_t kPageBytes = 4096;
constexpr uint32_t kFirstCompaction = 64;
// Writes first: of two conflicts, that with a write is the one to tell.
constexpr Use kUses[] = {Use::Write, Use::Atomic, Use::Read};

struct Span {
  uint16_t begin = UINT16_MAX;
  uint16_t end = 0;

  bool overlaps(Span other) const { return begin < other.end && other.begin < end; }
  void include(Span other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
  Span whole_lines() const {
    return {static_cast<uint16_t>(begin / kCacheLineBytes * kCacheLineBytes),
            static_cast<uint16_t>(round_up(end, kCacheLineBytes))};
  }
};

struct Record {
  Stamp stamp;
  Span span;
  uint32_t next;
};

struct List {
  uint32_t head = 0;
  Span hull;
  uint32_t length = 0;
  uint8_t compactions = 0;
  bool has_scalar = false;
};

using History = std::array<std::vector<List>, std::size(kUses)>;

class GlobalRaceCheck : public LaunchListener {
 public:
  explicit GlobalRaceCheck(MeetingOrder& order) : order_(order) {}

 private:
  void launch_began(const Launch&) override {
    histories_.clear();
    records_.resize(1);
    spare_ = 0;
  }

  void launch_ended(const Launch&) override { rewrites_.settle(); }

  void instruction(const Core& core, const Instruction& instruction) override {
    if (instruction.kind == Instruction::Kind::Print) return;
    for (const Access& access : instruction) {
      if (!access.is_global() || !access.contained) continue;
      if (access.writes()) rewrites_.settle();
      if (core.launch->kernel.has_waiting_loops) note_signal(instruction, access);
      History& history = state_of(histories_, *access.allocation);
      std::vector<List>& own = history[static_cast<int>(access.use)];
      if (own.empty()) own.resize(access.allocation->bytes / kPageBytes + 2);
      access.for_each_range([&](Range range) {
        while (range.size() > 0) {
          const uint64_t page = uint64_t(range.begin) / kPageBytes, base = page * kPageBytes;
          const auto end = static_cast<uint16_t>(std::min<int64_t>(range.end - base, kPageBytes));
          check_page(history, instruction, access, page, {static_cast<uint16_t>(range.begin - base), end});
          range.begin = base + end;
        }
      });
    }
  }

  // What a waiting loop reads is shared on purpose, and any small store may be what it waits for.
  void note_signal(const Instruction& instruction, const Access& access) {
    if (access.writes() && access.hull.size() <= kMostPolledBytes) order_.note_store(instruction);
    if (!is_poll(instruction.core, access)) return;
    const auto base = reinterpret_cast<int64_t>(access.allocation->base);
    access.for_each_range(
        [&](Range range) { instruction.core.launch->sync_areas.add({base + range.begin, base + range.end}); });
  }

  __attribute__((noinline)) void check_page(History& history, const Instruction& instruction, const Access& access,
                                            int64_t page, Span span) {
#pragma GCC unroll 3
    for (const Use use : kUses) {
      std::vector<List>& lists = history[static_cast<int>(use)];
      if (!lists.empty() && (use != access.use || use == Use::Write))
        compare(lists[page], use, instruction, access, page, span);
    }
    remember(history[static_cast<int>(access.use)][page], instruction, span);
  }

  // Unlinks the records for which `drop` is true.
  template <typename Drop>
  void sweep(List& list, Drop drop) {
    list.hull = {};
    for (uint32_t* link = &list.head; *link != 0;) {
      Record& record = records_[*link];
      if (drop(record)) {
        const uint32_t next = std::exchange(record.next, spare_);
        spare_ = std::exchange(*link, next);
        --list.length;
      } else {
        list.hull.include(record.span);
        link = &record.next;
      }
    }
  }

  void compare(List& list, Use use, const Instruction& instruction, const Access& access, int64_t page, Span span) {
    // The scalar cache writes whole lines back, so a scalar store collides with any store to its line.
    const bool both_write = use != Use::Read && access.writes();
    const bool by_line = both_write && (list.has_scalar || instruction.pipe == PIPE_S);
    if (list.hull.overlaps(by_line ? span.whole_lines() : span))
      compare_records(list, use, instruction, access, page, span);
  }

  __attribute__((noinline)) void compare_records(List& list, Use use, const Instruction& instruction,
                                                 const Access& access, int64_t page, Span span) {
    const Core& core = instruction.core;
    const bool both_write = use != Use::Read && access.writes(), polls = is_poll(core, access);
    std::optional<Record> in_bytes, in_line;
    Span shared;
    bool reads_its_own = false;  // if another core's store races with that one, it has been reported
    sweep(list, [&](const Record& record) {
      const bool shares_bytes = record.span.overlaps(span);
      const bool shares_line = both_write && (record.stamp.pipe == PIPE_S || instruction.pipe == PIPE_S) &&
                               record.span.overlaps(span.whole_lines());
      const bool same_instruction = record.stamp.core == core.id && record.stamp.time == instruction.time;
      const bool covers = record.span.begin <= span.begin && span.end <= record.span.end;
      const bool is_excused = same_instruction || (reads_its_own && record.stamp.core != core.id);
      reads_its_own |= use == Use::Write && !access.writes() && !polls && covers && record.stamp.core == core.id;
      if ((shares_bytes || shares_line) && !is_excused && !order_.finished(record.stamp, core, instruction.pipe)) {
        if (polls) order_.learn_from_store(core, record.stamp);
        if (shares_bytes)
          shared.include({std::max(span.begin, record.span.begin), std::min(span.end, record.span.end)});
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

  void remember(List& list, const Instruction& instruction, Span span) {
    const Stamp now = stamp_of(instruction);
    list.hull.include(span);
    if (now.pipe == PIPE_S) {
      // A scalar loop becomes one record, as long as no other core could tell its steps apart.
      list.has_scalar = true;
      Record& last = records_[list.head];
      if (list.head != 0 && last.stamp.core == now.core && last.stamp.origin == now.origin &&
          span.begin <= last.span.end && last.span.begin <= span.end &&
          last.stamp.time > order_.last_published(instruction.core)) {
        last.span.include(span);
        last.stamp = now;
        return;
      }
    }
    if (spare_ == 0) {
      records_.push_back({now, span, list.head});
      list.head = records_.size() - 1;
    } else {
      const uint32_t index = std::exchange(spare_, records_[spare_].next);
      records_[index] = {now, span, std::exchange(list.head, index)};
    }
    if (++list.length >= kFirstCompaction << list.compactions) compact(list);
  }

  // Of a pipe's accesses to the same bytes only the newest matters, and it comes first.
  __attribute__((noinline)) void compact(List& list) {
    std::set<std::tuple<uint32_t, pipe_t, uint16_t, uint16_t>> seen;
    sweep(list, [&](const Record& record) {
      return !seen.emplace(record.stamp.core, record.stamp.pipe, record.span.begin, record.span.end).second;
    });
    if (2 * list.length >= kFirstCompaction << list.compactions) ++list.compactions;
  }

  bool has_stored(uint32_t core, const Allocation& allocation, Range range) {
    const std::vector<List>& stores = state_of(histories_, allocation)[static_cast<int>(Use::Write)];
    const int64_t page = range.begin / kPageBytes, offset = range.begin % kPageBytes;
    for (uint32_t at = stores.empty() ? 0 : stores[page].head; at != 0; at = records_[at].next) {
      if (records_[at].stamp.core == core && records_[at].span.begin <= offset && offset < records_[at].span.end)
        return true;
    }
    return false;
  }

  void report(const Instruction& instruction, const Access& access, const Stamp& earlier, Use use, bool shares_bytes,
              Range where) {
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
      if (flag && !is_same)
        finding.with("id", flag->id).with("flag", flag->site).with("flag_pipe", name_of(flag->pipe));
    };
    // Cores that do the same work also read back what they have stored. A value left by an earlier launch is luck.
    const bool is_read_back = use == Use::Read && !is_own && has_stored(earlier.core, allocation, where);
    const bool may_be_harmless = access.use == Use::Write && (use == Use::Write || is_read_back);
    if (!shares_bytes || !may_be_harmless) return tell(false);
    rewrites_.add(allocation.base + where.begin, where.size(), tell);
  }

  MeetingOrder& order_;
  Rewrites rewrites_;
  std::vector<History> histories_;
  std::vector<Record> records_;  // 0 ends a list
  uint32_t spare_ = 0;
};

}  // namespace

std::unique_ptr<LaunchListener> make_global_race_check(MeetingOrder& order) {
  return std::make_unique<GlobalRaceCheck>(order);
}

}  // namespace ascendc_sim
