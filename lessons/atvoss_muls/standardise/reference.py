import numpy as np


def check(answer, rng, rows):
    x = (rng.normal(size=(rows, 128)) * rng.uniform(1, 5, (rows, 1)) + rng.uniform(-3, 3, (rows, 1))).astype(np.float32)
    z, exact = np.full_like(x, np.nan), x.astype(np.float64)
    run = answer.run(files={"x": x, "z": z})
    expected = (exact - exact.mean(1, keepdims=True)) / exact.std(1, keepdims=True)
    run.expect(answer.read("z", like=z), expected, rtol=1e-4, atol=1e-4)
