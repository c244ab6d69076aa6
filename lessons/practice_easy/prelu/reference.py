import math

import numpy as np

ROWS = 101  # a large case repeats this many, which is quick; a prime, so that no tile lines up with it
TOLERANCES = {"float32": 1e-6, "float16": 1e-3}


def check(answer, rng, shape, dtype):
    channels, rows = shape[-1], math.prod(shape[:-1])
    x = (rng.uniform(-1, 1, (ROWS, channels)) * rng.choice([1, 1000], (ROWS, channels))).astype(dtype)
    x[0], x[1, ::2] = -np.abs(x[0]), 0
    weight = rng.uniform(-2, 2, channels).astype(dtype)
    expected = np.where(x > 0, x, weight.astype(np.float64) * x)
    x, expected = (np.tile(each, (rows // ROWS + 1, 1))[:rows].reshape(shape) for each in (x, expected))
    answer.prelu(x, weight).expect(expected, rtol=TOLERANCES[dtype], atol=1e-7)
