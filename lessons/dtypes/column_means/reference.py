import numpy as np


def check(answer, rng, rows, columns):
    x = rng.uniform(0, 1000, (rows, columns)).astype(np.float16)
    means = np.full(columns, np.nan, np.float16)
    answer.column_means[1](x, means, rows, columns).expect(means, x.mean(axis=0, dtype=np.float64))
