import ml_dtypes  # noqa: F401 (it teaches NumPy the name "bfloat16")
import numpy as np

TOLERANCES = {"float16": 2e-3, "bfloat16": 2e-2}


def check(answer, rng, batches, sizes, dtype):
    m, k, n = sizes
    a = (2 * rng.random((*batches[:2], m, k), np.float32) - 1).astype(dtype)
    b = ((rng.random((*batches[2:], k, n), np.float32) - 0.5) * (12 / k**0.5)).astype(dtype)
    bias = rng.uniform(-2, 2, n).astype(np.float32)
    bias[3:5] = [-100, 100][: max(n - 3, 0)]
    z = a.astype(np.float64) @ b.astype(np.float64) + bias
    answer.batch_dense(a, b, bias).expect(z / (1 + np.exp(-z)), rtol=TOLERANCES[dtype], atol=TOLERANCES[dtype])
