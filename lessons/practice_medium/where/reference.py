import numpy as np


def check(answer, rng, shape, broadcast_axes, dtype):
    x, other = rng.normal(size=(2, *shape)).astype(dtype)
    x.flat[3::11], other.flat[5::13] = np.nan, -np.inf
    conditions = [*shape[: len(shape) - broadcast_axes], *[1] * broadcast_axes]
    condition = (rng.permutation(np.prod(conditions)) % 2 == 0).reshape(conditions)
    answer.where(condition, x, other).expect(np.where(condition, x, other), rtol=0, atol=0)
