#include "machine/stalls.h"

#include "machine/events.h"
#include "machine/flags.h"
#include "machine/launch.h"

namespace ascendc_sim {
namespace {

struct EarlyWait {
  uint32_t flag;
  Occasion occasion;
  uint32_t time;
  uint8_t pipes;                               // that stand still until the set, a bit each
  std::bitset<Handoff::kCount> handoffs = {};  // that such a pipe has yet to reach

  bool holds_up(pipe_t pipe) const { return (pipes >> pipe & 1) != 0; }

  [[noreturn]] void hang() const {
    describe_flag(Finding("deadlock.flag", occasion), flag);
    stop_core(Stop::Hang);
  }
};

struct Stalls : Listener {
  void signal(const Core&, const Handoff& handoff) override {
    for (EarlyWait& each : waits) each.handoffs[handoff.id] = each.holds_up(handoff.from);
  }

  void wait(const Core&, const Handoff& handoff) override {
    for (EarlyWait& each : waits) {
      if (each.handoffs[handoff.id]) each.pipes |= 1 << handoff.to;
      if (each.holds_up(PIPE_S) || each.holds_up(source_of(each.flag))) each.hang();
    }
  }

  void barrier(const Core&, pipe_t pipe, Site) override {
    if (pipe == PIPE_ALL && !waits.empty()) waits.front().hang();
  }

  std::vector<EarlyWait> waits;
};

// The set comes later still, so the waiting pipe is at least behind all that its source has been given so far.
void hand_over(Core& core, uint32_t flag, const char* call, Site site) {
  const Handoff handoff{flag, source_of(flag), target_of(flag), call, site};
  emit<Topic::Sync>(&Listener::signal, core, handoff);
  emit<Topic::Sync>(&Listener::wait, core, handoff);
}

}  // namespace

void wait_early(Core& core, uint32_t flag, Site site) {
  Stalls& stalls = core.parts.get<Stalls>();
  const EarlyWait early{flag, {"WaitFlag", site}, core.clock, static_cast<uint8_t>(1 << target_of(flag))};
  if (early.holds_up(PIPE_S) || early.holds_up(source_of(flag))) early.hang();
  for (const EarlyWait& each : stalls.waits) {
    if (each.flag == flag) each.hang();
  }
  if (!std::exchange(core.has_stalled, true)) core.subscribers.add(stalls, {Topic::Sync});
  hand_over(core, flag, "WaitFlag", site);
  stalls.waits.push_back(early);
}

bool release_early_wait(Core& core, uint32_t flag, Site site) {
  std::vector<EarlyWait>& waits = core.parts.get<Stalls>().waits;
  const auto found = std::find_if(waits.begin(), waits.end(), [&](const EarlyWait& each) { return each.flag == flag; });
  if (found == waits.end()) return false;
  waits.erase(found);
  hand_over(core, flag, "SetFlag", site);
  return true;
}

void require_no_stall(Core& core) {
  if (core.has_stalled) core.parts.get<Stalls>().barrier(core, PIPE_ALL, {});
}

bool overtakes(const Core& core, pipe_t later, pipe_t stalled, uint32_t time) {
  if (!core.has_stalled) return false;
  const std::vector<EarlyWait>& waits = core.parts.get<Stalls>().waits;
  return std::any_of(waits.begin(), waits.end(), [&](const EarlyWait& each) {
    return source_of(each.flag) == later && each.holds_up(stalled) && each.time < time;
  });
}

}  // namespace ascendc_sim
