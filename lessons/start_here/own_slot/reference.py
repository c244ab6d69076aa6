import numpy as np


def check(answer, rng, blocks):
    out = rng.integers(-99, 0, 16 * blocks, dtype=np.int32)
    expected = out.copy()
    expected[::16] = np.arange(blocks) ** 2
    answer.squares[blocks](out).expect(out, expected, partial=True)
