import numpy as np


def check(answer, rng, rows, columns):
    x = rng.normal(size=(rows, columns)).astype(np.float32)
    d = rng.uniform(0.5, 4, rows).astype(np.float32) * rng.choice(np.float32([-1, 1]), rows)
    d[1::3] = 0
    expected = x.astype(np.float64) / np.where(d != 0, d, 1)[:, None]
    answer.divide_rows[1](x, d, rows, columns).expect(x, expected)
