import numpy as np


def check(answer, rng, rows, columns, blocks):
    # Their sums are exact in float, in any order.
    x = (rng.integers(-(2**14), 2**14, (rows, columns)) / 64).astype(np.float32)
    sums = np.zeros(columns, np.float32)
    expected = x.sum(axis=0, dtype=np.float64)
    answer.column_sums[blocks](x, sums, rows, columns).expect(sums, expected)
