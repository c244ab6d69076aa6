import numpy as np

TOLERANCES = {"float32": 1e-4, "float16": 2e-3}


def check(answer, rng, sizes, p, dtype):
    m, n, depth = sizes
    x1, x2 = (rng.integers(-102_000, 102_000, (each, depth)) / 1024 for each in (m, n))
    if n > 2:
        x1[-1, -1] = 0.5
        x2[1] = x2[2] = x1[-1]
        x2[2, -1] += 1 / 1024
    x1, x2 = x1.astype(dtype), x2.astype(dtype)
    expected = np.linalg.norm(x1.astype(np.float64)[:, None] - x2, ord=p, axis=-1)
    answer.cdist(x1, x2, p).expect(expected, rtol=TOLERANCES[dtype], atol=0)
