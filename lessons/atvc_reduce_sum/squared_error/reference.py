import numpy as np


def check(answer, rng, count):
    x, y = rng.normal(size=(2, count)).astype(np.float32)
    z, weight = np.full_like(x, np.nan), rng.integers(1, 64) / 64
    expected = weight * (x.astype(np.float64) - y) ** 2
    run = answer.run(weight, files={"x": x, "y": y, "z": z})
    run.expect(answer.read("z", like=z), expected)
