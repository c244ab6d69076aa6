import numpy as np


def check(answer, rng, length, blocks):
    x = rng.uniform(-8, 8, length).astype(np.float32)
    y = np.full_like(x, np.nan)
    expected = np.log1p(np.exp(x.astype(np.float64)))
    answer.softplus[blocks](x, y, length).expect(y, expected)
