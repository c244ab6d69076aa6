import numpy as np
from ml_dtypes import bfloat16


def check(answer, rng, rows, columns, blocks):
    x, residual = (rng.normal(size=(2, rows, columns)) * np.resize([1, 0.002, 1000, 0, 1], (rows, 1))).astype(bfloat16)
    x[0, -1] = x[-1, 0] = 200  # most of their rows' mean square
    gamma = (rng.uniform(0.5, 2, columns) * rng.choice([-1, 1], columns)).astype(bfloat16)
    eps = float(rng.uniform(1e-6, 1e-5))
    rounded = (x.astype(np.float64) + residual.astype(np.float64)).astype(bfloat16).astype(np.float64)
    expected = rounded / np.sqrt((rounded**2).mean(axis=1, keepdims=True) + eps) * gamma.astype(np.float64)
    y, total = np.full_like(x, np.nan), np.full_like(x, np.nan)
    run = answer.add_rms_norm[blocks](x, residual, gamma, y, total, rows, columns, eps)
    # Half a step of bfloat16 is at most 0.39%.
    run.expect(total, rounded, rtol=0, atol=0).expect(y, expected, rtol=4e-3, atol=0)
