#include "simt/races.h"

#include "checks/cross_core/meeting_order.h"

namespace ascendc_sim::simt {
namespace {

using Store = Mark::Store;
constexpr size_t kMostRewrites = 64;
constexpr char kAnyRace[] = "";

}  // namespace

struct Races::Element {
  const Tally& tally;
  int64_t offset;  // of the access
  Shadow::Page& page;
  size_t index;

  int64_t address() const { return tally.region->base + offset; }
  Mark mark(int plane) const { return page.mark(plane, index); }
  Mark& slot(int plane) const { return tally.region->shadow->plane_of(page, plane)[index]; }
  Conflict with(Mark other, bool wrote) const { return {&tally, offset, other, wrote}; }
};

void Races::begin(Core& core, Grid& grid, BlockOrder& order, dim3 threads) {
  core_ = &core, grid_ = &grid, order_ = &order, threads_ = threads;
  arena_.clear();
  shared_.reset(ub_bytes(), arena_);
  ignores_shared_ = false;
  rewrites_.clear();
  peek_.reset();
  racing_load_.reset();
}

void Races::require_room(Site site, uint32_t origin) {
  if (!grid_->checks_races || (grid_->has_room() && !order_->has_run_out() && origin < Mark::kOrigins)) return;
  grid_->checks_races = false;
  Finding("not-simulated.thread-races", site);
}

void Races::check_fully(const Tally& tally, int64_t offset, bool has_changed) {
  Shadow& shadow = *tally.region->shadow;
  const int64_t address = tally.region->base + offset, end = offset + tally.bytes;
  if (tally.touch >= Touch::Poll) excuse(address);
  // To count and then to read the count is no way to wait.
  if (tally.touch == Touch::Atomic) thread_->only_counts = !thread_->has_polled;
  if (tally.touch == Touch::Poll || tally.touch == Touch::Atomic) order_->acquire(*thread_, address);
  if (!(ignores_shared_ && tally.region->is_shared())) {
    const int shift = __builtin_ctzll(offset | tally.bytes | 32);
    for (int64_t at = offset; at < end;) {
      Shadow::Page& page = shadow.page_of(at);
      const uint8_t planes = page.in_use;
      if (shift < page.shift) shadow.refine(page, shift);
      const Element element{tally, offset, page, size_t(at & (Shadow::kPageBytes - 1)) >> page.shift};
      tally.touch == Touch::Atomic ? check_atomic(element)
      : writes(tally.touch)        ? check_store(element, has_changed)
                                   : check_load(element);
      at += 1 << page.shift;
      if (page.in_use != planes) require_room(tally.at.site, 0);
    }
  }
  if (!writes(tally.touch)) return;
  if (std::exchange(thread_->is_after_fence, false) || tally.touch != Touch::Store)
    order_->release(*thread_, address, tally.touch == Touch::Atomic);
}

void Races::check_load(const Element& element) {
  const Mark stored = element.mark(Shadow::kStore);
  const bool is_plain = element.tally.touch == Touch::Load;
  const bool is_signal = stored && stored.store() != Store::Plain;
  if (!is_signal && is_unordered(stored, element.tally)) {
    if (racing_load_ && racing_load_->address() != element.address()) report_race(*racing_load_);
    racing_load_ = element.with(stored, true);
  }
  if (!is_plain) return remember(element, Shadow::kPoll);
  const bool is_meant = thread_->shared_on_purpose == element.address() && !thread_->only_counts;
  if (is_signal || element.mark(Shadow::kAtomic)) {
    // Atomic operations that pass on a release are ordered by their very results.
    const bool is_passed_on = grid_->releases.at(element.address()) != 0;
    Mark other = is_signal && is_unordered(stored, element.tally) ? stored : Mark();
    if (!other && !is_passed_on) other = unordered_among(element, Shadow::kAtomic);
    if (other && !is_meant) {
      if (peek_) give_verdicts();
      peek_ = element.with(other, true);
    }
    order_->acquire(*thread_, element.address());
  }
  if (!is_meant) remember(element, Shadow::kLoad);
}

void Races::check_store(const Element& element, bool has_changed) {
  const Tally& tally = element.tally;
  const Store kind = thread_->is_after_fence        ? Store::Fenced
                     : tally.touch == Touch::Signal ? Store::Volatile
                                                    : Store::Plain;
  const Mark stored = element.mark(Shadow::kStore);
  const bool both_meant = kind != Store::Plain && stored.store() != Store::Plain;
  // As the holders of a lock give it back in turn.
  const bool is_handed_over =
      both_meant && kind == Store::Fenced && (element.mark(Shadow::kPoll) || element.mark(Shadow::kAtomic));
  if (racing_load_ && racing_load_->address() == element.address()) {
    report("thread-race.lost-update", *racing_load_);
    grid_->reported.insert({kAnyRace, racing_load_->tally->origin, racing_load_->other.origin()});
    racing_load_.reset();
  } else if (!is_handed_over && is_unordered(stored, tally)) {
    const bool is_volatile = both_meant && tally.touch == Touch::Signal;
    const auto* bytes = reinterpret_cast<const uint8_t*>(element.address());
    if (rewrites_.size() >= kMostRewrites && rewrites_.back().conflict.offset != element.offset) give_verdicts();
    rewrites_.push_back({element.with(stored, true), {bytes, bytes + (has_changed ? 0 : tally.bytes)}, is_volatile});
  }
  if (const Mark loaded = unordered_among(element, Shadow::kLoad))
    kind == Store::Plain ? report_race(element.with(loaded, false))
                         : report("thread-race.peek", element.with(loaded, false));
  if (kind == Store::Plain) {
    if (const Mark polled = unordered_among(element, Shadow::kPoll)) report_race(element.with(polled, false));
    if (element.mark(Shadow::kAtomic) && grid_->releases.at(element.address()) == 0) {
      if (const Mark updated = unordered_among(element, Shadow::kAtomic)) report_race(element.with(updated, true));
    }
    for (int plane = Shadow::kLoad; plane < Shadow::kPlanes; ++plane) {
      if (element.page.planes[plane] != nullptr) element.page.planes[plane][element.index] = {};
    }
  }
  element.slot(Shadow::kStore) = mark_.at(tally.origin, kind);
}

void Races::check_atomic(const Element& element) {
  const Mark stored = element.mark(Shadow::kStore);
  if (stored.store() == Store::Plain && is_unordered(stored, element.tally)) report_race(element.with(stored, true));
  if (const Mark own = element.mark(Shadow::kLoad); own && !own.is_of_another_thread_than(mark_))
    element.slot(Shadow::kLoad) = {};
  // A compare-and-swap expects others to have looked.
  if (const Mark loaded = thread_->has_polled ? Mark() : unordered_among(element, Shadow::kLoad))
    report("thread-race.peek", element.with(loaded, false));
  remember(element, Shadow::kAtomic);
}

void Races::remember(const Element& element, int plane) {
  const Mark latest = std::exchange(element.slot(plane), mark_.at(element.tally.origin));
  if (!latest.is_of_another_thread_than(mark_) || order_->has_met(latest, *thread_)) return;
  Mark& far = element.slot(plane + 1);
  if (!far || order_->has_met(far, *thread_) || far.distance_to(mark_) <= latest.distance_to(mark_)) far = latest;
}

Mark Races::unordered_among(const Element& element, int plane) {
  for (const int each : {plane, plane + 1}) {
    if (is_unordered(element.mark(each), element.tally)) return element.mark(each);
  }
  return {};
}

bool Races::is_unordered(Mark earlier, const Tally& tally) {
  if (!earlier || order_->has_met(earlier, *thread_) || is_before_a_meeting(earlier)) return false;
  // A search that fails is long, and these two places need no second finding.
  if (grid_->releases.size() > 1 && grid_->reported.count({kAnyRace, tally.origin, earlier.origin()}) != 0)
    return false;
  return !order_->has_acquired(earlier, *thread_);
}

// The cores of a SIMD kernel can wait for each other between their SIMT functions.
bool Races::is_before_a_meeting(Mark earlier) const {
  if (grid_->is_simt_kernel) return false;
  const std::vector<Grid::Call>& calls = grid_->calls[earlier.core()];
  const auto call = std::partition_point(calls.begin(), calls.end(),
                                         [&](const Grid::Call& each) { return each.last_time < earlier.time(); });
  const MeetingOrder& meetings = *core_->slot_parts.get<const MeetingOrder*>();
  return call != calls.end() && meetings.finished({call->core_id, call->last_instruction, 0, PIPE_V}, *core_, PIPE_V);
}

void Races::excuse(int64_t address) {
  thread_->shared_on_purpose = address;
  thread_->only_counts = false;
  if (peek_ && peek_->address() == address) peek_.reset();
}

void Races::give_verdicts() {
  if (racing_load_) report_race(*std::exchange(racing_load_, std::nullopt));
  for (const Rewrite& each : std::exchange(rewrites_, {})) {
    const auto* now = reinterpret_cast<const uint8_t*>(each.conflict.address());
    const bool is_same = !each.before.empty() && std::equal(each.before.begin(), each.before.end(), now);
    if (!is_same) {
      each.is_volatile ? report("thread-race.volatile", each.conflict) : report_race(each.conflict);
    } else if (!each.is_volatile) {
      report("thread-race.same-value", each.conflict);
    }
  }
  if (peek_) report("thread-race.peek", *std::exchange(peek_, std::nullopt));
}

void Races::report_race(const Conflict& conflict) {
  const int distance = conflict.other.distance_to(mark_);
  const bool both_write = writes(conflict.tally->touch) && conflict.other_wrote;
  report(both_write      ? "thread-race.write-write"
         : distance == 3 ? "thread-race.between-blocks"
         : distance == 2 ? "thread-race.in-block"
                         : "thread-race.in-warp",
         conflict);
  grid_->reported.insert({kAnyRace, conflict.tally->origin, conflict.other.origin()});
}

void Races::report(const char* code, const Conflict& conflict) {
  const Tally& tally = *conflict.tally;
  // A source that refreshes the Data Cache polls with plain loads.
  if (core_->launch->kernel.refreshes_cache && std::string_view(code) == "thread-race.peek") return;
  Finding finding(code, tally.at.site);
  if (!grid_->reported.insert({code, tally.origin, 0}).second) return;
  const Region& region = *tally.region;
  const auto name_of = [&](Mark mark) {
    return term("thread-of-block")
        .with("thread", coordinates_text(mark.thread(), threads_))
        .with("block", coordinates_text(mark.core(), grid_->blocks));
  };
  finding.with("thread", name_of(mark_)).with("verb", verb_for(writes(tally.touch)));
  finding.with("what", NamedRegion{*core_, region});
  finding.with("element", (region.base + conflict.offset - region.addresses.begin) / tally.bytes);
  finding.with("other_thread", name_of(conflict.other)).with("other_verb", verb_for(conflict.other_wrote));
  finding.with("other", core_->launch->origins[conflict.other.origin()].site);
}

}  // namespace ascendc_sim::simt
