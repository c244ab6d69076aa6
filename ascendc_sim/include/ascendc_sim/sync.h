// Flags and barriers between the pipes of a core, and meetings between cores.
#pragma once

#include "ascendc_sim/tensor.h"

namespace AscendC {

#define ASC_EVENT(from, to) from##_##to = PIPE_##from * 8 + PIPE_##to
#define ASC_EVENTS(a, b) ASC_EVENT(a, b), ASC_EVENT(b, a)
enum class HardEvent : uint8_t {
  ASC_EVENTS(S, V),
  ASC_EVENTS(S, MTE2),
  ASC_EVENTS(S, MTE3),
  ASC_EVENT(FIX, S),
  ASC_EVENT(M, S),
  ASC_EVENTS(V, MTE1),
  ASC_EVENTS(V, MTE2),
  ASC_EVENTS(V, MTE3),
  ASC_EVENTS(V, M),
  ASC_EVENTS(M, MTE1),
  ASC_EVENTS(M, MTE2),
  ASC_EVENTS(M, FIX),
  ASC_EVENTS(MTE1, MTE2),
  ASC_EVENTS(MTE1, MTE3),
  ASC_EVENTS(MTE1, FIX),
  ASC_EVENTS(MTE2, MTE3),
  ASC_EVENTS(MTE2, FIX),
  ASC_EVENT(FIX, MTE3),
  ASC_EVENT(V, V),
  ASC_EVENT(FIX, FIX),
  MAX,
};
#undef ASC_EVENTS
#undef ASC_EVENT

using TEventID = int8_t;
constexpr TEventID INVALID_TEVENTID = -1;

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

}  // namespace AscendC

namespace ascendc_sim {

void set_flag(AscendC::HardEvent event, int32_t id, Site site);
void wait_flag(AscendC::HardEvent event, int32_t id, Site site);
void pipe_barrier(pipe_t pipe, Site site);
void sync_all(bool vectors_only, Site site);
void sync_all_in_software(const Global& shared, const Local& own, int32_t cores, Site site);
void cross_core_set(int mode, pipe_t pipe, uint16_t id, Site site);
void cross_core_wait(uint16_t id, Site site, int mode = 0, pipe_t pipe = PIPE_S);
void flush_data_cache(const Global& tensor, bool entire, Site site);

}  // namespace ascendc_sim

namespace AscendC {

template <HardEvent event>
ASC_API void SetFlag(int32_t eventID, ASC_SITE) {
  ascendc_sim::set_flag(event, eventID, site);
}

template <HardEvent event>
ASC_API void WaitFlag(int32_t eventID, ASC_SITE) {
  ascendc_sim::wait_flag(event, eventID, site);
}

template <pipe_t pipe>
ASC_API void PipeBarrier(ASC_SITE) {
  static_assert(pipe != PIPE_S, "ascendc:unsupported.scalar-barrier");
  ascendc_sim::pipe_barrier(pipe, site);
}

template <pipe_t from, pipe_t to>
class TQueSync {
 public:
  ASC_API void SetFlag(TEventID id, ASC_SITE) { ascendc_sim::set_flag(HardEvent{from * 8 + to}, id, site); }
  ASC_API void WaitFlag(TEventID id, ASC_SITE) { ascendc_sim::wait_flag(HardEvent{from * 8 + to}, id, site); }
};

template <bool isAIVOnly = true>
ASC_API void SyncAll(ASC_SITE) {
  ascendc_sim::sync_all(isAIVOnly, site);
}

template <bool isAIVOnly = true>
ASC_API void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                     int32_t usedCores = 0, ASC_SITE) {
  ascendc_sim::sync_all_in_software(gmWorkspace, ubWorkspace, usedCores, site);
}

template <uint8_t modeId, pipe_t pipe>
ASC_API void CrossCoreSetFlag(uint16_t flagId, ASC_SITE) {
  static_assert(modeId != 4 || ASC_ARCHITECTURE == 3510, "ascendc:unsupported.pair-mode");
  static_assert((modeId == 4 || (modeId <= 2 && pipe != PIPE_S)) && pipe != PIPE_ALL,
                "ascendc:unsupported.cross-core-flag");
  ascendc_sim::cross_core_set(modeId, pipe, flagId, site);
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
ASC_API void CrossCoreWaitFlag(uint16_t flagId, ASC_SITE) {
  ascendc_sim::cross_core_wait(flagId, site, modeId, pipe);
}

// The scheduler needs no address here.
ASC_API void SetSyncBaseAddr(uint64_t) {}

// Older names of the two calls for flags.
template <pipe_t pipe, uint8_t modeId = 2>
ASC_API void NotifyEvent(uint16_t flagId, ASC_SITE) {
  CrossCoreSetFlag<modeId, pipe>(flagId, site);
}

template <pipe_t pipe = PIPE_S, uint8_t modeId = 0>
ASC_API void WaitEvent(uint16_t flagId, ASC_SITE) {
  CrossCoreWaitFlag<modeId, pipe>(flagId, site);
}

template <typename T, CacheLine entireType, DcciDst = DcciDst::CACHELINE_OUT>
ASC_API void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst, ASC_SITE) {
  ascendc_sim::flush_data_cache(dst, entireType == CacheLine::ENTIRE_DATA_CACHE, site);
}

template <typename T, CacheLine, DcciDst>
ASC_API void DataCacheCleanAndInvalid(const LocalTensor<T>&) {
  ASC_OVERLOAD_NOT_SIMULATED(DataCacheCleanAndInvalid, T);
}

}  // namespace AscendC
