"""A checked Add of 4M floats on 8 cores, against NumPy and, where it is installed, Triton's interpreter."""

import importlib.util
import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import psutil

from benchmarks.harness import ADD, Ratio, medians, run_cell, shell

LENGTH = 4 << 20


def _launcher(length: int, tile: int, inside: list[float]) -> tuple[Callable[[], None], Callable[[], object]]:
    run_cell("ascendc", "", ADD)
    add = shell().user_ns["add"]
    x, y, z = (np.random.default_rng(seed).random(length, np.float32) for seed in range(3))

    def launch() -> None:
        inside.append(add[8](x, y, z, {"length": length, "tile": tile}).host_seconds)

    launch()
    assert np.array_equal(z, x + y)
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


def ratios() -> Iterator[Ratio]:
    for tile, target in ((4096, 5), (128, 20)):
        inside: list[float] = []
        whole, numpy = medians(*_launcher(LENGTH, tile, inside), rounds=15)
        yield Ratio(f"Add, tile {tile}: inside the launch", statistics.median(inside), "`np.add`", numpy, target)
        if tile == 4096:
            yield Ratio("Add, tile 4096: the whole Python call", whole, "`np.add`", numpy, 20)
    if importlib.util.find_spec("triton"):
        triton, numpy = medians(_triton(), _launcher(LENGTH, 4096, [])[1], rounds=3)
        yield Ratio("The same Add in Triton's interpreter", triton, "`np.add`", numpy)
    large, small = medians(*(_launcher(length, 4096, [])[0] for length in (10 * LENGTH, LENGTH)), rounds=5)
    yield Ratio("Add of ten times the elements", large, "Add of 4M", small, 12)
    # In a fresh process, whose peak is this run's alone.
    peak: Any = subprocess.check_output([sys.executable, "-m", __name__])
    allowed = 3 * (3 * 10 * LENGTH * 4) / 1e6 + 200
    yield Ratio("Its peak memory, notebook and worker", int(peak) / 1e6, "3 x the arrays + 200 MB", allowed, 1, "MB")


if __name__ == "__main__":
    _launcher(10 * LENGTH, 4096, [])
    print(sum(map(_peak_bytes, [psutil.Process(), *psutil.Process().children()])))
