import numpy as np


def check(answer, rng, shape, count, dtype):
    rows, columns = shape
    # With terms of one sign, the sum of their magnitudes is the result itself.
    x, source = ((1 + 999 * rng.random((each, columns), np.float32)).astype(dtype) for each in (rows, count))
    if dtype == "int32":
        x, source = x * 100_003 - 50_000_000, source - 500
    index = rng.integers(-rows, rows, count, np.int32)
    index[::16] = rows // 2
    index[1:3] = [-rows, rows - 1][: max(count - 1, 0)]
    expected = x.astype(np.float64)
    for row, update in zip(index, source, strict=True):
        expected[row] += update
    answer.index_add(x, index, source).expect(expected, rtol=1e-4 if dtype == "float32" else 0, atol=0)
