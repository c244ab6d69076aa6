"""What a launch wrote to the learner's arrays, and how much of that `expect` has looked at."""

import itertools
import weakref
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from hub_kernel_ext.records.finding import Finding, make_finding, phrase
from hub_kernel_ext.records.run import Unchecked
from hub_kernel_ext.runtime.arrays import as_array, is_numeric, is_tensor
from hub_kernel_ext.runtime.extents import Extent, Spans

_MOST_NAMED_RANGES = 3
_GLANCE = 64
_serials = itertools.count()


@dataclass(eq=False)
class Passed:
    """An array that a launch was given."""

    name: str
    given: weakref.ref[Any]
    extent: Extent
    offsets: Spans  # what was written, as bytes of a dense copy

    @cached_property
    def written(self) -> Spans:
        return self.extent.bytes_at(self.offsets)


@dataclass(eq=False)
class Changes:
    arrays: list[Passed]
    is_exact: bool  # a device shows only the writes that changed a value
    _checked: list[Spans] = field(default_factory=list)
    _serial: int = field(default_factory=lambda: next(_serials))

    def __post_init__(self) -> None:
        _latest.append((self._serial, [each for each in self.arrays if each.offsets]))

    @property
    def written_bytes(self) -> int:
        return sum(each.offsets.size for each in self.arrays)

    def with_writes_of(self, rehearsal: "Changes") -> "Changes":
        """The simulator also saw the writes that left a value as it was."""
        seen = {each.name: each.offsets for each in rehearsal.arrays}
        arrays = [replace(each, offsets=Spans.union([each.offsets, seen[each.name]])) for each in self.arrays]
        return Changes(arrays, rehearsal.is_exact)

    def name_of(self, value: object) -> str | None:
        """Of an array that was passed twice, the later parameter: outputs follow inputs."""
        return next((each.name for each in reversed(self.arrays) if each.given() is value), None)

    def check(self, actual: Any) -> Finding | None:
        """Notes that `actual` was compared. If the launch did not put all of it there, a warning says so."""
        extent, sources = self._origin(actual)
        if extent is None:
            wrote_nothing = self.is_exact and np.size(as_array(actual)) and not any(a.offsets for a in self.arrays)
            return make_finding("unwritten-output.nothing") if wrote_nothing else None
        self._checked.append(looked_at := extent.bytes())
        later = Spans.union([each.written for each in self._later_writes(extent)])
        never = looked_at - Spans.union([each.written for each in sources])
        for case, missing in (("expect", never if self.is_exact else None), ("overwritten", looked_at & later)):
            if missing:
                return _warning(case, sources[-1], extent, extent.elements_in(missing))
        return None

    @property
    def has_checks(self) -> bool:
        return bool(self._checked)

    def unchecked(self) -> Iterator[tuple[Passed, Spans, bool]]:
        """Each array with written bytes that nothing compared: those bytes, and whether any of it was compared."""
        checked = Spans.union(self._checked)
        named: list[Spans] = []
        for each in reversed(self.arrays):
            if each.offsets and (missed := each.written - Spans.union([checked, *named])):
                named.append(missed)
                yield each, missed, bool(checked and each.written & checked)

    def summary(self) -> list[Unchecked]:
        found = reversed(list(self.unchecked()))
        return [
            Unchecked(each.name, each.extent.elements_in(missed).size if in_part else None)
            for each, missed, in_part in found
        ]

    def _origin(self, actual: Any) -> tuple[Extent | None, list[Passed]]:
        """The memory that `actual` is, or is a copy of, and the arrays that lie there."""
        alive = [each for each in self.arrays if each.extent.owner() is not None]
        if isinstance(actual, np.ndarray) or is_tensor(actual):
            extent = Extent.of(actual)
            if sharing := [each for each in alive if each.extent.bytes() & extent.bytes()]:
                return extent, sharing
        copied = [each for each in alive if _is_copy(actual, each.given())]
        source = max(reversed(copied), key=lambda each: bool(each.offsets), default=None)
        return (source.extent, [source]) if source else (None, [])

    def _later_writes(self, extent: Extent) -> Iterator[Passed]:
        for serial, arrays in _latest:
            if serial > self._serial:
                yield from (each for each in arrays if each.extent.owner() is extent.owner())


_latest: deque[tuple[int, list[Passed]]] = deque(maxlen=64)


def _is_copy(actual: Any, given: Any) -> bool:
    """As `y.copy()`, `y.astype(np.float32)` and `y.tolist()` are."""
    if given is None:
        return False
    copy, original = as_array(actual), as_array(given)
    if copy.size != original.size or not copy.size or not is_numeric(original.dtype):
        return False
    with np.errstate(all="ignore"):
        pairs = ((copy.flat[:count], original.flat[:count]) for count in (_GLANCE, None))
        return all(((a == b) | ((a != a) & (b != b))).all() for a, b in pairs)


def _warning(case: str, source: Passed, extent: Extent, elements: Spans) -> Finding:
    pairs = elements.edges[: 2 * _MOST_NAMED_RANGES].reshape(-1, 2).tolist()
    ranges = [
        phrase("indices", first=begin, last=end - 1) if end - begin > 1 else phrase("index", index=begin)
        for begin, end in pairs
    ]
    if elements.edges.size > 2 * _MOST_NAMED_RANGES:
        ranges.append(phrase("more"))
    array = phrase("name" if extent.size == source.extent.size else "part-of-array", name=source.name)
    return make_finding(f"unwritten-output.{case}", count=elements.size, size=extent.size, array=array, ranges=ranges)
