import numpy as np


def check(answer, rng, rows, longest, blocks):
    starts = np.cumsum([0, *rng.integers(0, longest + 1, rows - 1), longest], dtype=np.int32)
    values = rng.integers(1, 100, starts[-1]).astype(np.float32)
    sums = np.full(rows, np.nan, np.float32)
    expected = np.diff(np.cumsum([0, *values], dtype=np.float64)[starts])
    answer.ragged_sums[blocks, 256](sums, values, starts, rows).expect(sums, expected)
