import numpy as np


def check(answer, rng, length, blocks):
    x = rng.normal(size=length).astype(np.float32)
    z = np.full_like(x, np.nan)
    expected = (x.astype(np.float64) + 1) / 2
    answer.halve_and_shift[blocks](x, z, length).expect(z, expected)
