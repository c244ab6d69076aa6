// Synchronisation between cores. Every form of it is a meeting: senders arrive, then receivers go on.
#pragma once

#include "machine/cross_core_flags.h"

namespace ascendc_sim {

// The numbers above the hardware's flags are the simulator's own.
constexpr uint64_t kSyncAllFlag = 3 * kCrossCoreFlags;

// A sender's n-th arrival at a flag joins the n-th meeting of those senders. Cores are given by id.
void arrive(Core& core, uint64_t flag, const std::vector<uint32_t>& senders, const std::vector<uint32_t>& receivers,
            pipe_t pipe, const char* call, Site site);

// Waits for the oldest complete meeting on this flag that has the core as a receiver.
void await_meeting(Core& core, uint64_t flag, const char* call, Site site, pipe_t pipe = PIPE_S);

// A meeting that is named by an address in global memory and by how many came before it there.
using Signal = std::pair<uint64_t, uint64_t>;

void send_signal(Core& core, Signal signal, size_t senders, size_t receivers, const char* call, Site site);
void await_signal(Core& core, Signal signal, const char* call, Site site);

// A channel that is free again once `receivers` cores have acquired it.
uint32_t open_channel(Core& core, size_t receivers, Origin origin);

// Cores can only wait for each other if all of them run at once.
void require_all_resident(const Core& core, const char* call, Site site);

// The ids of the launch's cores of one kind: in one block, or in all of them.
std::vector<uint32_t> cores_of_kind(const Launch& launch, Core::Kind kind, int64_t block = -1);

// What a core in CrossCoreWaitFlag is waiting for.
struct AwaitedFlag {
  int id;
  uint32_t sender;  // that has not set it
  Phrase sets;      // what the launch has seen of that flag, or of that sender
};

// `waits` says by core whether it is still there. A sender that has left is named before one that has not.
std::optional<AwaitedFlag> awaited_flag(const Core& core, const std::vector<bool>& waits);

// Whether the core is in a CrossCoreWaitFlag that would hold up just one of its pipes.
bool waits_with_one_pipe(const Core& core);

}  // namespace ascendc_sim
