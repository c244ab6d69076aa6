// The words of the language for SIMT.
#pragma once

#include "ascendc_sim/simt/types.h"

#define __simt_vf__ __aicore__ ASC_MARK("__simt_vf__")
#define __simt_callee__ __aicore__ ASC_MARK("__simt_callee__")
#ifndef __callee__
#define __callee__ __aicore__
#endif
#define __launch_bounds__(threads) ASC_MARK("threads:" ASC_QUOTED(threads))
#define LAUNCH_BOUND(threads) __launch_bounds__(threads)
#define __maxnreg__(registers) __launch_bounds__(::ascendc_sim::simt::threads_for_registers(registers))
#define __align__(bytes) __attribute__((aligned(bytes)))
