import math

import numpy as np

from hub_kernel_ext import core_counts

SYSTEM_WORKSPACE = 16 << 20


def check(answer, rng, length, dtype, least):
    x = rng.integers(-9, 9, length)
    x[1::4] = rng.choice([-(2**31), 1 - 2**31, 2**31 - 129, 2**31 - 1], x[1::4].size)
    x = x.astype(dtype)
    bound = np.float32(least) if dtype == "float32" else min(max(math.ceil(least), -(2**31)), 2**31 - 1)
    expected = np.maximum(x, bound)
    y = answer.clamp(x, min=least) if least else answer.clamp(x)
    y.expect(expected, rtol=0, atol=0)
    if y.tiling:
        cores, busy = core_counts(y.run.soc).vector, y.run.launches[0].activity.output_cores
        answer.require(y.tiling.blocks <= cores, f"{y.tiling.blocks} blocks are more than the chip has cores.")
        has_room = dtype != "int32" or y.tiling.workspace > SYSTEM_WORKSPACE
        answer.require(has_room, "The workspace must have the libraries' 16 MiB as well as the kernel's slots.")
        answer.require(length < 10**6 or busy > 1, "A million elements deserve more than one core.")
