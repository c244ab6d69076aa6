import math

import numpy as np


def check(answer, rng, length, dtype, least):
    x = rng.integers(-9, 9, length).astype(dtype)
    bound = np.float32(least) if dtype == "float32" else max(math.ceil(least), -(2**31))
    y = answer.clamp(x, min=least).expect(np.maximum(x, bound))
    if y.tiling:
        answer.require(y.tiling.blocks <= 48, f"{y.tiling.blocks} blocks are more than the chip has cores.")
        answer.require(length < 10**6 or y.tiling.blocks > 1, "A million elements deserve more than one core.")
