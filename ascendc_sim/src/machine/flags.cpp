// SetFlag, WaitFlag, PipeBarrier and the event ids of a TPipe.
#include "machine/events.h"
#include "machine/launch.h"
#include "report/report.h"

namespace ascendc_sim {
namespace {

using AscendC::HardEvent;

constexpr uint32_t kFirstSystemEvent = 6;

uint32_t first_flag(HardEvent event) { return static_cast<uint32_t>(event) * kEventIds; }
pipe_t source_of(uint32_t flag) { return static_cast<pipe_t>(flag / kEventIds / kPipes); }
pipe_t target_of(uint32_t flag) { return static_cast<pipe_t>(flag / kEventIds % kPipes); }

Finding& describe(Finding&& finding, uint32_t flag) {
  return finding.with("from", name_of(source_of(flag)))
      .with("to", name_of(target_of(flag)))
      .with("id", flag % kEventIds);
}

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

// Queues draw on the same ids as SetFlag. This counts the flags that they have raised between two pipes.
uint32_t raised_by_queues(const Core& core, uint32_t flag, const Buffer** example = nullptr) {
  uint32_t count = 0;
  for (const Queue& queue : core.queues) {
    for (uint32_t copy = 0; copy < queue.copies && queue.holds_events; ++copy) {
      const Buffer& buffer = core.buffers[queue.first_buffer + copy];
      if (!buffer.signalled || buffer.signal_from != source_of(flag) || buffer.signal_to != target_of(flag)) continue;
      if (example != nullptr) *example = &buffer;
      ++count;
    }
  }
  return count;
}

void check_hand_picked(const Core& core, uint32_t flag, Site site) {
  if (core.pipe.fetched_events[flag]) return;
  const Buffer* buffer = nullptr;
  if (flag % kEventIds >= kFirstSystemEvent) {
    describe(Finding("event-id.reserved", site), flag);
  } else if (flag % kEventIds < raised_by_queues(core, flag, &buffer)) {
    describe(Finding("event-id.hand-picked", site), flag).with("buffer", *buffer).with("other", buffer->changed_at);
  }
}

}  // namespace

void check_queue_has_its_event(const Core& core, const Buffer& buffer, const char* call, Site site) {
  const uint32_t first = (buffer.signal_from * kPipes + buffer.signal_to) * kEventIds;
  for (uint32_t flag = first; flag < first + kEventIds; ++flag) {
    if (!core.flags[flag] || core.pipe.reserved_events[flag]) continue;
    // A fetched id is the very one that the next queue call takes.
    if (!core.pipe.fetched_events[flag] && flag - first >= raised_by_queues(core, flag)) continue;
    describe(Finding("event-id.not-reserved", site), flag).with("call", call).with("other", core.flag_sites[flag]);
  }
}

void set_flag(HardEvent event, int32_t id, Site site) {
  Core& core = core_at(site);
  const uint32_t flag = flag_for(event, id, "SetFlag", site);
  core.flag_sites.resize(kFlags);
  if (core.flags[flag]) describe(Finding("flag-misuse.set-twice", site), flag).with("other", core.flag_sites[flag]);
  check_hand_picked(core, flag, site);
  core.flags[flag] = true;
  core.flag_sites[flag] = site;
  emit<Topic::Sync>(&Listener::signal, core, Handoff{flag, source_of(flag), target_of(flag), "SetFlag", site});
}

void wait_flag(HardEvent event, int32_t id, Site site) {
  Core& core = core_at(site);
  const uint32_t flag = flag_for(event, id, "WaitFlag", site);
  if (!core.flags[flag]) {
    describe(Finding("deadlock.flag", site), flag);
    stop_core(Stop::Hang);
  }
  core.flags[flag] = false;
  emit<Topic::Sync>(&Listener::wait, core, Handoff{flag, source_of(flag), target_of(flag), "WaitFlag", site});
}

void pipe_barrier(pipe_t pipe, Site site) { emit<Topic::Sync>(&Listener::barrier, core_at(site), pipe, site); }

void check_flags_consumed(const Core& core) {
  if (core.flags.none()) return;
  for (uint32_t flag = 0; flag < kFlags; ++flag) {
    if (core.flags[flag]) describe(Finding("flag-misuse.left-set", core.flag_sites[flag]), flag);
  }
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
  describe(Finding("flag-misuse.no-ids", site), first_flag(event));
  stop_core(Stop::Hang);
}

TEventID TPipe::reserve_event(HardEvent event, Site site) {
  const TEventID id = FetchEventID(event, site);
  core_at(site).pipe.reserved_events[first_flag(event) + id] = true;
  return id;
}

void TPipe::release_event(HardEvent event, TEventID id, Site site) {
  Core& core = core_at(site);
  core.pipe.reserved_events[flag_for(event, id, "ReleaseEventID", site)] = false;
}

}  // namespace AscendC
