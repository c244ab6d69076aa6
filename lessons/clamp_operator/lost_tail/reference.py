import numpy as np


def check(answer, rng, length):
    x, least = rng.normal(size=length).astype(np.float32), np.float32(rng.uniform(-1, 1))
    expected = np.maximum(x, least)
    answer.clamp(x, min=float(least)).expect(expected, rtol=0, atol=0)
