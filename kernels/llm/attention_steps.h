// How flash attention is cut up. A job is one head's tile of queries, and a step is a job's next run of keys.
#pragma once

#include "attention_rows.h"

namespace attention {

constexpr int32_t TILE = 128;  // the queries of a job, and the keys of one Mmad
constexpr int32_t MOST_KEYS = 512, MOST_DIM = 128;
constexpr int32_t SLOTS = 2;  // the steps that may be under way at once

struct Sizes {
  int32_t tokens, heads, kvHeads, dim;
};

struct Tuning {
  bool skip;     // whether to leave out the tiles above the diagonal
  bool overlap;  // whether a step starts before the one before it has ended
  int32_t keys;  // in a step: a multiple of TILE, up to MOST_KEYS
};

// What the cores of a block hand to each other during one step.
struct Slot {
  static constexpr int64_t SCORES = TILE * MOST_KEYS, PARTS = TILE * MOST_DIM;
  static constexpr int64_t BYTES = (SCORES + PARTS) * sizeof(float) + SCORES * sizeof(bfloat16_t);

  __aicore__ inline explicit Slot(GM_ADDR at) {
    scores.SetGlobalBuffer((__gm__ float*)at);
    part.SetGlobalBuffer((__gm__ float*)at + SCORES);
    weights.SetGlobalBuffer((__gm__ bfloat16_t*)(at + (SCORES + PARTS) * sizeof(float)));
  }

  GlobalTensor<float> scores, part;
  GlobalTensor<bfloat16_t> weights;
};

// All three cores of a block walk through the same steps.
class Step {
 public:
  __aicore__ inline Step(Sizes sizes, Tuning tuning, GM_ADDR workspace)
      : sizes(sizes), tuning(tuning), workspace(workspace), block(GetBlockIdx() / GetTaskRatio()) {
    BeginJob();
  }

  __aicore__ inline void Advance() {
    slot = (slot + 1) % SLOTS;
    firstKey += tuning.keys;
    if (firstKey >= endKey) BeginJob();
  }

  __aicore__ inline bool Exists() const { return firstQuery >= 0; }
  __aicore__ inline bool EndsJob() const { return firstKey + tuning.keys >= endKey; }
  __aicore__ inline int32_t Queries() const { return min(TILE, sizes.tokens - firstQuery); }
  __aicore__ inline int32_t Keys() const { return min(tuning.keys, endKey - firstKey); }
  __aicore__ inline int32_t Width() const { return AlignUp(Keys(), LANES); }  // of a row of scores or weights
  __aicore__ inline Slot Shared() const { return Slot(workspace + (block * SLOTS + slot) * Slot::BYTES); }

  // Where a query of the job begins in q and out, and where a key of the step begins in k and v.
  __aicore__ inline int64_t QueryAt(int32_t row) const {
    return (int64_t{firstQuery + row} * sizes.heads + head) * sizes.dim;
  }
  __aicore__ inline int64_t KeyAt(int32_t row) const {
    return (int64_t{firstKey + row} * sizes.kvHeads + head / (sizes.heads / sizes.kvHeads)) * sizes.dim;
  }

  int32_t firstQuery = 0, firstKey = 0, slot = 0;

 private:
  // Late queries see the most keys. Their jobs are dealt first, to and fro, so that the blocks get equal work.
  // Keep the ragged jobs first: a vector core with no rows signals without waiting for its earlier loads.
  __aicore__ inline void BeginJob() {
    const int32_t blocks = GetBlockNum(), job = round * blocks + (round % 2 == 0 ? block : blocks - 1 - block);
    ++round;
    head = job % sizes.heads;
    firstQuery = ((sizes.tokens + TILE - 1) / TILE - 1 - job / sizes.heads) * TILE;
    firstKey = 0;
    endKey = tuning.skip ? firstQuery + Queries() : sizes.tokens;
  }

  Sizes sizes;
  Tuning tuning;
  GM_ADDR workspace;
  int32_t block, round = 0, head = 0, endKey = 0;
};

}  // namespace attention
