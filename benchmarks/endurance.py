"""2,000 edit-and-run rounds in one shell, which keeps its results as a notebook does. Nothing may keep growing."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

import numpy as np
import psutil

from benchmarks.harness import ADD, ADD_CALL, Ratio, edited, shell
from hub_kernel_ext.base.folders import cache_folder

ROUNDS = 2000
CACHE_BYTES = 20_000_000


def _peaks(rounds: int, cache: Path) -> list[float]:
    """The most memory, file descriptors and cache seen, looking every twentieth round."""
    samples = []
    for number in range(rounds):
        with redirect_stdout(io.StringIO()):
            shell().run_cell(f'%%ascendc --run "{ADD_CALL}"\n{edited(ADD)}', store_history=True).raise_error()
        if number % 20 == 19:
            family = [psutil.Process(), *psutil.Process().children()]
            memory = sum(member.memory_info().rss for member in family)
            stored = sum(path.stat().st_size for path in cache.rglob("*") if path.is_file())
            samples.append((memory / 1e6, sum(member.num_fds() for member in family), stored / 1e6))
    return [max(column) for column in zip(*samples, strict=True)]


def ratios() -> Iterator[Ratio]:
    x = np.arange(65536, dtype=np.float32)
    shell().user_ns.update(x=x, y=x / 3, z=np.zeros_like(x))
    variables = {"ASCENDC_HUB_PREBUILT": str(cache_folder()), "ASCENDC_HUB_CACHE_BYTES": str(CACHE_BYTES)}
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, variables, ASCENDC_HUB_CACHE=cache):
        first, second = (_peaks(ROUNDS // 2, Path(cache)) for _ in range(2))
    for what, unit, early, late in zip(
        ("memory", "file descriptors", "cache"), ("MB", "", "MB"), first, second, strict=True
    ):
        yield Ratio(f"Peak {what}, edits 1001 to 2000", late, "edits 1 to 1000", early, 1.25, unit)
