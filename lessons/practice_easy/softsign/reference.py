import ml_dtypes  # noqa: F401 (it teaches NumPy the name "bfloat16")
import numpy as np

TOLERANCES = {"float32": 1e-6, "float16": 1e-3, "bfloat16": 4e-3}


def check(answer, rng, shape, dtype):
    x = (rng.normal(size=shape) * 10 ** rng.uniform(-2, 3, shape)).astype(dtype)
    wide = x.astype(np.float64)
    answer.softsign(x).expect(wide / (1 + np.abs(wide)), rtol=TOLERANCES[dtype], atol=1e-7)
