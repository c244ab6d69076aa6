import numpy as np


def check(answer, rng, length):
    x = rng.uniform(-0.8, 1.1, length).astype(np.float32)
    y = np.full_like(x, np.nan)
    answer.series[1](x, y, length).expect(y, np.polyval(np.ones(13), x.astype(np.float64)))
