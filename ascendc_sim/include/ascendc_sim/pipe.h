// TPipe, and the queues and buffers that it hands memory to.
#pragma once

#include <tuple>

#include "ascendc_sim/sync.h"
#include "ascendc_sim/tensor.h"

namespace ascendc_sim {

// A queue or TBuf as the runtime knows it. Both are 0 until InitBuffer.
struct QueueHandle {
  uint32_t queue_ = 0;
};
struct BufferHandle {
  uint32_t buffer_ = 0;
};

template <typename T>
using IfQueue = std::enable_if_t<std::is_base_of_v<QueueHandle, T>, bool>;

// What a TBufPool has been given, and how much of that it has handed out.
struct PoolHandle {
  AscendC::Hardware memory = AscendC::Hardware::GM;  // until InitBufPool
  int64_t begin = 0;
  int64_t next = 0;
  int64_t end = 0;
  uint32_t first_slot = 0;  // of those that it holds among the TPipe's buffers
  uint32_t slots = 0;
  uint32_t used_slots = 0;
  uint8_t counted_by_owner = 0;
};

// CANN lets a TPipe be copied, with all its bookkeeping. Here that is the core's.
template <typename Used = void>
struct RefusesCopy {
  RefusesCopy() = default;
  ASC_API RefusesCopy(const RefusesCopy&) { static_assert(kOnceUsed<false, Used>, "ascendc:not-simulated.pipe-copy"); }
  RefusesCopy& operator=(const RefusesCopy&) = default;
};

// The ends of a queue decide its memory and the pipes that it orders.
struct Route {
  AscendC::TPosition from;
  AscendC::TPosition to;
};

constexpr Route route_of(AscendC::TPosition position) {
  using P = AscendC::TPosition;
  switch (position) {
    case P::VECOUT: return {position, P::GM};
    case P::VECCALC: return {position, position};
    case P::A2: return {P::A1, position};
    case P::B2: return {P::B1, position};
    case P::C2: return {P::C1, position};
    case P::CO1: return {position, P::CO2};
    default: return {P::GM, position};
  }
}

// The ends that EnQue and DeQue can be given for one tensor.
constexpr bool is_vector_leg(AscendC::TPosition from, AscendC::TPosition to) {
  using P = AscendC::TPosition;
  const auto suits = [](P end) { return end == P::GM || end == P::VECIN || end == P::VECOUT || end == P::VECCALC; };
  return suits(from) && suits(to) && (from != P::GM || to != P::GM);
}

void init_queue(QueueHandle& queue, Route route, int32_t depth, int32_t copies, uint32_t bytes, Site site,
                PoolHandle* pool = nullptr);
void init_buffer(BufferHandle& buffer, AscendC::TPosition position, uint32_t bytes, Site site,
                 PoolHandle* pool = nullptr);
void init_pool(PoolHandle& pool, AscendC::TPosition position, uint32_t slots, uint32_t bytes, PoolHandle* parent,
               const PoolHandle* shared, Site site);
void reset_pool(PoolHandle& pool, Site site);
// A learner's own pool chooses the address of each buffer, in the order of `copy`.
void place_buffer(QueueHandle& queue, Route route, int32_t depth, uint32_t copy, PoolHandle& pool, uint32_t address,
                  uint32_t bytes, Site site);
void place_buffer(BufferHandle& buffer, AscendC::TPosition position, PoolHandle& pool, uint32_t address, uint32_t bytes,
                  Site site);
void alloc_tensor(const QueueHandle& queue, Local& tensor, Site site);
void free_tensor(const QueueHandle& queue, const Local& tensor, Site site);
bool enqueue(const QueueHandle& queue, const Local& tensor, const Route* leg, Site site);
void dequeue(const QueueHandle& queue, Local& tensor, Site site);
void free_all_events(const QueueHandle& queue, Site site);
int32_t queued_tensors(const QueueHandle& queue, Site site);
bool has_idle_buffer(const QueueHandle& queue, Site site);
void view_buffer(const BufferHandle& buffer, Local& tensor, uint32_t offset, int64_t bytes, Site site);

}  // namespace ascendc_sim

