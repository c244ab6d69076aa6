import numpy as np


def check(answer, rng, groups):
    x = (rng.normal(size=(groups, 64)) * rng.uniform(0.01, 100, (groups, 1))).astype(np.float32)
    x[[0, -1], [0, -1]] = -1.5 * np.abs(x[[0, -1]]).max(axis=1)
    q, scale = np.full(x.shape, -128, np.int8), np.full(groups, np.nan, np.float32)
    step = np.abs(x.astype(np.float64)).max(axis=1) / 127
    run = answer.quantise_groups[1](x, q, scale, groups)
    run.expect(scale, step, atol=0).expect(q, x / step[:, None], atol=0.501)
