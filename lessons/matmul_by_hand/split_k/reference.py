import numpy as np


def check(answer, rng, shape, blocks):
    m, n, k = shape
    x, w = (rng.integers(-8, 9, (rows, k)).astype(np.float16) for rows in (m, n))
    y = np.zeros((m, n), np.float32)
    expected = x.astype(np.float64) @ w.T
    answer.router[blocks](x, w, y, m, n, k).expect(y, expected)
