import numpy as np


def check(answer, rng, length):
    x = rng.normal(size=length + 1).astype(np.float32)
    z = np.full(length, np.nan, np.float32)
    expected = np.diff(x.astype(np.float64))
    answer.differences[1](x, z, length).expect(z, expected)
