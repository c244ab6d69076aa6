import numpy as np

SIGNED = 1 << 46  # in a packed scale, it asks for int8 and not uint8


def check(answer, rng, shape):
    m, n, k = shape
    x, w = (rng.integers(-128, 128, (rows, k), np.int8) for rows in (m, n))
    scales = (rng.integers(8, 64, n) / 2**14).astype(np.float32)  # few enough bits for Fixpipe to use them all
    y = np.full((m, n), -128, np.int8)
    expected = np.clip(np.rint(x.astype(np.float64) @ w.T * scales), 0, 127)
    run = answer.requantise[1](x, w, scales.view(np.uint32).astype(np.uint64) | SIGNED, y, m, n, k)
    run.expect(y, expected, atol=1)  # a tie may round either way
