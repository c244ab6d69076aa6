import numpy as np


def check(answer, rng, rows, columns):
    x = rng.uniform(0, 1000, (rows, columns)).astype(np.float16)
    # One row of thousands barely moves a mean, so each of these columns is zero but for one row.
    for column, row in enumerate([0, rows - 1, rows // 2, 255, 256, 2048, *rng.integers(rows, size=2)], 1):
        x[:, column] = 1000 * (np.arange(rows) == row % rows)
    means = np.full(columns, np.nan, np.float16)
    expected = x.mean(axis=0, dtype=np.float64)
    # Rounding to half costs up to 4.9e-4.
    answer.column_means[1](x, means, rows, columns).expect(means, expected, rtol=6e-4, atol=1e-6)