namespace AscendC {

#define ASC_NEEDS_DEPTH(...) static_assert(depth != 0, "ascendc:unsupported.needs-depth call=" #__VA_ARGS__)

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind : public ascendc_sim::QueueHandle {
 public:
  template <typename T>
  ASC_API LocalTensor<T> AllocTensor(ASC_SITE) {
    static_assert(depth != 0, "ascendc:unsupported.queue-depth");
    LocalTensor<T> tensor;
    ascendc_sim::alloc_tensor(*this, tensor, site);
    return tensor;
  }
  template <typename T>
  ASC_API void AllocTensor(LocalTensor<T>& tensor, ASC_SITE) {
    static_assert(depth == 0, "ascendc:unsupported.queue-depth");
    ascendc_sim::alloc_tensor(*this, tensor, site);
  }
  template <typename T>
  ASC_API bool EnQue(const LocalTensor<T>& tensor, ASC_SITE) {
    return ascendc_sim::enqueue(*this, tensor, nullptr, site);
  }
  template <TPosition from, TPosition to, typename T>
  ASC_API bool EnQue(const LocalTensor<T>& tensor, ASC_SITE) {
    ASC_NEEDS_DEPTH(EnQue<from, to>);
    static_assert(ascendc_sim::is_vector_leg(from, to), "ascendc:unsupported.queue-ends");
    const ascendc_sim::Route leg{from, to};
    return ascendc_sim::enqueue(*this, tensor, &leg, site);
  }
  template <typename T>
  ASC_API LocalTensor<T> DeQue(ASC_SITE) {
    static_assert(depth != 0, "ascendc:unsupported.queue-depth");
    LocalTensor<T> tensor;
    ascendc_sim::dequeue(*this, tensor, site);
    return tensor;
  }
  template <TPosition from, TPosition to, typename T>
  ASC_API LocalTensor<T> DeQue(ASC_SITE) {
    static_assert(ascendc_sim::is_vector_leg(from, to), "ascendc:unsupported.queue-ends");
    return DeQue<T>(site);
  }
  template <typename T>
  ASC_API void DeQue(LocalTensor<T>& tensor, ASC_SITE) {
    static_assert(depth == 0, "ascendc:unsupported.queue-depth");
    ascendc_sim::dequeue(*this, tensor, site);
  }
  template <typename T>
  ASC_API void FreeTensor(LocalTensor<T>& tensor, ASC_SITE) {
    ascendc_sim::free_tensor(*this, tensor, site);
  }
  ASC_API void InitStartBufHandle(TBufHandle, uint8_t /*num*/, uint32_t /*len*/) { queue_ = 0; }
  template <typename Pool>
  ASC_API void InitBufHandle(Pool* pool, uint32_t index, TBufHandle, uint32_t address, uint32_t bytes, ASC_SITE) {
    ascendc_sim::place_buffer(*this, {src, dst}, depth, index, pool->pool_, address, bytes, site);
  }
  ASC_API void FreeAllEvent(ASC_SITE) {
    ASC_NEEDS_DEPTH(FreeAllEvent);
    ascendc_sim::free_all_events(*this, site);
  }
  ASC_API int32_t GetTensorCountInQue(ASC_SITE) {
    ASC_NEEDS_DEPTH(GetTensorCountInQue);
    return ascendc_sim::queued_tensors(*this, site);
  }
  ASC_API bool HasTensorInQue(ASC_SITE) {
    ASC_NEEDS_DEPTH(HasTensorInQue);
    return ascendc_sim::queued_tensors(*this, site) > 0;
  }
  ASC_API bool VacantInQue(ASC_SITE) {
    ASC_NEEDS_DEPTH(VacantInQue);
    return ascendc_sim::queued_tensors(*this, site) < depth;
  }
  ASC_API bool HasIdleBuffer(ASC_SITE) {
    ASC_NEEDS_DEPTH(HasIdleBuffer);
    return ascendc_sim::has_idle_buffer(*this, site);
  }

 protected:
  friend class TPipe;
  template <TPosition, uint32_t>
  friend class TBufPool;
  static constexpr TPosition srcPosition = src;
  static constexpr TPosition dstPosition = dst;
  static constexpr int32_t queDepth = depth;
};

#undef ASC_NEEDS_DEPTH

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<ascendc_sim::route_of(pos).from, ascendc_sim::route_of(pos).to, depth, mask> {};

template <TPosition pos = TPosition::LCM>
class TBuf : public ascendc_sim::BufferHandle {
 public:
  template <typename T>
  ASC_API LocalTensor<T> Get(ASC_SITE) {
    LocalTensor<T> tensor;
    ascendc_sim::view_buffer(*this, tensor, 0, -1, site);
    return tensor;
  }
  template <typename T>
  ASC_API LocalTensor<T> Get(uint32_t count, ASC_SITE) {
    return GetWithOffset<T>(count, 0, site);
  }
  template <typename T>
  ASC_API LocalTensor<T> GetWithOffset(uint32_t count, uint32_t byteOffset, ASC_SITE) {
    LocalTensor<T> tensor;
    ascendc_sim::view_buffer(*this, tensor, byteOffset, count * sizeof(T), site);
    return tensor;
  }
  // A TBuf also answers to a queue's names. It owns its memory for good, so there is nothing to give back.
  template <typename T>
  ASC_API LocalTensor<T> AllocTensor(ASC_SITE) {
    return Get<T>(site);
  }
  template <typename T>
  ASC_API void EnQue(const LocalTensor<T>&) {}
  template <typename T>
  ASC_API LocalTensor<T> DeQue(ASC_SITE) {
    return Get<T>(site);
  }
  template <typename T>
  ASC_API void FreeTensor(LocalTensor<T>&) {}
  ASC_API void InitStartBufHandle(TBufHandle, uint8_t /*num*/, uint32_t /*len*/) { buffer_ = 0; }
  template <typename Pool>
  ASC_API void InitBufHandle(Pool* pool, uint32_t /*index*/, TBufHandle, uint32_t address, uint32_t bytes, ASC_SITE) {
    ascendc_sim::place_buffer(*this, pos, pool->pool_, address, bytes, site);
  }
};

class TPipe {
 public:
  TPipe(ASC_SITE);

