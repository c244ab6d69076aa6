import numpy as np


def check(answer, rng, shape, blocks):
    m, n, k = shape
    a, w = (rng.integers(-8, 9, (rows, k)).astype(np.float16) for rows in (m, n))
    c = np.full((m, n), np.nan, np.float32)
    expected = a.astype(np.float64) @ w.T
    answer.linear[blocks](a, w, c, m, n, k).expect(c, expected)
