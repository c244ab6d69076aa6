import numpy as np


def check(answer, rng, rows, columns):
    # Far below zero, padding outweighs the row unless it is left out. Far above, exp overflows.
    x = (rng.normal(0, 2, (rows, columns)) + np.resize([0, -300, 300, -1e6, 0], (rows, 1))).astype(np.float32)
    y = np.full_like(x, np.nan)
    powers = np.exp(x.astype(np.float64) - x.max(axis=1, keepdims=True))
    expected = powers / powers.sum(axis=1, keepdims=True)
    answer.small_softmax[1](x, y, rows, columns).expect(y, expected)
