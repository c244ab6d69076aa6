import numpy as np


def check(answer, rng, length):
    x = rng.normal(size=length).astype(np.float32)
    answer.clamp(x, min=0.25).expect(np.maximum(x, 0.25), rtol=0, atol=0)
