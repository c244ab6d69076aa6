import numpy as np


def check(answer, rng, length, blocks, threads):
    values = np.where(rng.random(length) < 0.5, 32, rng.integers(0, 256, length)).astype(np.uint8)
    counts = rng.integers(1, 100, 256, np.int32)
    expected = counts + np.bincount(values, minlength=256)
    answer.count_bytes[blocks, threads](counts, values, length).expect(counts, expected, partial=True)
