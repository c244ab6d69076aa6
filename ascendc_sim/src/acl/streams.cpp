#include "acl/streams.h"

#include <list>
#include <set>

#include "kernel_tiling/matmul_tiling.h"

namespace ascendc_sim {

// How much of each stream's work is known to be finished.
using Progress = std::map<const Stream*, uint64_t>;

struct Stream {
  uint64_t submitted = 0;
  Progress waited_for;
  double microseconds = 0;
  aclError error = ACL_SUCCESS;
  bool destroyed = false;
};

namespace {

struct Event {
  Progress progress;
  double microseconds = 0;
  bool recorded = false;
};

struct PendingUse {
  const Stream* stream;
  uint64_t work;
  Range addresses;
  bool writes;
  Origin origin;
};

struct Streams {
  Stream by_default;
  std::map<const void*, Stream*> made;  // never freed, so that a stale handle is recognised
  std::set<const void*> events;
  Progress host;
  std::list<PendingUse> pending;
};

Streams& streams() { return runtime().state<Streams>(); }

void join(Progress& into, const Progress& from) {
  for (const auto& [stream, work] : from) into[stream] = std::max(into[stream], work);
}

bool includes(const Progress& progress, const PendingUse& use) {
  const auto found = progress.find(use.stream);
  return found != progress.end() && found->second >= use.work;
}

Progress all_of(const Stream& stream) {
  Progress progress = stream.waited_for;
  progress[&stream] = stream.submitted;
  return progress;
}

void note_pending_host_memory() {
  const std::list<PendingUse>& pending = streams().pending;
  runtime().host_memory_is_pending = std::any_of(pending.begin(), pending.end(), [](const PendingUse& use) {
    return !device_memory().arena().overlaps(use.addresses);
  });
  runtime().update_quiet_addresses();
}

void host_waits_for(const Progress& progress) {
  join(streams().host, progress);
  streams().pending.remove_if([](const PendingUse& use) { return includes(streams().host, use); });
  note_pending_host_memory();
}

aclError synchronise(const AclCall& call, Stream& stream) {
  host_waits_for(all_of(stream));
  const aclError error = std::exchange(stream.error, ACL_SUCCESS);
  return error == ACL_SUCCESS ? error : call.fail(error, "a kernel on this stream did not finish"_errmsg);
}

void report_conflict(const char* code, Name call, Site site, const PendingUse& use, bool writes) {
  Finding finding(code, site);
  finding.with("call", call)
      .with("verb", writes ? term("changes") : term("reads"))
      .with("other", use.origin)
      .with("other_verb", use.writes ? term("writing") : term("reading"));
  if (const Allocation* allocation = device_memory().allocation_near(use.addresses.begin)) {
    finding.with("tensor", *allocation);
  } else {
    finding.with("tensor", term("host-memory"));
  }
}

const PendingUse* pending_conflict(Range addresses, bool writes) {
  for (const PendingUse& use : streams().pending) {
    if ((writes || use.writes) && use.addresses.overlaps(addresses)) return &use;
  }
  return nullptr;
}

Event* find_event(const AclCall& call, aclrtEvent handle) {
  if (streams().events.count(handle) != 0) return static_cast<Event*>(handle);
  call.refuse("acl-misuse.handle", ACL_ERROR_RT_PARAM_INVALID).with("what", term("event"));
  return nullptr;
}

aclError create_event(const AclCall& call, aclrtEvent* event) {
  ASC_RETURN_IF_FAILED(call.need(event, "event"));
  ASC_RETURN_IF_FAILED(call.need_context());
  streams().events.insert(*event = new Event);
  return ACL_SUCCESS;
}

}  // namespace

Stream* find_stream(const AclCall& call, aclrtStream handle) {
  if (call.need_context() != ACL_SUCCESS) return nullptr;
  if (handle == nullptr) return &streams().by_default;
  const auto found = streams().made.find(handle);
  if (found != streams().made.end() && !found->second->destroyed) return found->second;
  call.refuse("acl-misuse.handle", ACL_ERROR_RT_STREAM_CONTEXT).with("what", term("stream"));
  return nullptr;
}

void submit(Stream& stream, double microseconds, aclError device_error) {
  ++stream.submitted;
  stream.microseconds += microseconds;
  if (stream.error == ACL_SUCCESS) stream.error = device_error;
}

void use_on_stream(const AclCall& call, Stream& stream, Range addresses, bool writes) {
  std::list<PendingUse>& pending = streams().pending;
  for (auto use = pending.begin(); use != pending.end();) {
    const bool conflicts = (writes || use->writes) && use->addresses.overlaps(addresses);
    if (conflicts && use->stream != &stream && !includes(stream.waited_for, *use)) {
      report_conflict("stream-order.other-stream", call.name, call.site, *use, writes);
    }
    const bool superseded = use->stream == &stream && use->writes == writes && addresses.covers(use->addresses);
    use = superseded ? pending.erase(use) : std::next(use);
  }
  pending.push_back({&stream, stream.submitted, addresses, writes, {call.name, call.site}});
  note_pending_host_memory();
}

void use_on_host(Name call, Site site, Range addresses, bool writes) {
  if (const PendingUse* use = pending_conflict(addresses, writes))
    report_conflict("stream-order.host", call, site, *use, writes);
}

void free_on_host(const AclCall& call, Range addresses) {
  if (const PendingUse* use = pending_conflict(addresses, true)) {
    // The vendor's Matmul examples free their tiling straight after the launch.
    const bool is_tiling = !use->writes && addresses.size() == sizeof(TCubeTiling);
    report_conflict(is_tiling ? "stream-order.free-tiling" : "stream-order.free", call.name, call.site, *use, true);
  }
  // The addresses may be handed out again, and their next owner is not at fault.
  streams().pending.remove_if([&](const PendingUse& use) { return addresses.covers(use.addresses); });
  note_pending_host_memory();
}

void drain_all_streams() {
  host_waits_for(all_of(streams().by_default));
  for (const auto& [handle, stream] : streams().made) host_waits_for(all_of(*stream));
}

}  // namespace ascendc_sim

