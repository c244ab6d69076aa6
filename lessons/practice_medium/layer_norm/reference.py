import numpy as np


def check(answer, rng, shape, epsilon, dtype):
    x = rng.random(shape, np.float32)
    x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
    rows = (*shape[:-1], 1)
    offsets = rng.uniform(-1, 1, rows) * (990 if dtype == "float32" else 100)
    # In the smallest rows epsilon matters, and in the largest a square is too much for a half.
    x = ((x + offsets) * 10 ** rng.uniform(-3, 1.7, rows)).astype(dtype)
    weight, bias = rng.uniform(-2, 2, (2, shape[-1])).astype(np.float32)
    wide = x.astype(np.float64)
    centred = wide - wide.mean(-1, keepdims=True)
    expected = centred / np.sqrt((centred**2).mean(-1, keepdims=True) + epsilon) * weight + bias
    y = answer.layer_norm(x, weight, bias, **({} if epsilon == 1e-5 else {"epsilon": epsilon}))
    y.expect(expected, rtol=4e-3, atol=4e-3)
