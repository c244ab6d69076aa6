import numpy as np


def check(answer, rng, count, rounds):
    x = rng.normal(size=count).astype(np.float32)
    y, beta = np.full_like(x, np.nan), np.float32(rng.uniform(1.2, 2))
    wide = x.astype(np.float64)
    answer.run_swish[1](x, y, count, beta, rounds).expect(y, wide / (1 + np.exp(-beta * wide)))
