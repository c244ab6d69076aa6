import numpy as np


def check(answer, rng, pairs):
    x = rng.standard_normal(2 * pairs, np.float32)
    x[-2] = abs(x[-2]) * (-1) ** pairs  # the last gate is open in some cases, and shut in others
    y = np.full(pairs, np.nan, np.float32)
    expected = np.maximum(x[0::2].astype(np.float64), 0) * x[1::2]
    answer.gate_pairs[1](x, y, pairs).expect(y, expected)
