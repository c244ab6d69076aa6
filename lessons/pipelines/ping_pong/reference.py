import numpy as np


def check(answer, rng, length, blocks):
    x = rng.normal(size=length).astype(np.float32)
    y = np.full_like(x, np.nan)
    answer.gauss[blocks](x, y, length).expect(y, np.exp(-(x.astype(np.float64) ** 2) / 2))