  ~TPipe();

  template <typename Queue, ascendc_sim::IfQueue<Queue> = true>
  ASC_API bool InitBuffer(Queue& queue, int32_t copies, uint32_t bytes, ASC_SITE) {
    ascendc_sim::init_queue(queue, {Queue::srcPosition, Queue::dstPosition}, Queue::queDepth, copies, bytes, site);
    return true;
  }
  template <typename Queue, typename Address, typename Bytes, typename... More>
  ASC_API bool InitBuffer(Queue&, const std::tuple<Address, Bytes>&, const More&...) {
    ASC_OVERLOAD_NOT_SIMULATED(InitBuffer, Queue);
    return false;
  }
  template <TPosition pos>
  ASC_API bool InitBuffer(TBuf<pos>& buffer, uint32_t bytes, ASC_SITE) {
    ascendc_sim::init_buffer(buffer, pos, bytes, site);
    return true;
  }
  // In CANN a TBuf is a queue too. It only ever hands out the first of these buffers.
  template <TPosition pos>
  ASC_API bool InitBuffer(TBuf<pos>& buffer, uint8_t copies, uint32_t bytes, ASC_SITE) {
    ascendc_sim::init_buffer(buffer, pos, bytes, site);
    for (ascendc_sim::BufferHandle spare; copies > 1; --copies) ascendc_sim::init_buffer(spare, pos, bytes, site);
    return true;
  }
  template <typename Pool>
  ASC_API bool InitBufPool(Pool& pool, uint32_t bytes, ASC_SITE) {
    ascendc_sim::init_pool(pool.pool_, Pool::poolPos, Pool::bufSize, bytes, nullptr, nullptr, site);
    return true;
  }
  template <typename Pool, typename Shared>
  ASC_API bool InitBufPool(Pool& pool, uint32_t bytes, Shared& shareBuf, ASC_SITE) {
    ascendc_sim::init_pool(pool.pool_, Pool::poolPos, Pool::bufSize, bytes, nullptr, &shareBuf.pool_, site);
    return true;
  }

  void Init(ASC_SITE);
  void Reset(ASC_SITE);
  void Destroy(ASC_SITE);

  TEventID FetchEventID(HardEvent event, ASC_SITE);
  template <HardEvent event>
  ASC_API TEventID FetchEventID(ASC_SITE) {
    return FetchEventID(event, site);
  }
  template <HardEvent event>
  ASC_API TEventID AllocEventID(ASC_SITE) {
    return reserve_event(event, site);
  }
  template <HardEvent event>
  ASC_API void ReleaseEventID(TEventID id, ASC_SITE) {
    release_event(event, id, site);
  }

 private:
  TEventID reserve_event(HardEvent event, ascendc_sim::Site site);
  void release_event(HardEvent event, TEventID id, ascendc_sim::Site site);

  ascendc_sim::RefusesCopy<> not_copied_;
};

}  // namespace AscendC

AscendC::TPipe* GetTPipePtr(ASC_SITE);
