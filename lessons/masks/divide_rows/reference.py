import numpy as np


def check(answer, rng, rows, columns):
    is_zero = np.arange(rows) % 3 == 1
    # Every row is divided once and left alone once. A divisor that is merely tiny is not zero.
    for zeros in (is_zero, ~is_zero):
        x = rng.normal(size=(rows, columns)).astype(np.float32)
        d = (rng.uniform(0.5, 4, rows) * rng.choice([-1, 1, -1e-30, 1e-30, 1e30], rows)).astype(np.float32)
        d[zeros] *= 0
        expected = x.astype(np.float64) / np.where(d != 0, d, 1)[:, None]
        answer.divide_rows[1](x, d, rows, columns).expect(x, expected, atol=1e-37, partial=True)
