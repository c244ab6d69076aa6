// The queue protocol. Each call moves a buffer on, and sets or waits for the flag that the device would.
#include "machine/events.h"
#include "machine/finding.h"
#include "machine/launch.h"

namespace ascendc_sim {
namespace {

using State = Buffer::State;

// Refusals stay out of line, so that the calls that succeed are small enough to inline.
[[noreturn, gnu::cold]] void refuse_without_memory(const char* call, Site site) {
  Finding("queue-misuse.no-memory", site).with("call", call);
  stop_core(Stop::Exception);
}

[[noreturn, gnu::cold]] void refuse_foreign(const Core& core, const Queue& queue, const Local& tensor, const char* call,
                                            Site site) {
  const bool known = tensor.buffer_ != 0 && tensor.buffer_ < core.buffers.size();
  Finding(known ? "queue-misuse.wrong-queue" : "queue-misuse.no-tensor", site)
      .with("call", call)
      .with("queue", core.buffers[queue.first_buffer])
      .with("buffer", core.buffers[known ? tensor.buffer_ : 0]);
  stop_core(Stop::Exception);
}

[[noreturn, gnu::cold]] void refuse_not_held(const Buffer& buffer, const char* call, Site site) {
  Finding(buffer.state == State::Free ? "queue-misuse.already-free" : "queue-misuse.already-queued", site)
      .with("call", call)
      .with("buffer", buffer)
      .with("other", buffer.changed_at);
  stop_core(Stop::Hang);
}

inline Queue& queue_for(Core& core, const QueueHandle& handle, const char* call, Site site) {
  if (handle.queue_ == 0 || handle.queue_ >= core.queues.size() ||
      core.buffers[core.queues[handle.queue_].first_buffer].state == State::Retired) {
    refuse_without_memory(call, site);
  }
  return core.queues[handle.queue_];
}

// The buffer behind a tensor that the kernel hands back to its queue.
inline Buffer& held_buffer(Core& core, const Queue& queue, const Local& tensor, const char* call, Site site) {
  if (tensor.buffer_ - queue.first_buffer >= queue.copies) refuse_foreign(core, queue, tensor, call, site);
  Buffer& buffer = core.buffers[tensor.buffer_];
  if (buffer.state != State::Held) refuse_not_held(buffer, call, site);
  return buffer;
}

[[gnu::always_inline]] inline void change(Core& core, Buffer& buffer, State state, const char* call, Site site) {
  const State before = std::exchange(buffer.state, state);
  buffer.changed_at = site;
  emit<Topic::Queues>(&Listener::buffer_changed, core, buffer, before, call);
}

[[gnu::always_inline]] inline void hand_over(Core& core, Buffer& buffer, State state, pipe_t from, pipe_t to,
                                             const char* call, Site site) {
  buffer.signalled = true;
  buffer.signal_from = from;
  buffer.signal_to = to;
  const Handoff handoff{buffer.handoff, from, to, call, site};
  if (core.has_set_flags) emit<Topic::Flags>(&Listener::queue_took_event, core, handoff);
  emit<Topic::Sync>(&Listener::signal, core, handoff);
  change(core, buffer, state, call, site);
}

[[gnu::always_inline]] inline void take(Core& core, uint32_t id, Local& tensor, const char* call, Site site) {
  Buffer& buffer = core.buffers[id];
  if (std::exchange(buffer.signalled, false)) {
    emit<Topic::Sync>(&Listener::wait, core,
                      Handoff{buffer.handoff, buffer.signal_from, buffer.signal_to, call, site, false, buffer.queue});
  }
  change(core, buffer, State::Held, call, site);
  tensor = {buffer.extent.begin, static_cast<uint32_t>(buffer.extent.size()), id, tensor.dtype_};
}

}  // namespace

void alloc_tensor(const QueueHandle& handle, Local& tensor, Site site) {
  Core& core = core_at(site);
  Queue& queue = queue_for(core, handle, "AllocTensor", site);
  for (uint32_t tried = 0; tried < queue.copies; ++tried) {
    const uint32_t id = queue.first_buffer + queue.next_copy;
    if (++queue.next_copy == queue.copies) queue.next_copy = 0;
    if (core.buffers[id].state != State::Free) continue;
    emit<Topic::Memory>(&Listener::buffer_allocated, core, core.buffers[id]);
    return take(core, id, tensor, "AllocTensor", site);
  }
  const Buffer& oldest = core.buffers[queue.first_buffer + queue.next_copy];
  Finding(oldest.state == State::Held ? "deadlock.never-freed" : "deadlock.never-dequeued", site)
      .with("buffer", oldest)
      .with("copies", queue.copies)
      .with("other", oldest.changed_at);
  stop_core(Stop::Hang);
}

bool enqueue(const QueueHandle& handle, const Local& tensor, const Route* leg, Site site) {
  Core& core = core_at(site);
  Queue& queue = queue_for(core, handle, "EnQue", site);
  Buffer& buffer = held_buffer(core, queue, tensor, "EnQue", site);
  emit<Topic::Buffers>(&Listener::enqueuing, core, queue, buffer, site);
  queue.waiting[queue.queued++] = tensor.buffer_;
  const auto [from, to] = leg != nullptr ? core.chip.pipes_of(*leg) : std::pair{queue.producer, queue.consumer};
  hand_over(core, buffer, State::Queued, from, to, "EnQue", site);
  return true;
}

void dequeue(const QueueHandle& handle, Local& tensor, Site site) {
  Core& core = core_at(site);
  Queue& queue = queue_for(core, handle, "DeQue", site);
  if (queue.queued == 0) {
    Finding("queue-misuse.empty", site).with("buffer", core.buffers[queue.first_buffer]);
    stop_core(Stop::Hang);
  }
  const uint32_t id = queue.waiting[0];
  --queue.queued;
  for (uint32_t i = 0; i < queue.queued; ++i) queue.waiting[i] = queue.waiting[i + 1];
  take(core, id, tensor, "DeQue", site);
}

void free_tensor(const QueueHandle& handle, const Local& tensor, Site site) {
  Core& core = core_at(site);
  const Queue& queue = queue_for(core, handle, "FreeTensor", site);
  Buffer& buffer = held_buffer(core, queue, tensor, "FreeTensor", site);
  hand_over(core, buffer, State::Free, queue.consumer, queue.producer, "FreeTensor", site);
}

void free_all_events(const QueueHandle& handle, Site site) {
  Core& core = core_at(site);
  Queue& queue = queue_for(core, handle, "FreeAllEvent", site);
  queue.holds_events = false;
  for (uint32_t copy = 0; copy < queue.copies; ++copy) {
    Buffer& buffer = core.buffers[queue.first_buffer + copy];
    if (buffer.state != State::Free || !std::exchange(buffer.signalled, false)) continue;
    emit<Topic::Sync>(&Listener::wait, core,
                      Handoff{buffer.handoff, buffer.signal_from, buffer.signal_to, "FreeAllEvent", site});
  }
}

int32_t queued_tensors(const QueueHandle& handle, Site site) {
  return queue_for(core_at(site), handle, "GetTensorCountInQue", site).queued;
}

bool has_idle_buffer(const QueueHandle& handle, Site site) {
  Core& core = core_at(site);
  const Queue& queue = queue_for(core, handle, "HasIdleBuffer", site);
  const auto first = core.buffers.begin() + queue.first_buffer;
  return std::any_of(first, first + queue.copies, [](const Buffer& buffer) { return buffer.state == State::Free; });
}

}  // namespace ascendc_sim
