import numpy as np
from ml_dtypes import bfloat16


def check(answer, rng, shape, blocks):
    m, n, k = shape
    # Eighths keep every sum exact in float, in any order, so the only rounding is the last.
    x, w = (rng.integers(-8, 9, (rows, k), np.int8) / np.float32(8) for rows in (m, n))
    y = np.full((m, n), np.nan, bfloat16)
    expected = x @ w.T
    answer.linear_layer[blocks](x.astype(bfloat16), w.astype(bfloat16), y, m, n, k).expect(y, expected)
