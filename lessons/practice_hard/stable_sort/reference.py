import numpy as np


def check(answer, rng, shape, descending, dtype):
    # Half of the values come from a few, so that ties cross every boundary.
    x = rng.choice([-np.inf, -7.5, 0, 0.25, 65504, np.inf], shape)
    x = np.where(rng.random(shape) < 0.5, x, rng.uniform(1, 2, shape) * rng.choice([-300, -1, 0.01, 5], shape))
    x = x.astype(dtype)
    order = np.argsort(-x if descending else x, axis=-1, kind="stable")
    values, indices = answer.stable_sort(x, descending)
    values.expect(np.take_along_axis(x, order, -1), rtol=0, atol=0)
    indices.expect(order)
