import numpy as np
from ml_dtypes import bfloat16


def check(answer, rng, length):
    x = (rng.uniform(0.5, 1.5, length) * rng.choice([1, 1, -3, 700], length)).astype(bfloat16)
    y = np.full_like(x, np.nan)
    exact = x.astype(np.float64) ** 2 - x.astype(np.float64)
    answer.parabola[1](x, y, length).expect(y, exact.astype(bfloat16), rtol=0, atol=0)
