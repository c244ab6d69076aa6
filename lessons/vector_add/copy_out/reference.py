import numpy as np


def check(answer, rng, tiles, tile, blocks):
    x = rng.normal(size=tiles * tile * blocks).astype(np.float32)
    y = np.full_like(x, np.nan)
    expected = x.astype(np.float64) ** 2
    answer.square[blocks](x, y, tiles, tile).expect(y, expected)
