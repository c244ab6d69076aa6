// One expert's rows of x times that expert's w.T, a part at a time. x is [rows, k], w [experts, n, k], y [rows, n].
#pragma once
#include "block_product.h"
#include "moe.h"

class GroupedProduct {
 public:
  __aicore__ inline GroupedProduct(TPipe& pipe, __gm__ bfloat16_t* x, __gm__ bfloat16_t* w, __gm__ bfloat16_t* y,
                                   int32_t n, int32_t k)
      : x(x), w(w), y(y), n(n), k(k) {
    ascendc_assert(n >= 1 && k >= 1 && k <= 65535, "needs n >= 1 and 1 <= k <= 65535\n");
    product.Init(pipe, most);
  }

  // Of an expert that has the rows from `first` to `end`. An empty expert has none.
  __aicore__ inline int32_t Parts(int32_t first, int32_t end) const {
    ascendc_assert(first <= end, "needs ends that never fall\n");
    return CeilDivision(end - first, most.rows) * CeilDivision(n, most.columns);
  }

  __aicore__ inline void Multiply(int64_t expert, int32_t first, int32_t end, int32_t part) {
    const int32_t down = CeilDivision(end - first, most.rows);
    const int32_t row = first + part % down * most.rows, column = part / down * most.columns;
    const int32_t rows = min(most.rows, end - row), columns = min(most.columns, n - column);
    LocalTensor<float> sums =
        product.Multiply(Global(x + int64_t{row} * k), Global(w + (expert * n + column) * k), rows, columns, k);
    Fixpipe(Global(y + int64_t{row} * n + column), sums, AsRows(rows, columns, n, QuantMode_t::F322BF16));
    product.Free(sums);
  }

 private:
  const Blocking most;
  BlockProduct<bfloat16_t> product;
  __gm__ bfloat16_t *x, *w, *y;
  int32_t n, k;
};
