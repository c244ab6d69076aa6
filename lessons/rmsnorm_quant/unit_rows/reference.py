import numpy as np


def check(answer, rng, rows, columns, blocks):
    x = rng.standard_normal((rows, columns), np.float32)
    x[0, -1] = 30  # much of this row's length
    y = np.full_like(x, np.nan)
    expected = x / np.linalg.norm(x.astype(np.float64), axis=1, keepdims=True)
    answer.unit_rows[blocks](x, y, rows, columns).expect(y, expected)
