import numpy as np


def check(answer, rng, count, largest):
    x, y = rng.uniform(-largest, largest, (2, count)).astype(np.float16)
    x[-3:], y[-3:] = [0, 0.001, -largest], [0, -0.002, largest]
    z = np.full_like(x, np.nan)
    run = answer.run(files={"x": x, "y": y, "z": z})
    run.expect(answer.read("z", like=z), np.hypot(x, y, dtype=np.float64), rtol=2e-3, atol=1e-6)
