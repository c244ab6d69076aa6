"""A kernel in a built library, and one call of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ascendc_front_end.model import Kernel, Parameter
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.signature import CType
from hub_kernel_ext.runtime.worker import Worker
from hub_kernel_ext.toolchain.build import Build


@dataclass(frozen=True)
class Entry:
    build: Build
    declared: Kernel
    export: str
    types: list[CType]
    instance: str | None = None  # a template's arguments

    @property
    def name(self) -> str:
        return self.declared.name

    @property
    def parameters(self) -> list[Parameter]:
        return self.declared.parameters if self.instance is None else self.declared.instances[self.instance]


class Shape(NamedTuple):
    """What stands in the brackets of a launch."""

    grid: tuple[int, ...]
    threads: tuple[int, ...] = ()  # of a block of a SIMT kernel
    dynamic_bytes: int = 0

    @property
    def extents(self) -> list[int]:
        """Three of the grid, and three of a block."""
        return [extent for each in (self.grid, self.threads) for extent in (*each, 1, 1, 1)[:3]]


@dataclass(frozen=True)
class KernelCall:
    entry: Entry
    product: Path
    shape: Shape

    def make(self, worker: Worker, parameters: list[bytearray], job: Job) -> Mapping[str, Any]:
        worker.load(self.product, job.patience)
        shape, packed = [*self.shape.extents, self.shape.dynamic_bytes], [each.hex() for each in parameters]
        return dict(worker.request("launch", str(self.product), self.entry.export, shape, packed, seconds=job.patience))
