import ml_dtypes
import numpy as np

PERIOD = 10007  # a large case repeats this many values, which is quick; a prime, so that no tile lines up with it
TOLERANCES = {"float32": 1e-6, "float16": 1e-3, "bfloat16": 4e-3}


def check(answer, rng, shape, dtype):
    size = 10 ** rng.uniform(-3.9, 4, PERIOD)
    size[3::32], size[4::32] = 0, min(float(ml_dtypes.finfo(dtype).max), 1e30)
    x = (size * rng.choice([-1, 1], PERIOD)).astype(dtype)
    wide = x.astype(np.float64)
    expected = wide / (1 + np.abs(wide))
    answer.softsign(np.resize(x, shape)).expect(np.resize(expected, shape), rtol=TOLERANCES[dtype], atol=0)
