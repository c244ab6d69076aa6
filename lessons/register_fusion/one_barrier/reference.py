import numpy as np


def check(answer, rng, rows, columns, rounds):
    x = rng.normal(size=(rows, columns)).astype(np.float32)
    y, powers = np.full_like(x, np.nan), np.exp(x.astype(np.float64))
    answer.run_normalise[1](x, y, rows, columns, rounds).expect(y, powers / powers.sum(axis=1, keepdims=True))
