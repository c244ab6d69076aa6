import numpy as np


def check(answer, rng, shape, dtype):
    x = (rng.random(shape, np.float32) - 0.5).astype(dtype)
    answer.batch_transpose(x).expect(np.swapaxes(x, -1, -2), rtol=0, atol=0)
