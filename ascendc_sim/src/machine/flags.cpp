// SetFlag, WaitFlag, PipeBarrier and the event ids of a TPipe.
#include "machine/flags.h"

#include "machine/events.h"
#include "machine/finding.h"
#include "machine/launch.h"
#include "machine/stalls.h"

namespace ascendc_sim {
namespace {

using AscendC::HardEvent;

uint32_t first_flag(HardEvent event) { return static_cast<uint32_t>(event) * kEventIds; }

uint32_t flag_for(HardEvent event, int32_t id, const char* call, Site site) {
  if (id < 0 || id >= kEventIds) {
    Finding("bad-parameter.range", site)
        .with("call", call)
        .with("parameter", "eventID")
        .with("value", id)
        .with("least", 0)
        .with("most", kEventIds - 1);
    stop_core(Stop::Hang);
  }
  return first_flag(event) + id;
}

}  // namespace

void set_flag(HardEvent event, int32_t id, Site site) {
  Core& core = core_at(site);
  const uint32_t flag = flag_for(event, id, "SetFlag", site);
  emit<Topic::Flags>(&Listener::setting_flag, core, flag, site);
  core.has_set_flags = true;
  if (core.has_stalled && release_early_wait(core, flag, site)) return;
  if (core.flags[flag]) ++core.surplus_sets[flag];
  core.flags[flag] = true;
  emit<Topic::Sync>(&Listener::signal, core, Handoff{flag, source_of(flag), target_of(flag), "SetFlag", site});
}

void wait_flag(HardEvent event, int32_t id, Site site) {
  Core& core = core_at(site);
  const uint32_t flag = flag_for(event, id, "WaitFlag", site);
  if (!core.flags[flag]) return wait_early(core, flag, site);
  if (const auto surplus = core.surplus_sets.find(flag); surplus == core.surplus_sets.end()) {
    core.flags[flag] = false;
    emit<Topic::Flags>(&Listener::flag_lowered, core, flag);
  } else if (--surplus->second == 0) {
    core.surplus_sets.erase(surplus);
  }
  emit<Topic::Sync>(&Listener::wait, core, Handoff{flag, source_of(flag), target_of(flag), "WaitFlag", site});
}

void pipe_barrier(pipe_t pipe, Site site) {
  const Core& core = core_at(site);
  if (pipe == PIPE_ALL && !core.surplus_sets.empty()) emit<Topic::Flags>(&Listener::draining_surplus, core);
  emit<Topic::Sync>(&Listener::barrier, core, pipe, site);
}

}  // namespace ascendc_sim

namespace AscendC {

using namespace ascendc_sim;

TEventID TPipe::FetchEventID(HardEvent event, Site site) {
  Core& core = core_at(site);
  for (TEventID id = 0; id < kEventIds; ++id) {
    if (core.pipe.reserved_events[first_flag(event) + id]) continue;
    core.pipe.fetched_events[first_flag(event) + id] = true;
    return id;
  }
  describe_flag(Finding("flag-misuse.no-ids", site), first_flag(event));
  stop_core(Stop::Hang);
}

TEventID TPipe::reserve_event(HardEvent event, Site site) {
  const TEventID id = FetchEventID(event, site);
  core_at(site).pipe.reserved_events[first_flag(event) + id] = true;
  return id;
}

void TPipe::release_event(HardEvent event, TEventID id, Site site) {
  Core& core = core_at(site);
  const uint32_t flag = flag_for(event, id, "ReleaseEventID", site);
  emit<Topic::Flags>(&Listener::releasing_event, core, flag, site);
  core.pipe.reserved_events[flag] = false;
}

}  // namespace AscendC
