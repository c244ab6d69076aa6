import numpy as np


def check(answer, rng, shape, axis, dtype):
    # The sums of integers go beyond what a float holds exactly.
    most = 2**30 // shape[axis]
    x = rng.integers(-most, most, shape, np.int32) if dtype == "int32" else rng.random(shape, np.float32) - 0.25
    allowed = 0 if dtype == "int32" else 3e-4 * float(np.abs(x).sum(axis).max())
    answer.cumsum(x, axis).expect(
        np.cumsum(x, axis, np.int64 if dtype == "int32" else np.float64), rtol=0, atol=allowed
    )
