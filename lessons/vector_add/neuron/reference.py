import numpy as np


def check(answer, rng, tiles, tile, blocks):
    x = rng.normal(size=tiles * tile * blocks).astype(np.float32)
    a, b = (rng.uniform(0.5, 2, 2) * rng.choice([-1, 1], 2)).astype(np.float32)
    y = np.full_like(x, np.nan)
    expected = np.maximum(a * x.astype(np.float64) + b, 0)
    answer.neuron[blocks](x, y, a, b, tiles, tile).expect(y, expected)
