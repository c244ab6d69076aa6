import numpy as np


def check(answer, rng, count):
    x = rng.uniform(300, 900, count).astype(np.float16)
    y, factor = np.full_like(x, np.nan), np.float32(rng.uniform(0.001, 0.01))
    expected = x.astype(np.float64) ** 2 * factor
    answer.run_square[1](x, y, count, factor).expect(y, expected)
    answer.require(np.sum(y != expected.astype(np.float16)) <= 2 + count // 20, "Round to the nearest half.")
