import numpy as np


def check(answer, rng, count):
    x = rng.normal(size=count).astype(np.float32)
    y, factor = np.full_like(x, np.nan), np.float32(rng.uniform(2, 5))
    answer.run_scale[1](x, y, count, factor).expect(y, x.astype(np.float64) * factor)
