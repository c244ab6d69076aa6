"""Reads the brackets of `kernel[blocks]` and `kernel[blocks, threads, dynamic_bytes]`."""

import numbers
from typing import Any

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.runtime.entries import Entry, Shape
from hub_kernel_ext.toolchain.simt import has_simt

Extents = int | tuple[int, ...]
Brackets = int | tuple[Extents, Extents] | tuple[Extents, Extents | None, int]
_LARGEST = 2**32 - 1


def shape_of(entry: Entry, given: Any) -> Shape:
    """Only the form is judged here. The launch knows the limits."""
    name, items = entry.name, given if isinstance(given, tuple) else (given,)
    if not 1 <= len(items) <= 3:
        raise ArgumentError(
            tr(
                "{name}: the brackets take the blocks, the threads and the bytes of dynamic memory. Put a grid or a "
                "block of several dimensions in a tuple, as in {name}[(4, 2), (32, 8)].",
                name=name,
            )
        )
    blocks, threads = items[0], items[1] if len(items) > 1 else None
    dynamic_bytes = items[2] if len(items) > 2 else 0
    if not _is_count(dynamic_bytes):
        raise ArgumentError(
            tr("{name}: the dynamic memory must be a number of bytes, not {given!r}.", name=name, given=dynamic_bytes)
        )
    if entry.build.reading.threads == "kernels":
        if threads is None:
            raise ArgumentError(
                tr("{name} is a SIMT kernel. Say how many threads each block has, as in {name}[8, 256].", name=name)
            )
        return Shape(_extents(name, blocks), _extents(name, threads), int(dynamic_bytes))
    if threads is not None or dynamic_bytes:
        _check_simd_brackets(entry, has_threads=threads is not None)
    if not _is_count(blocks):
        raise ArgumentError(
            tr(
                "{name}: the number of blocks must be an integer from 1 to 65535, not {blocks!r}.",
                name=name,
                blocks=blocks,
            )
        )
    return Shape((int(blocks),), (), int(dynamic_bytes))


def _is_count(value: Any) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool) and 0 <= int(value) <= _LARGEST


def _extents(name: str, given: Any) -> tuple[int, ...]:
    extents = given if isinstance(given, tuple | list) else (given,)
    if not (1 <= len(extents) <= 3 and all(map(_is_count, extents))):
        raise ArgumentError(
            tr(
                "{name}: blocks and threads are each a positive integer, or a tuple of up to three, not {given!r}.",
                name=name,
                given=given,
            )
        )
    return tuple(map(int, extents))


def _check_simd_brackets(entry: Entry, *, has_threads: bool) -> None:
    backend = entry.build.options.backend
    if not has_simt(backend.architecture):
        raise ArgumentError(
            tr(
                "{name} takes only the number of blocks, as in {name}[8]. Threads and dynamic memory need "
                "`--soc Ascend950`, and this kernel is built for {soc}.",
                name=entry.name,
                soc=backend.soc,
            )
        )
    if has_threads:
        raise ArgumentError(
            tr(
                "{name} is a SIMD kernel, so it takes no threads: launch it as {name}[8], or as {name}[8, None, 4096] "
                "with dynamic memory. A SIMT function gets its threads from `asc_vf_call`.",
                name=entry.name,
            )
        )
