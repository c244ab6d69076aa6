import numpy as np


def check(answer, rng, length, tile, blocks):
    x = rng.normal(size=length).astype(np.float32)
    y = np.full_like(x, np.nan)
    expected = np.abs(x)
    answer.magnitude[blocks](x, y, {"length": length, "tile": tile}).expect(y, expected)
