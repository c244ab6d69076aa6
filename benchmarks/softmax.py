"""A checked row softmax of 4096 x 1024 floats, against NumPy."""

from collections.abc import Iterator

import numpy as np

from benchmarks.harness import Ratio, medians, run_cell, shell
from hub_kernel_ext.base.paths import KERNELS


def ratios() -> Iterator[Ratio]:
    run_cell("ascendc", "", (KERNELS / "softmax.asc").read_text())
    softmax = shell().user_ns["softmax"].instantiate("float")
    x = np.random.default_rng(0).standard_normal((4096, 1024), np.float32)
    ours, theirs = np.zeros_like(x), np.zeros_like(x)
    plan = {"rows": 4096, "columns": 1024, "tileRows": 8, "scratchBytes": 40 << 10}

    def in_numpy() -> None:
        np.subtract(x, x.max(axis=1, keepdims=True), out=theirs)
        np.exp(theirs, out=theirs)
        np.divide(theirs, theirs.sum(axis=1, keepdims=True), out=theirs)

    whole, numpy = medians(lambda: softmax[8](x, ours, plan), in_numpy, rounds=15)
    np.testing.assert_allclose(ours, theirs, rtol=1e-5)
    yield Ratio("Row softmax of 4096 x 1024: the whole Python call", whole, "NumPy, in place", numpy, 3)
