import numpy as np


def check(answer, rng, count):
    x, y = rng.normal(size=(2, count)).astype(np.float32)
    z = np.full_like(x, np.nan)
    run = answer.run(files={"x": x, "y": y, "z": z})
    run.expect(answer.read("z", like=z), 0.25 * (x.astype(np.float64) - y) ** 2)
