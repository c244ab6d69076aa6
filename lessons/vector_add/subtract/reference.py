import numpy as np


def check(answer, rng, tiles, tile, blocks):
    length = tiles * tile * blocks
    x, y = rng.normal(size=(2, length)).astype(np.float32)
    z = np.full_like(x, np.nan)
    expected = x.astype(np.float64) - y
    answer.sub[blocks](x, y, z, {"length": length, "tile": tile}).expect(z, expected)
