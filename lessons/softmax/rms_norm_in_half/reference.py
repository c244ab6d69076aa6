import numpy as np


def check(answer, rng, rows, columns, blocks):
    x = (rng.normal(size=(rows, columns)) * np.resize([1, 1000, 0, 0.01], (rows, 1))).astype(np.float16)
    # In these rows one element is nearly all of the sum.
    x[[4, 7, 8], [0, columns - 1, rng.integers(columns)]] = 3000
    gamma = (rng.uniform(0.5, 2, columns) * rng.choice([-1, 1], columns)).astype(np.float32)
    y = np.full_like(x, np.nan)
    wide, epsilon = x.astype(np.float64), float(rng.uniform(1e-5, 1e-4))
    expected = wide / np.sqrt((wide**2).mean(axis=1, keepdims=True) + epsilon) * gamma
    answer.rms_norm[blocks](x, gamma, y, rows, columns, epsilon).expect(y, expected)
