import numpy as np


def check(answer, rng, shape, diagonal, dtype):
    x = rng.normal(size=shape).astype(dtype)
    x.flat[3::11], x.flat[5::13] = np.nan, -np.inf
    y = answer.tril(x, diagonal) if diagonal else answer.tril(x)
    y.expect(np.tril(x, diagonal), rtol=0, atol=0)
