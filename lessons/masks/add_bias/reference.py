import numpy as np


def check(answer, rng, rows, columns):
    x = rng.normal(size=(rows, columns)).astype(np.float32)
    bias = rng.normal(size=columns).astype(np.float32)
    expected = x.astype(np.float64) + bias
    answer.add_bias[1](x, bias, rows, columns).expect(x, expected, partial=True)
