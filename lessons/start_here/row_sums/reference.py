import numpy as np


def check(answer, rng, rows, columns, blocks):
    x = rng.integers(-(2**25), 2**25, (rows, columns), dtype=np.int32)
    sums = rng.integers(-99, 0, 16 * rows, dtype=np.int32)
    expected = sums.copy()
    expected[::16] = x.sum(axis=1, dtype=np.int64)
    answer.row_sums[blocks](x, sums, rows, columns).expect(sums, expected, partial=True)
