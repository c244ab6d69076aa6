import numpy as np

TILE = 2048


def check(answer, rng, tiles, blocks):
    x = rng.normal(size=blocks * tiles * TILE).astype(np.float32)
    y = np.full_like(x, np.nan)
    expected = x.astype(np.float64) ** 2
    answer.square[blocks](x, y, x.size).expect(y, expected)
