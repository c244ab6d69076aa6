import numpy as np


def check(answer, rng, shape):
    m, n, k = shape
    a, b = (rng.integers(-8, 9, each).astype(np.float16) for each in ((m, k), (k, n)))
    c = np.full((m, n), np.nan, np.float32)
    expected = a.astype(np.float64) @ b
    answer.untransposed[1](a, b, c, m, n, k).expect(c, expected)
