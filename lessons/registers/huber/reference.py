import numpy as np


def check(answer, rng, count):
    x = rng.normal(scale=2, size=count).astype(np.float32)
    y, delta = np.full_like(x, np.nan), np.float32(rng.uniform(1.2, 1.8))
    size = np.abs(x.astype(np.float64))
    expected = np.where(size <= delta, size**2 / 2, delta * (size - delta / 2))
    answer.run_huber[1](x, y, count, delta).expect(y, expected)
