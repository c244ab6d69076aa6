// TBufPool: a stretch of a TPipe's memory that the stages of a kernel take turns to use.
#pragma once

#include "ascendc_sim/pipe.h"

// What a pool needs beside its own InitBuffer.
#define EXTERN_IMPL_BUFPOOL(Pool, position, buffers)                                                              \
 public:                                                                                                          \
  static constexpr ::AscendC::TPosition poolPos = position;                                                       \
  static constexpr int bufSize = buffers;                                                                         \
  ASC_API void Init() { pool_ = {}; }                                                                             \
  ASC_API void Reset(ASC_SITE) { ::ascendc_sim::reset_pool(pool_, site); }                                        \
  ASC_API ::AscendC::TBufHandle GetBufHandle(uint8_t) { return reinterpret_cast<::AscendC::TBufHandle>(&pool_); } \
  ASC_API uint32_t GetCurAddr() { return pool_.next; }                                                            \
  ASC_API void SetCurAddr(uint32_t address) { pool_.next = address; }                                             \
  ASC_API uint8_t GetCurBufSize() { return pool_.counted_by_owner; }                                              \
  ASC_API void SetCurBufSize(uint8_t count) { pool_.counted_by_owner = count; }                                   \
  ::ascendc_sim::PoolHandle pool_

namespace AscendC {

constexpr uint32_t defaultBufIDSize = 4;

template <TPosition pos, uint32_t bufIDSize = defaultBufIDSize>
class TBufPool {
  static_assert(bufIDSize <= 16, "ascendc:unsupported.pool-size");
  static_assert(ascendc_sim::physical_memory(pos) == Hardware::UB || ascendc_sim::physical_memory(pos) == Hardware::L1,
                "ascendc:unsupported.pool-position");

 public:
  template <typename Queue, ascendc_sim::IfQueue<Queue> = true>
  ASC_API bool InitBuffer(Queue& queue, int32_t copies, uint32_t bytes, ASC_SITE) {
    ascendc_sim::init_queue(queue, {Queue::srcPosition, Queue::dstPosition}, Queue::queDepth, copies, bytes, site,
                            &pool_);
    return true;
  }
  template <TPosition position>
  ASC_API bool InitBuffer(TBuf<position>& buffer, uint32_t bytes, ASC_SITE) {
    ascendc_sim::init_buffer(buffer, position, bytes, site, &pool_);
    return true;
  }
  template <typename Pool>
  ASC_API bool InitBufPool(Pool& pool, uint32_t bytes, ASC_SITE) {
    ascendc_sim::init_pool(pool.pool_, Pool::poolPos, Pool::bufSize, bytes, &pool_, nullptr, site);
    return true;
  }
  template <typename Pool, typename Shared>
  ASC_API bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shareBuf, ASC_SITE) {
    ascendc_sim::init_pool(pool.pool_, Pool::poolPos, Pool::bufSize, bytes, &pool_, &shareBuf.pool_, site);
    return true;
  }

  ASC_API void Reset(ASC_SITE) { ascendc_sim::reset_pool(pool_, site); }

  static constexpr TPosition poolPos = pos;
  static constexpr int bufSize = bufIDSize;
  ascendc_sim::PoolHandle pool_;
};

}  // namespace AscendC
