import numpy as np


def check(answer, rng, count):
    x, y = rng.normal(size=(2, count)).astype(np.float32)
    z, a = np.full_like(x, np.nan), rng.choice([-2.5, -0.75, 1.25, 2.5])
    expected = x.astype(np.float64) * a + y
    run = answer.run(a, files={"x": x, "y": y, "z": z})
    run.expect(answer.read("z", like=z), expected)
