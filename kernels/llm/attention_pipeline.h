// A step of flash attention goes to and fro: Score on the cube, Weigh on the vector cores, then Blend, then Update.
#pragma once

#include "attention_cube.h"
#include "attention_vector.h"

namespace attention {

constexpr uint16_t SCORED = 0, WEIGHED = 1, BLENDED = 2;  // cross-core flags

__aicore__ inline void Flash(__gm__ bfloat16_t* q, __gm__ bfloat16_t* k, __gm__ bfloat16_t* v, __gm__ bfloat16_t* out,
                             GM_ADDR workspace, Sizes sizes, float scale, Tuning tuning) {
  TPipe pipe;
  Step ahead(sizes, tuning, workspace), behind = ahead;
  int32_t headStart = tuning.overlap ? 1 : 0;  // in steps. Each kind of core has the next to do while it waits
  if ASCEND_IS_AIC {
    CubeSide cube(pipe, q, k, v, sizes);
    while (behind.Exists()) {
      if (ahead.Exists()) {
        cube.Score(ahead);
        CrossCoreSetFlag<2, PIPE_FIX>(SCORED);
        ahead.Advance();
      }
      if (headStart-- > 0) continue;
      CrossCoreWaitFlag(WEIGHED);
      cube.Blend(behind);
      CrossCoreSetFlag<2, PIPE_FIX>(BLENDED);
      behind.Advance();
    }
  }
  if ASCEND_IS_AIV {
    VectorSide softmax(pipe, out, sizes, scale);
    while (behind.Exists()) {
      if (ahead.Exists()) {
        CrossCoreWaitFlag(SCORED);
        softmax.Weigh(ahead);
        CrossCoreSetFlag<2, PIPE_MTE3>(WEIGHED);
        ahead.Advance();
      }
      if (headStart-- > 0) continue;
      CrossCoreWaitFlag(BLENDED);
      softmax.Update(behind);
      behind.Advance();
    }
  }
}

}  // namespace attention
