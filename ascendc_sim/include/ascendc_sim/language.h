// What the device compiler provides without any #include. Every build starts with this file.
#pragma once

#include <cstdint>

#include "ascendc_sim/built_ins.h"
#include "ascendc_sim/chip_macros.h"
#include "ascendc_sim/float16.h"
#include "ascendc_sim/launch.h"
#include "ascendc_sim/narrow_floats.h"
#include "ascendc_sim/probes.h"
#include "ascendc_sim/variables.h"

#define ASC_QUOTED(...) #__VA_ARGS__

#define __global__ ASC_MARK("__global__")
#define __aicore__ ASC_MARK("__aicore__")
#define __host__ ASC_MARK("__host__")
#define __host_aicore__ __host__ __aicore__
#define __vector__ ASC_MARK("cores:__vector__")
#define __cube__ ASC_MARK("cores:__cube__")
#define __mix__(cubes, vectors) ASC_MARK("cores:" ASC_QUOTED(cubes, vectors))
#define __schedmode__(mode)
#define __forceinline__ inline
#define __kfc_workspace__
#define __gm__ ASC_SPACE(21)
#define __ubuf__ ASC_SPACE(22)
#define __cbuf__ ASC_SPACE(23)
#define __ca__ ASC_SPACE(24)
#define __cb__ ASC_SPACE(25)
#define __cc__ ASC_SPACE(26)
#define __fbuf__ ASC_SPACE(41)
#define __biasbuf__ ASC_SPACE(42)

#define GM_ADDR __gm__ uint8_t*

enum pipe_t : uint8_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX, PIPE_ALL };
enum event_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

extern ASC_PER_THREAD int64_t block_idx;
extern ASC_PER_THREAD int64_t block_num;

// Non-template, so that std::min and std::max never become ambiguous beside them.
#define ASC_MIN_MAX(T)                                \
  constexpr T min(T a, T b) { return b < a ? b : a; } \
  constexpr T max(T a, T b) { return a < b ? b : a; }
ASC_MIN_MAX(int32_t)
ASC_MIN_MAX(uint32_t)
ASC_MIN_MAX(int64_t)
ASC_MIN_MAX(uint64_t)
ASC_MIN_MAX(float)
#undef ASC_MIN_MAX

#if ASC_ARCHITECTURE == 3510
#include "ascendc_sim/simt_language.h"
#include "ascendc_sim/vector_functions.h"
#endif
