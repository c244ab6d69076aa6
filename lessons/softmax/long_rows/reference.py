import numpy as np


def check(answer, rng, rows, columns, blocks):
    x = (rng.normal(0, 2, (rows, columns)) + np.resize([300, -300, 0], (rows, 1))).astype(np.float32)
    x[-1, 0] += 200
    y = np.full_like(x, np.nan)
    powers = np.exp(x.astype(np.float64))
    expected = powers / powers.sum(axis=1, keepdims=True)
    # In a long row every result is tiny, and the default atol would pass zeros.
    answer.long_softmax[blocks](x, y, rows, columns).expect(y, expected, rtol=1e-4, atol=1e-12)
