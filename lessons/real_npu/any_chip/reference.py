import numpy as np


def check(answer, rng, tiles, blocks):
    y, value = np.full(256 * tiles, np.nan, np.float32), np.float32(rng.normal())
    answer.fill[blocks](y, value, tiles).expect(y, value)
