import numpy as np


def check(answer, rng, rows, columns):
    x = rng.uniform(1, 2, (rows, columns)).astype(np.float32)
    sums = np.full(rows, np.nan, np.float32)
    answer.row_sums[1](x, sums, rows, columns).expect(sums, x.sum(axis=1, dtype=np.float64))
