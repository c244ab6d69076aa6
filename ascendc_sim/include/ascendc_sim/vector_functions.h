// The words of the language for vector functions.
#pragma once

#include <type_traits>

#include "ascendc_sim/site.h"

#define __simd_vf__ __aicore__ ASC_MARK("__simd_vf__")
#define __simd_callee__ __aicore__ ASC_MARK("__simd_callee__")
#define __no_simd_vf_fusion__
#define __local_mem__ __ubuf__
#define __VEC_SCOPE__ if (::ascendc_sim::VectorScope asc_scope; asc_scope.runs)

namespace ascendc_sim {

// Lives as long as a vector function. The build puts one at the start of each, since kernels also call them directly.
struct VectorScope {
  explicit VectorScope(ASC_SITE);
  VectorScope(const VectorScope&) = delete;
  ~VectorScope();

  bool runs;  // a cube core skips it
  const VectorScope* outer;
};

// A SIMT function's first argument is its number of threads.
template <typename, typename...>
inline constexpr bool kStartsWithThreads = false;
template <typename First, typename... Rest>
inline constexpr bool kStartsWithThreads<std::void_t<decltype(std::decay_t<First>::z)>, First, Rest...> = true;

template <typename... Args>
using IfWithoutThreads = std::enable_if_t<!kStartsWithThreads<void, Args...>, int>;

}  // namespace ascendc_sim

#define ASC_VECTOR_CALL(name)                                                              \
  template <auto funcPtr, typename... Args, ascendc_sim::IfWithoutThreads<Args...> = 0>    \
  ASC_API void name(Args&&... args) {                                                      \
    if (ascendc_sim::VectorScope scope(ascendc_sim::Site{}); scope.runs) funcPtr(args...); \
  }

ASC_VECTOR_CALL(asc_vf_call)

namespace AscendC {
ASC_VECTOR_CALL(VF_CALL)
}  // namespace AscendC
