// Signals through global memory. The n-th signal at an address is a meeting of its own, which the n-th wait joins.
#include "ascendc_sim/signals.h"

#include <cstring>

#include "instructions/operands.h"
#include "instructions/scalar.h"
#include "machine/events.h"
#include "machine/finding.h"
#include "machine/meetings.h"

namespace ascendc_sim {
namespace {

constexpr int64_t kGroupAlignment = 512;

struct Signals {
  std::map<std::pair<uint64_t, int64_t>, uint64_t> counts;  // by address and who counts
  std::map<uint64_t, uint32_t> last_writers;                // of each uncached address
  std::map<uint32_t, uint32_t> channels;                    // of each core that has written one
};

Signals& signals_of(const Core& core) { return core.launch->parts.get<Signals>(); }

// Declares the workspaces, which the cores share on purpose, and gives the shared bytes.
uint8_t* use_workspaces(Instruction& call, Use use, const Global& shared, int64_t shared_bytes, const Local* own,
                        int64_t own_bytes) {
  require_all_resident(call.core, call.name, call.site);
  pipe_barrier(PIPE_ALL, call.site);
  const auto address = static_cast<int64_t>(shared.address_);
  call.core.launch->sync_areas.add({address, address + shared_bytes});
  if (own != nullptr)
    call.add("ubWorkspace", Use::Write, *own, own_bytes, sizeof(int32_t)).content = Access::Content::Arbitrary;
  const Access& access = call.add("gmWorkspace", use, shared, shared_bytes, sizeof(int32_t));
  if (!call.issue()) stop_core(Stop::Exception);
  return call.data(access);
}

Global tensor_at(const void* address) {
  Global tensor;
  bind_global(tensor, address, 0);
  return tensor;
}

uint8_t* access_uncached(const char* call, Use use, const void* pointer, uint32_t bytes, Site site) {
  const auto address = reinterpret_cast<int64_t>(pointer);
  core_at(site).launch->sync_areas.add({address, address + bytes});
  return scalar_access(call, use, tensor_at(pointer), bytes, site);
}

}  // namespace

void signal_block(bool waits, const Global& shared, const Local& own, int32_t block, int32_t event, Site site) {
  Instruction call(waits ? "IBWait" : "IBSet", Instruction::Kind::Scalar, PIPE_S, site);
  Core& core = call.core;
  if (core.kind != Core::Kind::Vector) return;
  const int64_t cores = core.launch->blocks * core.launch->kernel.vectors_per_block;
  if (!check_range(call, "blockIdx", block, 0, cores - 1) || !check_range(call, "eventID", event, 0, INT32_MAX))
    stop_core(Stop::Hang);
  Global slot = shared;
  slot.address_ += (cores * event + block) * kBlockBytes;
  int32_t stored;
  std::memcpy(&stored, use_workspaces(call, Use::Read, slot, kBlockBytes, &own, kBlockBytes), sizeof stored);
  if (stored > 0) Finding("bad-parameter.sync-workspace", call).with("value", stored);

  auto& counts = signals_of(core).counts;
  uint64_t &sets = counts[{slot.address_, 0}], &taken = counts[{slot.address_, 1}];
  if (waits) {
    await_signal(core, {slot.address_, taken}, call.name, site);
    ++taken;
  } else {
    // The slot holds one signal at a time.
    if (sets != taken) block_until([&] { return sets == taken; }, call.name, site);
    send_signal(core, {slot.address_, sets++}, 1, 1, call.name, site);
  }
}

void take_turns(Turn step, const Global& shared, const Local& own, Site site) {
  constexpr const char* kNames[] = {"InitDetermineComputeWorkspace", "WaitPreBlock", "NotifyNextBlock"};
  Instruction call(kNames[static_cast<int>(step)], Instruction::Kind::Scalar, PIPE_S, site);
  Core& core = call.core;
  if (core.kind != Core::Kind::Vector) return;
  const int64_t cores = core.launch->blocks * core.launch->kernel.vectors_per_block,
                bytes = core.launch->blocks * kBlockBytes;
  uint8_t* workspace =
      use_workspaces(call, step == Turn::Prepare ? Use::Write : Use::Read, shared, bytes, &own, bytes + kBlockBytes);
  const auto slot_of = [&](int64_t index) { return shared.address_ + index; };
  const uint64_t round = signals_of(core).counts[{slot_of(core.index), -1 - static_cast<int>(step)}]++;
  if (step == Turn::Prepare) {
    std::memset(workspace, 0, bytes);
  } else if (step == Turn::Await && core.index > 0) {
    await_signal(core, {slot_of(core.index - 1), round}, call.name, site);
  } else if (step == Turn::Pass && core.index + 1 < cores) {
    send_signal(core, {slot_of(core.index), round}, 1, 1, call.name, site);
  }
}

void meet_group(bool waits, const Group& group, uint32_t index, Site site) {
  Instruction call(waits ? "Wait" : "Arrive", Instruction::Kind::Scalar, PIPE_S, site);
  Core& core = call.core;
  if (core.kind != Core::Kind::Vector) return;
  if (!check_range(call, waits ? "waitIndex" : "arriveIndex", index, 0,
                   int64_t{waits ? group.waiters : group.arrivers} - 1))
    stop_core(Stop::Hang);
  const Global shared = tensor_at(group.workspace);
  use_workspaces(call, Use::Read, shared, kBlockBytes, nullptr, 0);
  require_multiple(call, term("offset-of-group-workspace"), call.begin()->start, kGroupAlignment);
  const Signal signal{shared.address_, signals_of(core).counts[{shared.address_, 2 * int64_t{index} + waits}]++};
  waits ? await_signal(core, signal, call.name, site)
        : send_signal(core, signal, group.arrivers, group.waiters, call.name, site);
}

// A core that reads what another wrote past the cache is ordered after that core's scalar work.
void read_uncached(const void* address, void* value, uint32_t bytes, Site site, const char* call) {
  const uint8_t* data = access_uncached(call, Use::Read, address, bytes, site);
  if (data == nullptr) stop_core(Stop::Exception);
  std::memcpy(value, data, bytes);
  const Core& core = core_at(site);
  Signals& signals = signals_of(core);
  const auto writer = signals.last_writers.find(reinterpret_cast<uint64_t>(address));
  if (writer != signals.last_writers.end() && writer->second != core.id)
    emit<Topic::Meetings>(&Listener::acquire, core,
                          Meeting{signals.channels[writer->second], false, PIPE_S, call, site});
}

void write_uncached(void* address, const void* value, uint32_t bytes, Site site, const char* call) {
  if (uint8_t* data = access_uncached(call, Use::Write, address, bytes, site)) std::memcpy(data, value, bytes);
  Core& core = core_at(site);
  Signals& signals = signals_of(core);
  // Only cores that run at the same time can signal each other.
  if (core.launch->blocks > core.launch->blocks_at_once()) return;
  signals.last_writers[reinterpret_cast<uint64_t>(address)] = core.id;
  const auto [channel, opens] = signals.channels.try_emplace(core.id);
  if (opens) channel->second = open_channel(core, 0, {call, site});
  emit<Topic::Meetings>(&Listener::publish, core, Meeting{channel->second, opens, PIPE_S, call, site});
}

}  // namespace ascendc_sim
