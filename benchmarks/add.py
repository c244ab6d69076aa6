"""A checked Add of 4M floats on 8 cores, as a whole Python call, against NumPy and Triton's interpreter."""

import importlib.util
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import psutil

from benchmarks.harness import ADD, Ratio, medians, run_cell, shell

LENGTH = 4 << 20
SCALAR = """#include "kernel_operator.h"
using namespace AscendC;

__global__ __vector__ void by_calls(__gm__ float* x, __gm__ float* y, __gm__ float* z, uint32_t length) {
  GlobalTensor<float> xs, ys, zs;
  xs.SetGlobalBuffer(x);
  ys.SetGlobalBuffer(y);
  zs.SetGlobalBuffer(z);
  const uint32_t share = length / GetBlockNum(), first = share * GetBlockIdx();
  for (uint32_t i = first; i < first + share; ++i) zs.SetValue(i, xs.GetValue(i) + ys.GetValue(i));
}

__global__ __vector__ void by_pointers(__gm__ float* x, __gm__ float* y, __gm__ float* z, uint32_t length) {
  const uint32_t share = length / GetBlockNum(), first = share * GetBlockIdx();
  for (uint32_t i = first; i < first + share; ++i) z[i] = x[i] + y[i];
}
"""


def _launcher(length: int, tile: int) -> tuple[Callable[[], None], Callable[[], object]]:
    run_cell("ascendc", "", ADD)
    add = shell().user_ns["add"]
    x, y, z = (np.random.default_rng(seed).random(length, np.float32) for seed in range(3))

    def launch() -> None:
        add[8](x, y, z, {"length": length, "tile": tile})

    launch()
    assert np.array_equal(z[::1021], x[::1021] + y[::1021])
    return launch, lambda: np.add(x, y, out=z)


def _triton() -> Callable[[], object]:
    os.environ["TRITON_INTERPRET"] = "1"
    import torch

    from benchmarks._triton_add import add

    x, y, z = torch.rand(3, LENGTH)
    return lambda: add[(LENGTH // 4096,)](x, y, z, TILE=4096)


def _peak_bytes(process: psutil.Process) -> int:
    with open(f"/proc/{process.pid}/status") as lines:
        return 1024 * next(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))


def _scalar_ratios() -> Iterator[Ratio]:
    run_cell("ascendc", "", SCALAR)
    x, y, z = (np.random.default_rng(seed).random(LENGTH, np.float32) for seed in range(3))
    for name, way in (("by_calls", "`GetValue` and `SetValue`"), ("by_pointers", "pointers")):
        launch = partial(shell().user_ns[name][8], x, y, z, LENGTH)
        z[:] = 0
        launch()
        assert np.array_equal(z, x + y)
        whole, numpy = medians(launch, lambda: np.add(x, y, out=z))
        yield Ratio(f"Add as a scalar loop, with {way}", whole, "`np.add`", numpy, 200)


def ratios() -> Iterator[Ratio]:
    for tile, target in ((4096, 5), (128, 10)):
        whole, numpy = medians(*_launcher(LENGTH, tile), rounds=25)
        yield Ratio(f"Add, tile {tile}", whole, "`np.add`", numpy, target)
    yield from _scalar_ratios()
    if importlib.util.find_spec("triton"):
        triton, numpy = medians(_triton(), _launcher(LENGTH, 4096)[1], rounds=3)
        yield Ratio("The same Add in Triton's interpreter", triton, "`np.add`", numpy)
    large, small = medians(*(_launcher(length, 4096)[0] for length in (10 * LENGTH, LENGTH)), rounds=5)
    yield Ratio("Add of ten times the elements", large, "Add of 4M", small, 11)
    arrays = 3 * 10 * LENGTH * 4
    # In fresh processes, whose peaks are those of one launch.
    peak, idle = (
        int(subprocess.check_output([sys.executable, "-m", __name__, str(n)])) for n in (10 * LENGTH, 8 * 4096)
    )
    extra = (peak - idle - arrays) / 1e6
    yield Ratio("Its peak memory, beyond its arrays and a tiny launch", extra, "its arrays", arrays / 1e6, 1.5, "MB")


if __name__ == "__main__":
    _launcher(int(sys.argv[1]), 4096)[0]()
    print(sum(map(_peak_bytes, [psutil.Process(), *psutil.Process().children()])))
