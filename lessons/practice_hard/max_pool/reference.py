import itertools

import numpy as np


def check(answer, rng, shape, pooling, dtype):
    window, stride, padding = pooling
    # Mostly negative, so that a border of zeros shows.
    x = (rng.random(shape, np.float32) - 0.95).astype(dtype)
    padded = np.pad(x, [(0, 0), (0, 0), (padding, padding), (padding, padding)], constant_values=-np.inf)
    squares = np.lib.stride_tricks.sliding_window_view(padded, (window, window), (2, 3))[:, :, ::stride, ::stride]
    expected = np.full(squares.shape[:4], -np.inf, dtype)
    for row, column in itertools.product(range(window), repeat=2):
        np.maximum(expected, squares[..., row, column], out=expected)
    answer.max_pool(x, window, stride, padding).expect(expected, rtol=0, atol=0)
