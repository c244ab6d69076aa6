import math

import numpy as np


def check(answer, rng, length, least):
    x = rng.integers(-(2**31), 2**31, length, dtype=np.int32)
    y = answer.clamp(x, min=least).expect(np.maximum(x, math.ceil(least)))
    for launch in y.run.launches:
        if y.run.backend == "sim":
            answer.require(
                len(launch.written) > 1, "The numbers are right, but the tiles must pass through the workspace."
            )
