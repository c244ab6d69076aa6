import numpy as np


def check(answer, rng, columns, blocks):
    x = (rng.uniform(-1, 1, (blocks, columns)) * rng.uniform(0.01, 100, (blocks, 1))).astype(np.float32)
    x[[0, 1], [0, -1]] = -1.5 * np.abs(x[:2]).max(axis=1)
    q, scale = np.full(x.shape, -128, np.int8), np.full(blocks, np.nan, np.float32)
    step = np.abs(x.astype(np.float64)).max(axis=1) / 127
    run = answer.quantise_rows[blocks](x, q, scale, columns)
    run.expect(scale, step, atol=0).expect(q, x / step[:, None], atol=0.501)
