import numpy as np


def check(answer, rng, k):
    a, b = (rng.integers(-8, 9, shape).astype(np.float16) for shape in ((16, k), (k, 16)))
    c = np.full((16, 16), np.nan, np.float32)
    expected = a.astype(np.float64) @ b
    answer.deep[1](a, b, c, k).expect(c, expected)
