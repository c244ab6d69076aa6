"""Which core and tile touched which bytes of one tensor."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hub_kernel_ext.records.trace import Span, Sweep, Tensor
from hub_kernel_ext.views.words import LONGEST_NAME, merged, shortened

MOST_RANGES = 200_000

Integers = NDArray[np.int64]


class Writes(NamedTuple):
    """Every written range, with who wrote it."""

    begin: Integers
    end: Integers
    core: Integers
    tile: Integers
    atomic: Integers


class Footprint:
    def __init__(self, tensor: Tensor, doer: str = "core") -> None:
        self.doer = doer  # what a sweep's `core` counts: in a SIMT kernel, blocks
        self.names = tensor.name.split("/")
        self.name = shortened(tensor.name, LONGEST_NAME)
        self.bytes, self.element = tensor.bytes, tensor.element or 1
        self.sweeps, self.complete = tensor.sweeps, tensor.complete
        self.is_output = any(sweep.writes for sweep in self.sweeps)
        self._bytes_written, self._written = tensor.bytes_written, tensor.written_edges

    def expect_writes(self, element: int) -> None:
        """The learner has checked this tensor as an output, so it is drawn as one even if no core touched it."""
        self.is_output = True
        self.element = self.element if self.sweeps else element

    def of_side(self, writes: bool) -> list[Sweep]:
        return [sweep for sweep in self.sweeps if sweep.writes == writes]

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
        edges = [0, *self._written, self.bytes]
        return [(begin, end) for begin, end in zip(edges[::2], edges[1::2], strict=True) if begin < end]

    @cached_property
    def overlaps(self) -> list[Span]:
        """Bytes that several cores wrote, other than atomically."""
        if self._written is not None and self._bytes_written == sum(self._written[1::2]) - sum(self._written[::2]):
            return []
        if self.writes is None:
            return []
        begin, end, core, _, _ = (column[self.writes.atomic == 0] for column in self.writes)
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
        if not self.complete or any(sweep.scattered for sweep in sweeps) or not 0 < sum(sizes) <= MOST_RANGES:
            return None

        def column(name: str) -> Integers:
            return np.repeat(np.array([getattr(sweep, name) for sweep in sweeps], np.int64), sizes)

        nth: Integers = np.arange(sum(sizes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        repeat, row = nth // column("rows"), nth % column("rows")
        begin = column("begin") + repeat * column("step") + row * column("pitch")
        tile = column("first_tile") + repeat * column("tile_step")
        return Writes(begin, begin + column("row_bytes"), column("core"), tile, column("atomic"))


def _without_repeats(begin: Integers, end: Integers, shift: Integers) -> tuple[Integers, Integers]:
    order = np.argsort(begin + shift)
    begin, end, shift = (begin + shift)[order], (end + shift)[order], shift[order]
    begin[1:] = np.maximum(begin[1:], np.maximum.accumulate(end)[:-1])
    kept = begin < end
    return (begin - shift)[kept], (end - shift)[kept]
