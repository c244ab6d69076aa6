import numpy as np


def check(answer, rng, shape, pads, value, dtype):
    x = (rng.random(shape, np.float32) + 1).astype(dtype)
    expected = np.pad(x, [*[(0, 0)] * (x.ndim - 2), pads[2:], pads[:2]], constant_values=value)
    y = answer.constant_pad(x, pads, value) if value else answer.constant_pad(x, pads)
    y.expect(expected, rtol=0, atol=0)
