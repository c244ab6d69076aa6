import numpy as np


def check(answer, rng, length, tile, blocks):
    x = rng.normal(size=length).astype(np.float32)
    y = np.full_like(x, np.nan)
    answer.scale[blocks](x, y, 1.5, {"length": length, "tile": tile}).expect(y, 1.5 * x.astype(np.float64))
