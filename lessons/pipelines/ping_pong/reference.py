import numpy as np


def check(answer, rng, length, blocks):
    x = rng.normal(size=length).astype(np.float32)
    y = np.full_like(x, np.nan)
    expected = np.exp(-(x.astype(np.float64) ** 2) / 2)
    answer.gauss[blocks](x, y, length).expect(y, expected)
