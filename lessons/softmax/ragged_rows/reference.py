import numpy as np


def check(answer, rng, rows, columns):
    x = rng.normal(0, 2, (rows, columns)).astype(np.float32)
    y = np.full_like(x, np.nan)
    powers = np.exp(x.astype(np.float64))
    answer.small_softmax[1](x, y, rows, columns).expect(y, powers / powers.sum(axis=1, keepdims=True))
