import numpy as np


def check(answer, rng, rows, columns):
    # Their sums are exact in float, in any order.
    x = (rng.integers(-(2**14), 2**14, (rows, columns)) / 64).astype(np.float32)
    sums = np.full(rows, np.nan, np.float32)
    expected = x.sum(axis=1, dtype=np.float64)
    run = answer.row_sums[1](x, sums, rows, columns).expect(sums, expected)
    count = activity.vector_instructions if (activity := run.launches[0].activity) else 0
    answer.require(count <= 4, f"The numbers are right, but they took {count} vector instructions. One is enough.")
