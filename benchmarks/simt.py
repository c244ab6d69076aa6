"""A checked SIMT Add of 1M floats, as a whole Python call, against NumPy."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.harness import Ratio, medians, run_cell, shell

LENGTH = 1 << 20
SOURCE = """#include "simt_api/asc_simt.h"

__global__ void one_each(const float* x, const float* y, float* z, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) z[i] = x[i] + y[i];
}

__global__ void in_strides(const float* x, const float* y, float* z, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) z[i] = x[i] + y[i];
}
"""


def ratios() -> Iterator[Ratio]:
    run_cell("ascendc", "--soc Ascend950", SOURCE)
    x, y, z = (np.random.default_rng(seed).random(LENGTH, np.float32) for seed in range(3))
    for name, blocks, way in (("one_each", 1024, "a thread for each"), ("in_strides", 64, "a loop in each thread")):
        launch = partial(shell().user_ns[name][blocks, 1024], x, y, z, LENGTH)
        z[:] = 0
        launch()
        assert np.array_equal(z, x + y)
        whole, numpy = medians(launch, lambda: np.add(x, y, out=z))
        yield Ratio(f"SIMT Add of 1M floats, {way}", whole, "`np.add`", numpy, 400)
