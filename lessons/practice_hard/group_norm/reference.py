import numpy as np


def check(answer, rng, shape, groups, eps, dtype):
    images, channels = shape[:2]
    x = rng.random(shape, np.float32).reshape(images * groups, -1)
    # A slope, so that no piece has its group's mean, and elements at likely edges that weigh enough to be missed.
    x += np.linspace(-1.5, 0.5, x.shape[1], dtype=np.float32)
    x[:, [0, min(4095, x.shape[1] - 1), -1]] *= np.sqrt(x.shape[1]) / 4
    x *= 10 ** rng.uniform(-3, 1, (len(x), 1))
    x += rng.uniform(-500, 500, (len(x), 1)) * np.sqrt(x.var(axis=1, keepdims=True) + eps) - x.mean(1, keepdims=True)
    x = x.astype(dtype)
    gamma, beta = rng.uniform(-2, 2, (2, channels)).astype(dtype)
    expected = x - x.mean(axis=1, keepdims=True, dtype=np.float64)
    expected /= np.sqrt(np.square(expected).mean(axis=1, keepdims=True) + eps)
    expected = expected.reshape(shape) * gamma[:, None, None] + beta[:, None, None]
    answer.group_norm(x.reshape(shape), gamma, beta, groups, eps).expect(expected, rtol=2e-3, atol=2e-3)
