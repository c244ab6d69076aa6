// Helpers for compute classes, and for the templates' own kernels.
#pragma once

#include "common/atvc_opdef.h"
#include "common/const_def.h"
#include "kernel_operator.h"

namespace OpsUtils {

template <typename T, typename U>
__aicore__ inline constexpr T CeilDiv(T a, U b) {
  return (a + static_cast<T>(b) - 1) / static_cast<T>(b);
}

}  // namespace OpsUtils

namespace ATVC {

// Makes the event's second pipe wait for all that the first has been given so far.
template <AscendC::HardEvent event>
__aicore__ inline void SyncDataQueue() {
  const auto id = static_cast<event_t>(GetTPipePtr()->FetchEventID(event));
  AscendC::SetFlag<event>(id);
  AscendC::WaitFlag<event>(id);
}

namespace KernelUtils {

template <int32_t rank>
struct Shape {
  int64_t value[rank];
};

// The type in which a reduction computes. Those that it takes need no widening.
template <typename Element>
struct GetPromoteType {
  using T = Element;
};

}  // namespace KernelUtils

namespace Kernel {

// Prints only in a build with ATVC_DEBUG_MODE=1.
template <typename... Values>
__aicore__ inline void DebugPrintf([[maybe_unused]] __gm__ const char* format, [[maybe_unused]] Values&&... values) {
#if defined(ATVC_DEBUG_MODE) && ATVC_DEBUG_MODE == 1
  AscendC::printf(format, values...);
#endif
}

}  // namespace Kernel

namespace Detail {

template <typename T>
constexpr uint32_t kPerBlock = UB_ALIGN_32 / sizeof(T);

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> GlobalAt(GM_ADDR address) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

// A functor learns a tile's length from GetSize().
template <typename T>
__aicore__ inline AscendC::LocalTensor<T> Sized(AscendC::LocalTensor<T> tensor, uint32_t count) {
  tensor.SetSize(count);
  return tensor;
}

}  // namespace Detail
}  // namespace ATVC
