import numpy as np


def check(answer, rng, length, tile, blocks, dtype):
    x = (rng.normal(size=length) * rng.choice([1, 1, 0.01, 1000], length)).astype(dtype)
    x[3::50], x[7::50] = np.inf, -np.inf
    y, slope = np.full_like(x, np.nan), float(rng.choice([0.125, 0.75, 1.5]))
    expected = np.where(x >= 0, x, slope * x.astype(np.float64))
    run = answer.leaky.instantiate(x.dtype)[blocks](x, y, slope, {"length": length, "tile": tile})
    run.expect(y, expected, atol=1e-7)
