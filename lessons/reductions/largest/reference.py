import numpy as np


def check(answer, rng, length, centre):
    x = rng.normal(centre, 1e4, length).astype(np.float32)
    y = np.full(1, np.nan, np.float32)
    answer.largest[1](x, y, length).expect(y, x.max(keepdims=True), rtol=0, atol=0)
