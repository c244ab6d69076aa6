"""Where an array's elements lie in memory, so that two views of one array can be compared."""

import math
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from hub_kernel_ext.runtime.arrays import Array, is_tensor


@dataclass(frozen=True)
class Spans:
    """A set of integers, as sorted half-open ranges that do not touch."""

    edges: Array  # begin, end, begin, end, ...

    @classmethod
    def of(cls, begins: Any, ends: Any) -> Self:
        """The ranges may overlap, and come in any order."""
        begins, ends = np.asarray(begins, np.int64), np.asarray(ends, np.int64)
        if begins.size == 1 and ends[0] > begins[0]:
            return cls(np.concatenate([begins, ends]))
        order = np.argsort(begins, kind="stable")
        order = order[(ends > begins)[order]]
        begins, ends = begins[order], np.maximum.accumulate(ends[order])
        edges = np.stack([begins, ends], axis=1).reshape(-1)
        is_edge = np.ones(edges.size, bool)
        is_edge[1:-1] = np.repeat(begins[1:] > ends[:-1], 2)
        return cls(edges[is_edge])

    @classmethod
    def union(cls, parts: Sequence["Spans"]) -> Self:
        edges = np.concatenate([NOTHING.edges, *(part.edges for part in parts)])
        return cls(edges) if edges.size <= 2 else cls.of(edges[::2], edges[1::2])

    @classmethod
    def where(cls, mask: Array) -> Self:
        return cls(np.flatnonzero(np.diff(mask, prepend=False, append=False)))

    def __bool__(self) -> bool:
        return self.edges.size > 0

    @property
    def size(self) -> int:
        return int((self.edges[1::2] - self.edges[::2]).sum())

    def mask(self, size: int) -> Array:
        lengths = np.diff(self.edges, prepend=0, append=size)
        return np.repeat(np.arange(lengths.size) % 2 == 1, lengths)

    def holds(self, points: Array) -> Array:
        return np.asarray(np.searchsorted(self.edges, points, side="right") % 2 == 1)

    def meets(self, begins: Array, length: int) -> Array:
        """For each range of this length, whether any of it is in the set."""
        first = np.searchsorted(self.edges, begins, side="right")
        return np.asarray((first % 2 == 1) | (np.searchsorted(self.edges, begins + length) > first))

    def __and__(self, other: "Spans") -> "Spans":
        return self._part(other, inside=True)

    def __sub__(self, other: "Spans") -> "Spans":
        return self._part(other, inside=False) if other else self

    def _part(self, other: "Spans", inside: bool) -> "Spans":
        points = np.sort(np.concatenate([self.edges, other.edges]))
        kept = self.holds(points[:-1]) & (other.holds(points[:-1]) == inside)
        return Spans.of(points[:-1][kept], points[1:][kept])


NOTHING = Spans(np.zeros(0, np.int64))


@dataclass(frozen=True)
class Extent:
    """An array's place and layout. It does not keep the array alive, and means nothing once the array is gone."""

    owner: weakref.ref[Any]
    address: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    itemsize: int

    @classmethod
    def of(cls, value: Any) -> Self:
        if is_tensor(value):
            size = value.element_size()
            strides = tuple(size * step for step in value.stride())
            return cls(weakref.ref(value.untyped_storage()), value.data_ptr(), tuple(value.shape), strides, size)
        owner = value
        while isinstance(owner.base, np.ndarray):
            owner = owner.base
        owner = owner.base.untyped_storage() if is_tensor(owner.base) else owner
        return cls(weakref.ref(owner), value.ctypes.data, value.shape, value.strides, value.itemsize)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def bytes(self) -> Spans:
        begins, length = self._rows()
        return Spans.of(begins, begins + length)

    def bytes_at(self, offsets: Spans) -> Spans:
        """The addresses of these bytes of a dense copy."""
        begins, length = self._rows()
        if not offsets or begins.size == 1:
            return Spans(offsets.edges + self.address)
        points = np.sort(np.concatenate([offsets.edges, np.arange(begins.size) * length]))
        kept = offsets.holds(points[:-1])
        row, column = np.divmod(points[:-1][kept], length)
        return Spans.of(begins[row] + column, begins[row] + column + np.diff(points)[kept])

    def elements_in(self, addresses: Spans) -> Spans:
        """The flat indices of the elements that have a byte there."""
        if self._rows()[0].size > 1:
            return Spans.where(addresses.meets(self._starts(len(self.shape)), self.itemsize))
        offsets = (addresses & self.bytes()).edges - self.address
        return Spans.of(offsets[::2] // self.itemsize, -(-offsets[1::2] // self.itemsize))

    def _rows(self) -> tuple[Array, int]:
        """The longest dense pieces, in C order: where each begins, and their length."""
        axes, length = len(self.shape), self.itemsize
        while axes and (self.strides[axes - 1] == length or self.shape[axes - 1] == 1):
            axes -= 1
            length *= self.shape[axes]
        return self._starts(axes), length

    def _starts(self, axes: int) -> Array:
        starts = np.array([self.address], np.int64)
        for count, step in zip(self.shape[:axes], self.strides, strict=False):
            starts = np.add.outer(starts, np.arange(count) * step).reshape(-1)
        return starts
