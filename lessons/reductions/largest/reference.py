import numpy as np


def check(answer, rng, length, centre):
    others = rng.normal(centre, 1e4, length).astype(np.float32)
    # The winner leads by the least that a float can, and stands at each edge of a data block, a repeat and a tile.
    edges = [0, 1, 7, 8, 63, 64, 1023, 1024, 2047, 2048, length - 2, length - 1, *rng.integers(length, size=2)]
    for place in sorted({edge % length for edge in (edges if centre == 0 else edges[-1:])}):
        x, y = others.copy(), np.full(1, np.nan, np.float32)
        x[place] = np.nextafter(x.max(), np.float32(np.inf)) if length > 1 else x[place]
        expected = x.max(keepdims=True)
        answer.largest[1](x, y, length).expect(y, expected, rtol=0, atol=0)
