import numpy as np


def check(answer, rng, shape, axis):
    # About half of the maxima are tied, and about half are negative.
    length = shape[axis]
    x = rng.integers(0, length // 2 + 2, shape, np.int32).astype(np.float32)
    lanes = np.moveaxis(x, axis, -1)
    kinds = rng.permutation(x.size // length).reshape(lanes.shape[:-1])
    lanes -= (kinds % 2 * length + 0.25)[..., None]
    lanes[kinds % 7 == 1] = -np.inf
    lanes[kinds % 7 == 2, -1] = np.inf
    expected = [x.max(axis, keepdims=True), x.argmax(axis, keepdims=True)]
    answer.max_with_index(x, axis).expect(expected, rtol=0, atol=0)
