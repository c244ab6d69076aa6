import numpy as np


def check(answer, rng, length, blocks):
    x = rng.standard_normal(length, np.float32)
    y = np.full_like(x, np.nan)
    expected = np.exp(-np.abs(x, dtype=np.float64))
    answer.envelope[blocks](x, y, length).expect(y, expected)
