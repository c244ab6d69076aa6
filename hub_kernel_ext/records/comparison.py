"""What one `expect` found."""

import math

from msgspec import Struct

from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.records.trace import Span

Number = bool | int | float | tuple[float, float]  # a pair is a complex number


class Sample(Struct, frozen=True):
    index: int  # in C order
    actual: Number
    expected: Number


class Comparison(Struct, eq=False):
    name: str | None
    shape: tuple[int, ...]
    dtype: str
    itemsize: int
    rtol: float
    atol: float
    wrong_count: int = 0
    largest_error: float = 0
    samples: list[Sample] = []  # the first wrong elements, or else the first
    wrong_ranges: list[Span] = []
    error_map: list[list[float]] = []  # the share of wrong elements in each cell of a coarse grid
    warning: Finding | None = None  # why a pass proves nothing

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def passed(self) -> bool:
        return self.wrong_count == 0
