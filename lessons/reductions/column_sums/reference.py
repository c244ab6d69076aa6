import numpy as np


def check(answer, rng, rows, columns, blocks):
    x = rng.uniform(1, 2, (rows, columns)).astype(np.float32)
    sums = np.zeros(columns, np.float32)
    answer.column_sums[blocks](x, sums, rows, columns).expect(sums, x.sum(axis=0, dtype=np.float64))
