import numpy as np


def check(answer, rng, length):
    x = rng.integers(-400, 400, length).astype(np.float32) / 4
    x[:8] = [0.5, 1.5, 2.5, -0.5, -2.5, 2.4, -2.4, 2.6]
    # The floats next to a tie, and whole numbers so large that adding a half rounds them.
    near = np.nextafter(np.float32([0.5, -0.5, 2.5, -2.5]), np.float32([0, 0, 3, -3]))
    x[-8:] = [*near, 8388609, -8388609, 2e9, -4194304.5]
    y = np.full(length, 12345, np.int32)
    expected = np.trunc(x.astype(np.float64) + np.copysign(0.5, x)).astype(np.int32)
    answer.to_whole[1](x, y, length).expect(y, expected)
