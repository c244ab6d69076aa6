import numpy as np

SPREADS = {"one busy expert": [1, 0, 0, 240, 2, 0, 5, 8], "one row each": [1] * 256}


def check(answer, rng, width, blocks, sizes=None, spread=None):
    sizes = sizes or SPREADS[spread]
    x, bias = (rng.normal(size=(rows, width)).astype(np.float32) for rows in (sum(sizes), len(sizes)))
    expected = x + np.repeat(bias.astype(np.float64), sizes, axis=0)
    y = np.full_like(x, np.nan)
    answer.expert_bias[blocks](x, bias, np.cumsum(sizes, dtype=np.int32), y, len(sizes), width).expect(y, expected)
