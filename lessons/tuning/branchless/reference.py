import numpy as np


def check(answer, rng, length, blocks):
    # Of every magnitude, so that a threshold other than 0 shows.
    x = (rng.normal(size=length) * 10.0 ** rng.integers(-20, 20, length)).astype(np.float32)
    y = np.full_like(x, np.nan)
    expected = np.where(x > 0, x, x.astype(np.float64) / 8)
    answer.leaky[blocks](x, y, length).expect(y, expected, atol=1e-35)
