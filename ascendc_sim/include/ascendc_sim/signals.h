// Signals between cores that pass through global memory, and scalar access that bypasses the data cache.
#pragma once

#include "ascendc_sim/tensor.h"

namespace ascendc_sim {

void signal_block(bool waits, const Global& shared, const Local& own, int32_t block, int32_t event, Site site);

enum class Turn { Prepare, Await, Pass };
void take_turns(Turn step, const Global& shared, const Local& own, Site site);

struct Group {
  const __gm__ void* workspace;
  uint32_t arrivers;
  uint32_t waiters;
};
void meet_group(bool waits, const Group& group, uint32_t index, Site site);

void read_uncached(const __gm__ void* address, void* value, uint32_t bytes, Site site,
                   const char* call = "ReadGmByPassDCache");
void write_uncached(__gm__ void* address, const void* value, uint32_t bytes, Site site,
                    const char* call = "WriteGmByPassDCache");

}  // namespace ascendc_sim

namespace AscendC {

template <bool isAIVOnly = true>
ASC_API void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
                   int32_t eventID, ASC_SITE) {
  ascendc_sim::signal_block(false, gmWorkspace, ubWorkspace, blockIdx, eventID, site);
}

template <bool isAIVOnly = true>
ASC_API void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
                    int32_t eventID, ASC_SITE) {
  ascendc_sim::signal_block(true, gmWorkspace, ubWorkspace, blockIdx, eventID, site);
}

#define ASC_TURN(name, step)                                                                           \
  ASC_API void name(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace, ASC_SITE) { \
    ascendc_sim::take_turns(ascendc_sim::Turn::step, gmWorkspace, ubWorkspace, site);                  \
  }
ASC_TURN(InitDetermineComputeWorkspace, Prepare)
ASC_TURN(WaitPreBlock, Await)
ASC_TURN(NotifyNextBlock, Pass)
#undef ASC_TURN

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode pipeMode>
class GroupBarrier {
  static_assert(pipeMode == PipeMode::MTE3_MODE, "ascendc:unsupported.group-barrier-mode");

 public:
  ASC_API GroupBarrier(GM_ADDR groupWorkspace, uint32_t arriveSize, uint32_t waitSize)
      : group_{groupWorkspace, arriveSize, waitSize} {}
  ASC_API void Arrive(uint32_t arriveIndex, ASC_SITE) { ascendc_sim::meet_group(false, group_, arriveIndex, site); }
  ASC_API void Wait(uint32_t waitIndex, ASC_SITE) { ascendc_sim::meet_group(true, group_, waitIndex, site); }

 private:
  ascendc_sim::Group group_;
};

template <typename T>
ASC_API T ReadGmByPassDCache(__gm__ T* address, ASC_SITE) {
  ASC_ACCEPTS(ReadGmByPassDCache, std::remove_const_t<T>);
  std::remove_const_t<T> value;
  ascendc_sim::read_uncached(address, &value, sizeof(T), site);
  return value;
}

template <typename T>
ASC_API void WriteGmByPassDCache(__gm__ T* address, T value, ASC_SITE) {
  ASC_ACCEPTS(WriteGmByPassDCache, std::remove_const_t<T>);
  ascendc_sim::write_uncached(address, &value, sizeof(T), site);
}

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

// Orders the scalar unit's own accesses, which the simulator never reorders.
template <MemDsbT>
ASC_API void DataSyncBarrier() {}

// These let neighbouring kernels of a fused graph overlap. Launches in a stream never do, here or on the device.
#if ASC_HAS_CANN(901)
template <pipe_t AIV_PIPE = PIPE_MTE3, pipe_t AIC_PIPE = PIPE_FIX, bool FORCE = false>
ASC_API void SetNextTaskStart() {}

template <bool FORCE = false>
ASC_API void WaitPreTaskEnd() {}
#else
template <pipe_t AIV_PIPE = PIPE_MTE3, pipe_t AIC_PIPE = PIPE_FIX>
ASC_API void SetNextTaskStart() {}

ASC_API void WaitPreTaskEnd() {}
#endif

// Prefetch hints change no result, and the cost model has no cache misses for them to hide.
template <typename T>
ASC_API void DataCachePreload(const GlobalTensor<uint64_t>&, T /*cacheOffset*/) {}
ASC_API void ICachePreLoad(int64_t /*preFetchLen*/) {}
ASC_API int64_t GetICachePreloadStatus() { return 0; }

}  // namespace AscendC
