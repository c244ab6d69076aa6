#include "machine/meetings.h"

#include <deque>
#include <numeric>

#include "machine/attempt.h"
#include "machine/calls.h"
#include "machine/events.h"
#include "machine/finding.h"
#include "machine/instruction.h"

namespace ascendc_sim {
namespace {

constexpr int kFirstOfSyncAll = 11, kLastOfSyncAll = 14;  // the flags that the manual says it uses

constexpr int kFirstPairFlag = kCrossCoreFlags;  // they follow as the cube core numbers them

struct Wait {
  uint64_t flag;
  pipe_t pipe;
};

struct Series {
  std::deque<uint32_t> open;            // channels still waiting for a sender, oldest first
  std::map<uint32_t, size_t> arrivals;  // by core, at the open ones
  std::vector<uint32_t> receivers;
};

struct Meetings {
  std::vector<uint32_t> spare;  // channels
  std::map<std::pair<uint64_t, std::vector<uint32_t>>, Series> series;
  std::map<std::pair<uint32_t, uint64_t>, std::deque<uint32_t>> complete;  // by receiver and flag
  std::map<Signal, std::pair<uint32_t, size_t>> signals;                   // the channel, and the senders still to come
  std::map<uint32_t, Wait> awaited;                                        // by core
  std::map<uint32_t, std::pair<int, Origin>> latest_sets;                  // by core, with the flag
};

Meetings& meetings_of(const Core& core) { return core.launch->parts.get<Meetings>(); }

void meet_all(Core& core, const std::vector<uint32_t>& cores, Site site) {
  pipe_barrier(PIPE_ALL, site);
  arrive(core, kSyncAllFlag, cores, cores, PIPE_S, "SyncAll", site);
  await_meeting(core, kSyncAllFlag, "SyncAll", site);
}

// True for the last receiver.
bool claim(Core& core, uint32_t channel, const char* call, Site site, pipe_t pipe = PIPE_S) {
  emit<Topic::Meetings>(&Listener::acquire, core, Meeting{channel, false, pipe, call, site});
  Channel& claimed = core.launch->channels[channel];
  claimed.may_stay_set = claimed.arrived == 1 && core.chip.has_950_cube();
  if (--claimed.unclaimed != 0) return false;
  meetings_of(core).spare.push_back(channel);
  return true;
}

// A cube core has the ids of its first vector core, and then those of its second.
int ids_of(const Core& core, int mode) {
  return mode == kPairMode && core.kind == Core::Kind::Cube ? 2 * kCrossCoreFlags : kCrossCoreFlags;
}

uint64_t flag_of(const Core& core, int mode, int id) {
  return id % ids_of(core, mode) + (mode == kPairMode ? kFirstPairFlag + core.sub_block * kCrossCoreFlags : 0);
}

// As the core's own calls give it.
int id_of(const Core& core, uint64_t flag) {
  return flag < kFirstPairFlag ? flag : (flag - kFirstPairFlag) % ids_of(core, kPairMode);
}

// The other core of a pair, if the kernel has it.
std::vector<uint32_t> partner_of(const Core& core, uint64_t flag) {
  if (core.kind == Core::Kind::Vector) return cores_of_kind(*core.launch, Core::Kind::Cube, core.block);
  const std::vector<uint32_t> vectors = cores_of_kind(*core.launch, Core::Kind::Vector, core.block);
  const size_t which = (flag - kFirstPairFlag) / kCrossCoreFlags;
  return which < vectors.size() ? std::vector{vectors[which]} : std::vector<uint32_t>();
}

}  // namespace

uint32_t open_channel(Core& core, size_t receivers, Origin origin) {
  Meetings& meetings = meetings_of(core);
  if (meetings.spare.empty()) {
    meetings.spare.push_back(core.launch->channels.size());
    core.launch->channels.emplace_back();
  }
  const uint32_t channel = meetings.spare.back();
  meetings.spare.pop_back();
  core.launch->channels[channel] = {0, receivers, origin};
  return channel;
}

void require_all_resident(const Core& core, const char* call, Site site) {
  const Launch& launch = *core.launch;
  if (launch.blocks <= launch.blocks_at_once()) return;
  Finding("deadlock.too-many-blocks", site)
      .with("call", call)
      .with("blocks", launch.blocks)
      .with("cores", launch.blocks_at_once());
  stop_core(Stop::Hang);
}

std::vector<uint32_t> cores_of_kind(const Launch& launch, Core::Kind kind, int64_t block) {
  const int64_t per_block = launch.cores_per_block();
  const int64_t end = (block < 0 ? launch.blocks_at_once() : block + 1) * per_block;
  std::vector<uint32_t> ids;
  for (int64_t id = std::max<int64_t>(block, 0) * per_block; id < end; ++id) {
    if ((id % per_block < launch.kernel.cubes_per_block) == (kind == Core::Kind::Cube)) ids.push_back(id);
  }
  return ids;
}

void arrive(Core& core, uint64_t flag, const std::vector<uint32_t>& senders, const std::vector<uint32_t>& receivers,
            pipe_t pipe, const char* call, Site site) {
  require_all_resident(core, call, site);
  if (senders.size() > size_t(core.launch->cores_per_block())) gives_up_part();
  Meetings& meetings = meetings_of(core);
  Series& series = meetings.series[{flag, senders}];
  const size_t turn = series.arrivals[core.id]++;
  const bool opens = turn == series.open.size();
  if (opens) series.open.push_back(open_channel(core, receivers.size(), {call, site}));
  if (series.receivers.empty()) series.receivers = receivers;
  const uint32_t channel = series.open[turn];
  emit<Topic::Meetings>(&Listener::publish, core,
                        Meeting{channel, opens, pipe, call, site, flag < kSyncAllFlag ? id_of(core, flag) : -1});
  if (++core.launch->channels[channel].arrived < senders.size()) return;
  series.open.pop_front();
  for (auto& [sender, count] : series.arrivals) --count;
  for (const uint32_t receiver : receivers) {
    std::deque<uint32_t>& unreceived = meetings.complete[{receiver, flag}];
    unreceived.push_back(channel);
    if (flag < kSyncAllFlag) check_backlog(id_of(core, flag), unreceived.size(), site);
  }
}

void await_meeting(Core& core, uint64_t flag, const char* call, Site site, pipe_t pipe) {
  std::deque<uint32_t>& complete = meetings_of(core).complete[{core.id, flag}];
  if (complete.empty()) block_until([&] { return !complete.empty(); }, call, site);
  const uint32_t channel = complete.front();
  complete.pop_front();
  claim(core, channel, call, site, pipe);
}

void send_signal(Core& core, Signal signal, size_t senders, size_t receivers, const char* call, Site site) {
  const auto [entry, opens] = meetings_of(core).signals.try_emplace(signal);
  auto& [channel, missing] = entry->second;
  if (opens) entry->second = {open_channel(core, receivers, {call, site}), senders};
  emit<Topic::Meetings>(&Listener::publish, core, Meeting{channel, opens, PIPE_S, call, site});
  --missing;
}

void await_signal(Core& core, Signal signal, const char* call, Site site) {
  Meetings& meetings = meetings_of(core);
  const auto is_complete = [&] {
    const auto entry = meetings.signals.find(signal);
    return entry != meetings.signals.end() && entry->second.second == 0;
  };
  if (!is_complete()) block_until(is_complete, call, site);
  if (claim(core, meetings.signals[signal].first, call, site)) meetings.signals.erase(signal);
}

void sync_all(bool vectors_only, Site site) {
  Core& core = core_at(site);
  const Launch& launch = *core.launch;
  require_call(core, "SyncAll()", site);
  if (vectors_only && core.kind != Core::Kind::Vector) return;
  if (!vectors_only && launch.kernel.cubes_per_block == 0) {
    Finding("deadlock.no-cube", site);
    stop_core(Stop::Hang);
  }
  check_kernel_type(core, {"SyncAll", site});
  note_hidden_flags(core, kFirstOfSyncAll, kLastOfSyncAll, {"SyncAll", site});
  if (vectors_only) return meet_all(core, cores_of_kind(launch, core.kind), site);
  std::vector<uint32_t> everyone(launch.blocks_at_once() * launch.cores_per_block());
  std::iota(everyone.begin(), everyone.end(), 0);
  meet_all(core, everyone, site);
}

void sync_all_in_software(const Global& shared, const Local& own, int32_t used, Site site) {
  Instruction call("SyncAll", Instruction::Kind::Scalar, PIPE_S, site);
  Core& core = call.core;
  if (core.kind != Core::Kind::Vector) return;
  require_all_resident(core, call.name, site);
  std::vector<uint32_t> cores = cores_of_kind(*core.launch, core.kind);
  if (!check_range(call, "usedCores", used, 0, cores.size())) stop_core(Stop::Hang);
  if (used > 0) cores.resize(used);
  if (core.index >= static_cast<int64_t>(cores.size())) return;
  const int64_t bytes = cores.size() * kBlockBytes;
  const auto address = static_cast<int64_t>(shared.address_);
  core.launch->sync_areas.add({address, address + std::max<int64_t>(bytes, core.launch->blocks * kBlockBytes)});
  call.add("ubWorkspace", Use::Write, own, bytes, sizeof(int32_t)).content = Access::Content::Arbitrary;
  call.add("gmWorkspace", Use::Read, shared, bytes, sizeof(int32_t));
  call.issue();
  meet_all(core, cores, site);
}

void cross_core_set(int mode, pipe_t pipe, uint16_t id, Site site) {
  const Instruction call("CrossCoreSetFlag", Instruction::Kind::Scalar, PIPE_S, site);
  Core& core = call.core;
  check_range(call, "flagId", id, 0, ids_of(core, mode) - 1);
  id %= ids_of(core, mode);
  note_own_flag(core, mode, pipe, id, site);
  meetings_of(core).latest_sets[core.id] = {id, {call.name, site}};
  if (mode == kPairMode) {
    const uint64_t flag = flag_of(core, mode, id);
    return arrive(core, flag, {core.id}, partner_of(core, flag), pipe, call.name, site);
  }
  const std::vector<uint32_t> senders = cores_of_kind(*core.launch, core.kind, mode == 0 ? -1 : core.block);
  const Core::Kind other = core.kind == Core::Kind::Cube ? Core::Kind::Vector : Core::Kind::Cube;
  arrive(core, id, senders, mode == 2 ? cores_of_kind(*core.launch, other, core.block) : senders, pipe, call.name,
         site);
}

void cross_core_wait(uint16_t id, Site site, int mode, pipe_t pipe) {
  Core& core = core_at(site);
  require_call(core, "CrossCoreWaitFlag", site);
  // Earlier chips take no notice of either.
  if (!core.chip.has_950_cube()) mode = 0, pipe = PIPE_S;
  if (pipe == PIPE_ALL || !core.has_pipe(pipe)) {
    Finding("cross-core.absent-wait-pipe", site)
        .with("pipe", name_of(std::exchange(pipe, PIPE_S)))
        .with("core", core.launch->name_of_core(core.id));
  }
  const uint64_t flag = flag_of(core, mode, id);
  meetings_of(core).awaited[core.id] = {flag, pipe};
  await_meeting(core, flag, "CrossCoreWaitFlag", site, pipe);
  meetings_of(core).awaited.erase(core.id);
  if (mode != kPairMode) note_own_wait(core, flag);
}

bool waits_with_one_pipe(const Core& core) {
  const std::map<uint32_t, Wait>& awaited = meetings_of(core).awaited;
  return awaited.count(core.id) != 0 && awaited.at(core.id).pipe != PIPE_S;
}

std::optional<AwaitedFlag> awaited_flag(const Core& core, const std::vector<bool>& waits) {
  Meetings& meetings = meetings_of(core);
  const auto awaited = meetings.awaited.find(core.id);
  if (awaited == meetings.awaited.end()) return std::nullopt;
  const uint64_t flag = awaited->second.flag;
  const int id = id_of(core, flag);
  std::vector<uint32_t> missing;
  std::optional<Origin> set_by_others;
  for (auto& [key, series] : meetings.series) {
    if (key.first != flag || std::count(series.receivers.begin(), series.receivers.end(), core.id) == 0) continue;
    if (!series.open.empty()) set_by_others = core.launch->channels[series.open.front()].opened_at;
    for (const uint32_t sender : key.second) {
      if (series.arrivals[sender] == 0) missing.push_back(sender);
    }
  }
  // Nobody has ever set it. In a mixed kernel, the other kind of core is the one to expect.
  const Core::Kind other = core.kind == Core::Kind::Cube ? Core::Kind::Vector : Core::Kind::Cube;
  if (missing.empty())
    missing = flag >= kFirstPairFlag ? partner_of(core, flag) : cores_of_kind(*core.launch, other, core.block);
  if (missing.empty()) missing = {core.id};
  const auto left = std::find_if(missing.begin(), missing.end(), [&](uint32_t each) { return !waits[each]; });
  const uint32_t sender = left != missing.end() ? *left : missing.front();
  const auto latest = meetings.latest_sets.find(sender);
  if (latest != meetings.latest_sets.end())
    return {{id, sender, term("latest-set").with("id", latest->second.first).with("at", latest->second.second)}};
  return {{id, sender, set_by_others ? term("set-by-others").with("at", *set_by_others) : Phrase(term("no-set"))}};
}

}  // namespace ascendc_sim
