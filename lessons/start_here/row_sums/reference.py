import numpy as np


def check(answer, rng, rows, columns, blocks):
    x = rng.integers(-1000, 1000, (rows, columns), dtype=np.int32)
    sums = np.full(16 * rows, -1, np.int32)
    expected = sums.copy()
    expected[::16] = x.sum(axis=1, dtype=np.int64)
    answer.row_sums[blocks](x, sums, rows, columns).expect(sums, expected)
