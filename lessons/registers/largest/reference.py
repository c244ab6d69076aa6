import numpy as np


def check(answer, rng, count):
    for place in {0, count // 2, count - 1}:
        x = rng.uniform(-9, -5, count).astype(np.float32)
        x[place] = rng.uniform(-4, -1)
        y = np.full(1, np.nan, np.float32)
        answer.run_largest[1](x, y, count).expect(y, x[[place]])
