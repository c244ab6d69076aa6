// How a SIMD kernel starts threads, and how a thread stops the kernel.
#pragma once

#include <cassert>
#include <cstdio>

#include "ascendc_sim/debug.h"
#include "ascendc_sim/simt/runtime.h"

template <auto funcPtr, typename... Args>
ASC_API auto asc_vf_call(dim3 threadNums, Args&&... args) {
  ascendc_sim::simt::call_threads<funcPtr>(threadNums, __builtin_return_address(0), args...);
}

[[noreturn]] ASC_API void __trap(ASC_SITE) { ascendc_sim::fail_assertion("__trap()", "", {}, site); }
