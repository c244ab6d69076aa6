import numpy as np


def check(answer, rng, rows, columns):
    x = rng.normal(size=(rows, columns)).astype(np.float32)
    y, wide = np.full_like(x, np.nan), x.astype(np.float64)
    expected = wide / np.sqrt(np.mean(wide * wide, axis=1, keepdims=True))
    answer.run_rms_norm[1](x, y, rows, columns, 1 / columns).expect(y, expected)
