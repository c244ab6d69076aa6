import numpy as np


def check(answer, rng, length):
    x = rng.normal(size=length).astype(np.float32)
    z = np.full_like(x, np.nan)
    expected = x.astype(np.float64) ** 2
    answer.square[1](x, z, length).expect(z, expected)