using namespace ascendc_sim;

aclError aclrtCreateStream(aclrtStream* stream) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(stream, "stream"));
  ASC_RETURN_IF_FAILED(call.need_context());
  auto* made = new Stream;
  streams().made[*stream = made] = made;
  return ACL_SUCCESS;
}

aclError aclrtDestroyStream(aclrtStream handle) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(handle, "stream"));
  Stream* stream = find_stream(call, handle);
  if (stream == nullptr) return last_error();
  host_waits_for(all_of(*stream));
  stream->destroyed = true;
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeStream(aclrtStream handle) {
  ASC_ACL_CALL;
  Stream* stream = find_stream(call, handle);
  return stream == nullptr ? last_error() : synchronise(call, *stream);
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream handle, int32_t) { return aclrtSynchronizeStream(handle); }

aclError aclrtSynchronizeDevice() {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need_context());
  aclError error = synchronise(call, streams().by_default);
  for (const auto& [handle, stream] : streams().made) error = std::max(error, synchronise(call, *stream));
  return error;
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  ASC_ACL_CALL;
  return create_event(call, event);
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t) {
  ASC_ACL_CALL;
  return create_event(call, event);
}

aclError aclrtDestroyEvent(aclrtEvent handle) {
  ASC_ACL_CALL;
  const Event* event = find_event(call, handle);
  if (event == nullptr) return last_error();
  streams().events.erase(handle);
  delete event;
  return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent handle, aclrtStream on) {
  ASC_ACL_CALL;
  Event* event = find_event(call, handle);
  const Stream* stream = find_stream(call, on);
  if (event == nullptr || stream == nullptr) return last_error();
  *event = {all_of(*stream), stream->microseconds, true};
  return ACL_SUCCESS;
}

aclError aclrtResetEvent(aclrtEvent handle, aclrtStream on) {
  ASC_ACL_CALL;
  Event* event = find_event(call, handle);
  if (event == nullptr || find_stream(call, on) == nullptr) return last_error();
  *event = {};
  return ACL_SUCCESS;
}

aclError aclrtStreamWaitEvent(aclrtStream on, aclrtEvent handle) {
  ASC_ACL_CALL;
  const Event* event = find_event(call, handle);
  Stream* stream = find_stream(call, on);
  if (event == nullptr || stream == nullptr) return last_error();
  join(stream->waited_for, event->progress);
  stream->microseconds = std::max(stream->microseconds, event->microseconds);
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent handle) {
  ASC_ACL_CALL;
  const Event* event = find_event(call, handle);
  if (event == nullptr) return last_error();
  host_waits_for(event->progress);
  return ACL_SUCCESS;
}

aclError aclrtQueryEventStatus(aclrtEvent handle, aclrtEventRecordedStatus* status) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(status, "status"));
  *status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
  return aclrtSynchronizeEvent(handle);
}

aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end) {
  ASC_ACL_CALL;
  ASC_RETURN_IF_FAILED(call.need(milliseconds, "ms"));
  const Event* from = find_event(call, start);
  const Event* to = find_event(call, end);
  if (from == nullptr || to == nullptr) return last_error();
  const auto reached = [&](const auto& entry) { return streams().host[entry.first] >= entry.second; };
  if (!from->recorded || !to->recorded || !std::all_of(to->progress.begin(), to->progress.end(), reached)) {
    call.refuse("stream-order.event", ACL_ERROR_RT_PARAM_INVALID);
    return last_error();
  }
  *milliseconds = static_cast<float>((to->microseconds - from->microseconds) / 1000);
  return ACL_SUCCESS;
}
