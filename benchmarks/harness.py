"""What the benchmarks share. Each one times both sides of a ratio in the same run, turn about."""

import io
import statistics
import time
import uuid
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from hub_kernel_ext.base.paths import KERNELS

ADD = (KERNELS / "add.asc").read_text()
ADD_CALL = "add[8](x, y, z, {'length': x.size, 'tile': 4096}).expect(z, x + y)"


class Ratio(NamedTuple):
    what: str
    ours: float
    against: str
    theirs: float
    target: float | None = None  # the most that the ratio may be
    unit: str = "s"

    @property
    def misses(self) -> bool:
        return self.target is not None and self.ours > self.target * self.theirs

    def __str__(self) -> str:
        ours, theirs = (
            f"{1000 * each:.1f} ms" if self.unit == "s" else f"{each:.0f} {self.unit}" for each in self[1:4:2]
        )
        target = "" if self.target is None else f"{self.target:.3g}{' (missed)' * self.misses}"
        return f"| {self.what} | {ours} | {self.against} | {theirs} | {self.ours / self.theirs:.2f} | {target} |"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def medians(*works: Callable[[], object], rounds: int = 9) -> list[float]:
    """The median time of each piece of work, after a round that warms it up."""
    times = [[seconds(work) for work in works] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:], strict=True)]


@cache
def shell() -> InteractiveShell:
    instance = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    instance.run_line_magic("load_ext", "hub_kernel_ext")
    return instance


def run_cell(magic: str, line: str, body: str) -> Any:
    """Runs a cell and renders its result, as a notebook would."""
    with redirect_stdout(io.StringIO()):
        result = shell().run_cell_magic(magic, line, body)
    shell().display_formatter.format(result)
    return result


def edited(source: str, comment: str = "//") -> str:
    """The source with a change that no cache has seen."""
    return f"{source}\n{comment} {uuid.uuid4()}\n"


def edit_to_result() -> None:
    """The unit that several targets are stated in: a changed Add cell, built, run, checked and drawn."""
    x = np.arange(65536, dtype=np.float32)
    shell().user_ns.update(x=x, y=x / 3, z=np.zeros_like(x))
    run_cell("ascendc", f'--run "{ADD_CALL}"', edited(ADD))
