import numpy as np


def check(answer, rng, length, tile, blocks):
    x = rng.normal(size=length).astype(np.float32)
    y, factor = np.full_like(x, np.nan), np.float32(rng.uniform(1.25, 3) * rng.choice([-1, 1]))
    expected = factor * x.astype(np.float64)
    answer.scale[blocks](x, y, factor, {"length": length, "tile": tile}).expect(y, expected)
