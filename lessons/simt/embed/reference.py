import numpy as np


def check(answer, rng, count, width, blocks):
    table = rng.normal(size=(300, width)).astype(np.float32)
    ids = rng.integers(0, len(table), count, np.int32)
    out = np.full((count, width), np.nan, np.float32)
    answer.embed[blocks, 512](out, table, ids, count, width).expect(out, table[ids])
