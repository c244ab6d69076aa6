// Attention for one new token of each sequence, on a vector core. A job is a few heads that share their keys.
#pragma once

#include "attention_rows.h"

namespace attention {

struct PagedCache {
  __gm__ bfloat16_t *k, *v;
  __gm__ int32_t *table, *lengths;
  int32_t kvHeads, dim, page, maxPages;
};

class Decoder {
 public:
  static constexpr int32_t MOST_HEADS = 8;  // of a job

  __aicore__ inline Decoder(TPipe& pipe, PagedCache cache) : math(pipe), cache(cache), dim(cache.dim) {
    tableGm.SetGlobalBuffer(cache.table);
    lengthsGm.SetGlobalBuffer(cache.lengths);
    pipe.InitBuffer(inQueue, 4, KEYS * dim * sizeof(bfloat16_t));
    pipe.InitBuffer(outQueue, 1, MOST_HEADS * dim * sizeof(bfloat16_t));
    pipe.InitBuffer(state, (2 * KEYS * dim + MOST_HEADS * (2 * dim + KEYS + 4)) * sizeof(float));
    wide = state.Get<float>();
    products = wide[KEYS * dim];
    queries = products[KEYS * dim];
    blend = queries[MOST_HEADS * dim];
    scores = blend[MOST_HEADS * dim];
    top = scores[MOST_HEADS * KEYS];
    total = top[MOST_HEADS];
    factor = total[MOST_HEADS];
    sum = factor[MOST_HEADS];
  }

  // Deals out the jobs, each of up to `together` heads.
  __aicore__ inline void Run(__gm__ bfloat16_t* q, __gm__ bfloat16_t* out, int32_t batch, int32_t heads, float scale,
                             int32_t together) {
    const int32_t group = heads / cache.kvHeads, shares = CeilDivision(group, together);
    for (int64_t job = GetBlockIdx(); job < int64_t{batch} * cache.kvHeads * shares; job += GetBlockNum()) {
      const int32_t first = job % shares * together;
      const int64_t at = (job / shares * group + first) * dim;
      sequence = job / shares / cache.kvHeads;
      kvHead = job / shares % cache.kvHeads;
      Attend(q + at, out + at, min(together, group - first), scale);
    }
  }

 private:
  static constexpr int32_t KEYS = LANES;  // in a step, from however many pages

  __aicore__ inline void Attend(__gm__ bfloat16_t* q, __gm__ bfloat16_t* out, int32_t heads, float scale) {
    const int32_t length = lengthsGm.GetValue(sequence);
    ascendc_assert(length >= 1 && length <= int64_t{cache.page} * cache.maxPages,
                   "a length must be from 1 to page * max_pages");
    const LocalTensor<bfloat16_t> in = inQueue.AllocTensor<bfloat16_t>();
    DataCopy(in, Global(q), heads * dim);
    Widen(queries, in, heads);
    Muls(queries, queries, scale, heads * dim);
    Duplicate(top, HIDDEN, heads);
    Duplicate(total, 0.0f, heads);
    Duplicate(blend, 0.0f, heads * dim);
    for (int64_t first = 0; first < length; first += KEYS) {
      const int32_t keys = min(KEYS, int32_t(length - first));
      LoadFromPages(cache.k, first, keys);
      Score(heads, keys);
      math.Weigh(scores, top, factor, sum, heads, KEYS);
      Mul(total, total, factor, heads);
      Add(total, total, sum, heads);
      math.Spread<Apply::MUL>(blend, blend, factor, heads, dim);
      LoadFromPages(cache.v, first, keys);
      Blend(heads, keys);
    }
    math.Spread<Apply::DIV>(blend, blend, total, heads, dim);
    LocalTensor<bfloat16_t> result = outQueue.AllocTensor<bfloat16_t>();
    Cast(result, blend, RoundMode::CAST_RINT, heads * dim);
    outQueue.EnQue(result);
    result = outQueue.DeQue<bfloat16_t>();
    DataCopy(Global(out), result, heads * dim);
    outQueue.FreeTensor(result);
  }

  // One copy for each page. Slots past the sequence's end are never read, since even 0 times NaN is NaN.
  __aicore__ inline void LoadFromPages(__gm__ bfloat16_t* pages, int32_t first, int32_t keys) {
    const LocalTensor<bfloat16_t> in = inQueue.AllocTensor<bfloat16_t>();
    for (int32_t done = 0; done < keys;) {
      const int32_t token = first + done, slot = token % cache.page, rows = min(cache.page - slot, keys - done);
      const int64_t page = tableGm.GetValue(sequence * cache.maxPages + token / cache.page);
      ascendc_assert(page >= 0, "the table must name a page for every token");
      DataCopy(in[done * dim], Global(pages + ((page * cache.page + slot) * cache.kvHeads + kvHead) * dim),
               DataCopyParams(rows, dim / 16, (cache.kvHeads - 1) * dim / 16, 0));
      done += rows;
    }
    Widen(wide, in, keys);
  }

  // scores = queries @ wide.T
  __aicore__ inline void Score(int32_t heads, int32_t keys) {
    const BinaryRepeatParams strides(1, 1, 1, 8, dim / BLOCK, 0);
    for (int32_t head = 0; head < heads; ++head) {
      Mul(products, wide, queries[head * dim], LANES, keys, strides);
      if (dim > LANES) MulAddDst(products, wide[LANES], queries[head * dim + LANES], LANES, keys, strides);
      math.Reduce<Fold::SUM>(scores[head * KEYS], products, keys, LANES);
    }
    if (keys == KEYS) return;
    uint64_t pastTheEnd[2] = {~uint64_t{0} << keys, 0};
    Duplicate(scores, HIDDEN, pastTheEnd, heads, 1, 8);
  }

  // blend += scores @ wide
  __aicore__ inline void Blend(int32_t heads, int32_t keys) {
    for (int32_t head = 0; head < heads; ++head) {
      math.Spread<Apply::MUL>(products, wide, scores[head * KEYS], keys, dim);
      for (int32_t rows = keys; rows > 1; rows -= rows / 2) {
        Add(products, products, products[(rows - rows / 2) * dim], rows / 2 * dim);
      }
      Add(blend[head * dim], blend[head * dim], products, dim);
    }
  }

  __aicore__ inline void Widen(Floats to, LocalTensor<bfloat16_t> in, int32_t rows) {
    inQueue.EnQue(in);
    in = inQueue.DeQue<bfloat16_t>();
    Cast(to, in, RoundMode::CAST_NONE, rows * dim);
    inQueue.FreeTensor(in);
  }

  __aicore__ inline GlobalTensor<bfloat16_t> Global(__gm__ bfloat16_t* at) const {
    GlobalTensor<bfloat16_t> tensor;
    tensor.SetGlobalBuffer(at);
    return tensor;
  }

  Rows math;
  PagedCache cache;
  GlobalTensor<int32_t> tableGm, lengthsGm;
  TQue<TPosition::VECIN, 1> inQueue;
  TQue<TPosition::VECOUT, 1> outQueue;
  TBuf<TPosition::VECCALC> state;
  Floats wide, products;  // a step's keys or values as floats, and those times one head's query or weights
  Floats queries, blend, scores, top, total, factor, sum;
  int64_t sequence = 0;
  int32_t kvHead = 0, dim;
};

}  // namespace attention
