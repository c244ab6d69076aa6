"""Which core and tile touched which bytes of one tensor."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hub_kernel_ext.views.words import LONGEST_NAME, Span, merged, shortened

READ, WRITE, ATOMIC = range(3)
MOST_RANGES = 200_000

Integers = NDArray[np.int64]


class Sweep(NamedTuple):
    """`repeats` equal tiles of one core, `step` bytes apart: a tile loop. Each has `rows` rows, `pitch` apart."""

    core: int
    use: int
    origin: int
    first_tile: int
    begin: int
    row_bytes: int
    rows: int
    pitch: int
    repeats: int
    step: int
    tile_step: int

    @property
    def last_tile(self) -> int:
        return self.first_tile + (self.repeats - 1) * self.tile_step

    @property
    def is_dense(self) -> bool:
        return self.rows == 1 and (self.repeats == 1 or abs(self.step) <= self.row_bytes)

    @property
    def hull(self) -> Span:
        travel = (self.repeats - 1) * self.step
        reach = (self.rows - 1) * self.pitch + self.row_bytes
        return self.begin + min(0, travel), self.begin + max(0, travel) + reach


class Writes(NamedTuple):
    """Every written range, with who wrote it."""

    begin: Integers
    end: Integers
    core: Integers
    tile: Integers
    use: Integers


class Footprint:
    def __init__(self, record: dict[str, Any]) -> None:
        self.names: list[str] = record["name"].split("/")  # one array may be several arguments
        self.name = shortened(record["name"], LONGEST_NAME)
        self.bytes: int = record["bytes"]
        self.element: int = record["element"] or 1
        self.complete: bool = record["complete"]
        self.sweeps = [Sweep(*row) for row in record["runs"]]
        self.is_output = any(sweep.use != READ for sweep in self.sweeps)
        self._bytes_written: int = record["bytes_written"]
        self._written: list[list[int]] | None = record.get("written")

    def expect_writes(self, element: int) -> None:
        """The learner has checked this tensor as an output, so it is drawn as one even if no core touched it."""
        self.is_output = True
        self.element = self.element if self.sweeps else element

    def of_side(self, writes: bool) -> list[Sweep]:
        return [sweep for sweep in self.sweeps if (sweep.use != READ) == writes]

    def outside(self, writes: bool) -> list[Span]:
        if self.extent == (0, self.bytes):
            return []
        hulls = [sweep.hull for sweep in self.of_side(writes)]
        before = [(begin, min(end, 0)) for begin, end in hulls if begin < 0]
        return merged(before + [(max(begin, self.bytes), end) for begin, end in hulls if end > self.bytes])

    @cached_property
    def extent(self) -> Span:
        """What a picture shows: the tensor, and the nearer part of what was touched around it."""
        margin = self.bytes // 4 + 1
        edges = [0, self.bytes, *(edge for sweep in self.sweeps for edge in sweep.hull)]
        return max(-margin, min(edges)), min(self.bytes + margin, max(edges))

    @cached_property
    def gaps(self) -> list[Span]:
        """Bytes that no core wrote. A workspace has none, nor do writes that were too scattered to record."""
        if self._written is None or "workspace" in self.name.lower():
            return []
        edges = [0, *(edge for written in self._written for edge in written), self.bytes]
        return [(begin, end) for begin, end in zip(edges[::2], edges[1::2], strict=True) if begin < end]

    @cached_property
    def overlaps(self) -> list[Span]:
        """Bytes that several cores wrote, other than atomically."""
        if self._written is not None and self._bytes_written == sum(end - begin for begin, end in self._written):
            return []
        if self.writes is None:
            return []
        begin, end, core, _, _ = (column[self.writes.use == WRITE] for column in self.writes)
        if not begin.size:
            return []
        # Moving each core to addresses of its own lets one pass drop what a core wrote twice itself.
        shift = core * (end.max() - begin.min())
        begin, end = _without_repeats(begin, end, shift)
        order = np.argsort(begin)
        begin, end = begin[order], end[order]
        reached = np.minimum(np.maximum.accumulate(end)[:-1], end[1:])
        shared = begin[1:] < reached
        return merged(zip(begin[1:][shared].tolist(), reached[shared].tolist(), strict=True))

    @cached_property
    def writes(self) -> Writes | None:
        """None if there are none, or more than were recorded or can be listed quickly."""
        sweeps = self.of_side(writes=True)
        sizes = [sweep.repeats * sweep.rows for sweep in sweeps]
        if not self.complete or not 0 < sum(sizes) <= MOST_RANGES:
            return None
        core, use, _, first_tile, begin, row_bytes, rows, pitch, _, step, tile_step = np.repeat(
            np.array(sweeps, np.int64).T, sizes, axis=1
        )
        repeat, row = np.divmod(np.arange(core.size) - np.repeat(np.cumsum(sizes) - sizes, sizes), rows)
        begin = begin + repeat * step + row * pitch
        return Writes(begin, begin + row_bytes, core, first_tile + repeat * tile_step, use)


def _without_repeats(begin: Integers, end: Integers, shift: Integers) -> tuple[Integers, Integers]:
    order = np.argsort(begin + shift)
    begin, end, shift = (begin + shift)[order], (end + shift)[order], shift[order]
    begin[1:] = np.maximum(begin[1:], np.maximum.accumulate(end)[:-1])
    kept = begin < end
    return (begin - shift)[kept], (end - shift)[kept]
