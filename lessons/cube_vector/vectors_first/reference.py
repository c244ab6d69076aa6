import numpy as np

K = 256


def check(answer, rng, m, n, blocks):
    x, w = rng.integers(-8, 9, (m, K)).astype(np.float16), rng.integers(-128, 128, (n, K), np.int8)
    expected = x.astype(np.float64) @ w.T
    y, workspace = np.full((m, n), np.nan, np.float32), np.full((blocks, 64, K), np.nan, np.float16)
    answer.may_write(workspace)
    answer.w8a16[blocks](x, w, y, workspace, m, n).expect(y, expected)
