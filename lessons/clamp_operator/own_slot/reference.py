import math

import numpy as np


def check(answer, rng, length, least, dtype):
    x = rng.integers(-(2**31), 2**31, length)
    x[1::4] = rng.choice([-(2**31), -8, -7, -6, -3, -2, 2, 3, 2**24 + 1, 2**31 - 1], x[1::4].size)
    x = x.astype(dtype)
    expected = np.maximum(x, math.ceil(least) if dtype == "int32" else np.float32(least))
    y = answer.clamp(x, min=least).expect(expected, rtol=0, atol=0)
    if y.run.abilities.reports and dtype == "int32":
        # There and back: each element is loaded twice and stored twice.
        has_detour = len(y.run.launches[0].written) > 1 and y.run.bytes_moved >= 4 * x.nbytes
        answer.require(has_detour, "The numbers are right, but the tiles must pass through the workspace.")
        answer.require(length < 10**5 or y.tiling.blocks > 1, "The host must start more than one core here.")
