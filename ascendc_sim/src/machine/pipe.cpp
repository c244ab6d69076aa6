// TPipe: its lifetime, and the on-chip memory that it hands to queues, TBufs and pools.
#include "machine/events.h"
#include "machine/finding.h"
#include "machine/launch.h"

namespace ascendc_sim {
namespace {

void require_room(const PoolHandle& pool, Hardware memory, Range wanted, Site site) {
  if (pool.memory != memory) {
    Finding(pool.memory == Hardware::GM ? "queue-misuse.no-pool" : "bad-parameter.pool-memory", site)
        .with("memory", spec_of(memory).name)
        .with("other", spec_of(pool.memory).name);
    stop_core(Stop::Exception);
  }
  if (Range{pool.begin, pool.end}.covers(wanted)) return;
  Finding("local-overflow.pool", site).with("total", wanted.end - pool.begin).with("capacity", pool.end - pool.begin);
  stop_core(Stop::Exception);
}

// Each buffer has a slot, which names its handoff. Gives the first of `count`.
uint32_t take_slots(Core& core, PoolHandle* pool, uint32_t count, Site site) {
  uint32_t& used = pool != nullptr ? pool->used_slots : core.pipe.buffers;
  const uint32_t most = pool != nullptr ? pool->slots : kMostPipeBuffers;
  if (used + count > most) {
    Finding(pool != nullptr ? "queue-misuse.pool-buffers" : "queue-misuse.too-many-buffers", site).with("most", most);
    stop_core(Stop::Exception);
  }
  return (pool != nullptr ? pool->first_slot : 0) + std::exchange(used, used + count);
}

Hardware require_pipe_memory(const Core& core, TPosition position, Site site) {
  const Hardware memory = memory_of(position);
  if (core.pipe.object == nullptr || memory == Hardware::GM) {
    Finding(core.pipe.object == nullptr ? "queue-misuse.no-pipe" : "bad-parameter.position", site)
        .with("position", name_of(position));
    stop_core(Stop::Exception);
  }
  return memory;
}

Buffer& carve(Core& core, PoolHandle* pool, Buffer::Owner owner, TPosition position, uint32_t bytes, uint32_t copy,
              uint32_t copies, Site site) {
  const Hardware memory = require_pipe_memory(core, position, site);
  const MemorySpec& spec = spec_of(memory);
  int64_t& used = pool != nullptr ? pool->next : core.pipe.used[static_cast<int>(memory)];
  used = round_up(used, spec.alignment);
  const int64_t size = round_up(bytes, kBlockBytes);
  if (pool != nullptr) require_room(*pool, memory, {used, used + (copies - copy) * size}, site);
  const bool in_queue = owner == Buffer::Owner::Queue;
  Buffer buffer{owner, in_queue ? Buffer::State::Free : Buffer::State::Held, position, memory, {used, used + size},
                site};
  buffer.copy = copy;
  buffer.queue = in_queue ? core.queues.size() : 0;
  buffer.handoff = Handoff::kFirstOfBuffers + take_slots(core, pool, 1, site);
  Buffer& made = core.add_buffer(buffer);
  if (copy == 0 && used + copies * size > spec.bytes) {
    Finding("local-overflow.pipe", site)
        .with("buffer", made)
        .with("copies", copies)
        .with("bytes", size)
        .with("used", used)
        .with("total", used + copies * size)
        .with("memory", spec.name)
        .with("capacity", spec.bytes);
    // The memory view draws all that was asked for.
    while (++buffer.copy < std::min<int64_t>(copies, kMostPipeBuffers)) {
      buffer.extent = {buffer.extent.end, buffer.extent.end + size};
      core.add_buffer(buffer);
    }
    stop_core(Stop::Exception);
  }
  used += size;
  return made;
}

void check_event_budget(const Core& core, TPosition position, int64_t copies, Site site) {
  for (const Queue& queue : core.queues) {
    if (queue.position == position && queue.holds_events) copies += queue.copies;
  }
  if (copies <= kEventIds) return;
  Finding("queue-misuse.too-many-events", site)
      .with("position", name_of(position))
      .with("buffers", copies)
      .with("most", kEventIds);
  stop_core(Stop::Hang);
}

void retire_buffers(Core& core, Site site) {
  for (Buffer& buffer : core.buffers) {
    if (buffer.owner == Buffer::Owner::Static || buffer.made_at.file == nullptr) continue;
    const Buffer::State before = std::exchange(buffer.state, Buffer::State::Retired);
    if (before != Buffer::State::Retired) emit<Topic::Buffers>(&Listener::buffer_retired, core, buffer, before);
  }
  for (Queue& queue : core.queues) queue.holds_events = false;
  core.pipe = {core.pipe.object, core.pipe.made_at};
  pipe_barrier(PIPE_ALL, site);
}

}  // namespace

void init_queue(QueueHandle& handle, Route route, int32_t depth, int32_t copies, uint32_t bytes, Site site,
                PoolHandle* pool) {
  Core& core = core_at(site);
  if (copies < 1) {
    Finding("bad-parameter.range", site)
        .with("call", "InitBuffer")
        .with("parameter", "num")
        .with("value", copies)
        .with("least", 1)
        .with("most", kEventIds);
    stop_core(Stop::Exception);
  }
  const bool leaves = memory_of(route.to) == Hardware::GM || route.from == TPosition::VECIN;
  const TPosition position = leaves ? route.from : route.to;
  check_event_budget(core, position, copies, site);
  const auto [producer, consumer] = core.chip.pipes_of(route);
  const auto first = static_cast<uint32_t>(core.buffers.size());
  for (int32_t copy = 0; copy < copies; ++copy)
    carve(core, pool, Buffer::Owner::Queue, position, bytes, copy, copies, site);
  handle.queue_ = core.queues.size();
  core.queues.push_back({position, producer, consumer, depth, first, static_cast<uint32_t>(copies)});
}

void init_buffer(BufferHandle& handle, TPosition position, uint32_t bytes, Site site, PoolHandle* pool) {
  Core& core = core_at(site);
  handle.buffer_ = core.buffers.size();
  carve(core, pool, Buffer::Owner::TBuf, position, bytes, 0, 1, site);
}

void init_pool(PoolHandle& pool, TPosition position, uint32_t slots, uint32_t bytes, PoolHandle* parent,
               const PoolHandle* shared, Site site) {
  Core& core = core_at(site);
  const Hardware memory = require_pipe_memory(core, position, site);
  int64_t& used = parent != nullptr ? parent->next : core.pipe.used[static_cast<int>(memory)];
  const int64_t begin = shared != nullptr ? shared->begin : used, end = begin + round_up(bytes, kBlockBytes);
  const PoolHandle whole{memory, 0, 0, spec_of(memory).bytes};
  require_room(shared != nullptr ? *shared : parent != nullptr ? *parent : whole, memory, {begin, end}, site);
  if (shared == nullptr) used = end;
  // An inner pool that is set up again, in a loop over stages, keeps its slots.
  const bool has_slots = parent != nullptr && pool.slots == slots && pool.first_slot > parent->first_slot &&
                         pool.first_slot + slots <= core.pipe.buffers;
  pool = {memory, begin, begin, end, has_slots ? pool.first_slot : take_slots(core, nullptr, slots, site), slots};
}

void reset_pool(PoolHandle& pool, Site site) {
  Core& core = core_at(site);
  for (Queue& queue : core.queues) {
    const uint32_t slot = core.buffers[queue.first_buffer].handoff - Handoff::kFirstOfBuffers;
    if (slot - pool.first_slot < pool.slots) queue.holds_events = false;
  }
  pool = {pool.memory, pool.begin, pool.begin, pool.end, pool.first_slot, pool.slots};
  pipe_barrier(PIPE_ALL, site);
}

void place_buffer(QueueHandle& handle, Route route, int32_t depth, uint32_t copy, PoolHandle& pool, uint32_t address,
                  uint32_t bytes, Site site) {
  Core& core = core_at(site);
  const int64_t next = std::exchange(pool.next, address);
  if (copy == 0) {
    init_queue(handle, route, depth, 1, bytes, site, &pool);
  } else {
    Queue& queue = core.queues[handle.queue_ < core.queues.size() ? handle.queue_ : 0];
    if (copy != queue.copies || queue.first_buffer + copy != core.buffers.size()) {
      Finding("not-simulated.pool-order", site);
      stop_core(Stop::Exception);
    }
    check_event_budget(core, queue.position, 1, site);
    carve(core, &pool, Buffer::Owner::Queue, queue.position, bytes, copy, ++queue.copies, site).queue = handle.queue_;
  }
  pool.next = next;
}

void place_buffer(BufferHandle& handle, TPosition position, PoolHandle& pool, uint32_t address, uint32_t bytes,
                  Site site) {
  const int64_t next = std::exchange(pool.next, address);
  init_buffer(handle, position, bytes, site, &pool);
  pool.next = next;
}

void view_buffer(const BufferHandle& handle, Local& tensor, uint32_t offset, int64_t bytes, Site site) {
  const Core& core = core_at(site);
  if (handle.buffer_ == 0 || handle.buffer_ >= core.buffers.size()) {
    Finding("queue-misuse.no-memory", site).with("call", "Get");
    stop_core(Stop::Exception);
  }
  const Buffer& buffer = core.buffers[handle.buffer_];
  if (bytes < 0) bytes = buffer.extent.size();
  emit<Topic::Buffers>(&Listener::buffer_viewed, core, buffer, offset + bytes, site);
  tensor = {buffer.extent.begin + offset, static_cast<uint32_t>(bytes), handle.buffer_, tensor.dtype_};
}

}  // namespace ascendc_sim

namespace AscendC {

using namespace ascendc_sim;

TPipe::TPipe(Site site) { Init(site); }

TPipe::~TPipe() {
  if (running_core != nullptr) Destroy(running_core->pipe.made_at);
}

void TPipe::Init(Site site) {
  PipeState& state = core_at(site).pipe;
  if (state.object == this) return;
  if (state.object != nullptr) {
    Finding("queue-misuse.second-pipe", site).with("other", state.made_at);
    stop_core(Stop::Hang);
  }
  state = {this, site};
  core_at(site).is_initialised = true;
}

void TPipe::Reset(Site site) { retire_buffers(core_at(site), site); }

void TPipe::Destroy(Site site) {
  Core& core = core_at(site);
  if (core.pipe.object != this) return;
  retire_buffers(core, site);
  core.pipe.object = nullptr;
}

}  // namespace AscendC

AscendC::TPipe* GetTPipePtr(ascendc_sim::Site site) {
  AscendC::TPipe* pipe = ascendc_sim::core_at(site).pipe.object;
  if (pipe != nullptr) return pipe;
  ascendc_sim::Finding("queue-misuse.no-pipe", site);
  ascendc_sim::stop_core(ascendc_sim::Stop::Exception);
}
