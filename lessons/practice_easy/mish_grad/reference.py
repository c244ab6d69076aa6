import ml_dtypes
import numpy as np

PERIOD = 10007  # a large case repeats this many values, which is quick; a prime, so that no tile lines up with it
TOLERANCES = {"float16": 1e-3, "bfloat16": 4e-3}


def check(answer, rng, shape, dtype):
    largest = float(ml_dtypes.finfo(dtype).max)
    x = rng.normal(size=PERIOD) * rng.choice([1, 3, 3, 10, 60], PERIOD)
    x[3::16] = rng.choice([0, 1000, -1000, largest, -largest], x[3::16].size)
    x, dy = x.astype(dtype), rng.uniform(-4, 4, PERIOD).astype(dtype)
    wide = x.astype(np.float64)
    t, s = np.tanh(np.logaddexp(0, wide)), np.exp(-np.logaddexp(0, -wide))
    expected = dy.astype(np.float64) * (t + wide * (1 - t * t) * s)
    dx = answer.mish_grad(np.resize(dy, shape), np.resize(x, shape))
    dx.expect(np.resize(expected, shape), rtol=TOLERANCES[dtype], atol=1e-5)
