import numpy as np


def check(answer, rng, length, blocks):
    x, y = rng.standard_normal((2, length), np.float32)
    z = np.full_like(x, np.nan)
    expected = np.clip(x + y.astype(np.float64) / 2, -1, 1)
    answer.blend[blocks](x, y, z, length).expect(z, expected)
