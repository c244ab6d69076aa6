import numpy as np


def check(answer, rng, shape, axes):
    # Their sums are exact in float, in any order.
    x = rng.integers(-500, 500, shape).astype(np.float32)
    valid = max(axes) < x.ndim
    expected = x.sum(tuple(axes), np.float64) if valid else np.zeros(1)
    y = np.full(np.shape(expected), np.nan, np.float32).ravel()
    run = answer.run(*shape, "over", *axes, files={"x": x, "y": y})
    answer.require(("returned true" in run.stdout) == valid, f"`Sum` should return {str(valid).lower()}.")
    if valid:
        run.expect(answer.read("y", like=y), np.ravel(expected))
