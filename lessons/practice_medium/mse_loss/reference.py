import numpy as np

TOLERANCES = {"float32": 1e-4, "float16": 2e-3}


def check(answer, rng, shape, reduction, dtype):
    x, target = (rng.random((2, *shape), np.float32) * 4 - 2).astype(dtype)
    # So that one lost element shows. In a long mean, these squares alone are too much for a half.
    far = 300 if reduction == "mean" and x.size > 50 else 40
    x.flat[0], x.flat[-1] = far, -far
    squares = (x.astype(np.float64) - target) ** 2
    expected = {"none": squares, "sum": squares.sum(), "mean": squares.mean()}[reduction]
    y = answer.mse_loss(x, target, **({} if reduction == "mean" else {"reduction": reduction}))
    y.expect(np.atleast_1d(expected), rtol=TOLERANCES[dtype], atol=1e-7)
