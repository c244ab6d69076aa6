import numpy as np

K = 256


def check(answer, rng, m, n, blocks):
    x, w = rng.integers(-8, 9, (m, K)).astype(np.float32), rng.integers(-8, 9, (n, K)).astype(np.float16)
    expected = x.astype(np.float64) @ w.T
    y, workspace = np.full((m, n), np.nan, np.float32), np.full((m, K), np.nan, np.float16)
    answer.may_write(workspace)
    answer.cast_then_multiply[blocks](x, w, y, workspace, m, n).expect(y, expected)
