import numpy as np

WORKSPACE = np.zeros(16 << 20, np.uint8)


def check(answer, rng, shape, blocks):
    m, n, k = shape
    a, b = (rng.integers(-8, 9, each).astype(np.float16) for each in ((m, k), (k, n)))
    bias, c = (rng.integers(-400, 400, n) / 8).astype(np.float32), np.full((m, n), np.nan, np.float32)
    expected = np.maximum(a.astype(np.float64) @ b + bias, 0)
    answer.may_write(WORKSPACE)
    run = answer.dense_relu[blocks](a, b, bias, c, WORKSPACE, m, n, k)
    run.expect(c, expected)
