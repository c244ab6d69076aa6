import numpy as np
from ml_dtypes import bfloat16


def check(answer, rng, shape, blocks):
    m, n, k = shape
    x, w = (rng.integers(-128, 128, (rows, k), np.int8) for rows in (m, n))
    x_scale, w_scale = (rng.uniform(0.001, 0.1, rows).astype(np.float32) for rows in (m, n))
    expected = x.astype(np.float64) @ w.T.astype(np.float64) * x_scale[:, None] * w_scale
    y, workspace = np.full((m, n), np.nan, bfloat16), np.full((blocks, 128, 256), -1, np.int32)
    answer.may_write(workspace)
    answer.decode[blocks](x, x_scale, w, w_scale, y, workspace, m, n, k).expect(y, expected)
