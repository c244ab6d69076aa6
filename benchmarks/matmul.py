"""A checked half Matmul of 1024 x 2048 x 512, against NumPy's float32 product on one thread."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Ratio, medians, run_cell, shell
from hub_kernel_ext.base.paths import KERNELS

M, N, K = 1024, 2048, 512


def ratios() -> Iterator[Ratio]:
    run_cell("ascendc", "", (KERNELS / "matmul.asc").read_text())
    kernel = shell().user_ns["matmul_half"]
    rng = np.random.default_rng(0)
    a, b = (rng.integers(-8, 8, shape).astype(np.float32) for shape in ((M, K), (K, N)))
    a16, b16, c, expected = a.astype(np.float16), b.astype(np.float16), *np.zeros((2, M, N), np.float32)
    ours, numpy = medians(lambda: kernel[24](a16, b16, c, M, N, K), lambda: np.matmul(a, b, out=expected))
    assert np.array_equal(c, expected)
    yield Ratio("Half Matmul, 1024 x 2048 x 512: the whole Python call", ours, "float32 `np.matmul`", numpy, 1.5)
