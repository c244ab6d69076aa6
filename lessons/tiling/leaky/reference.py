import numpy as np


def check(answer, rng, length, tile, blocks, dtype):
    x = rng.normal(size=length).astype(dtype)
    x[3::50], x[7::50] = np.inf, -np.inf
    y = np.full_like(x, np.nan)
    run = answer.leaky.instantiate(x.dtype)[blocks](x, y, 0.125, {"length": length, "tile": tile})
    run.expect(y, np.where(x >= 0, x, 0.125 * x.astype(np.float64)))
