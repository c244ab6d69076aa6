"""Brings what a launch wrote back into the learner's arrays."""

import weakref
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.finding import Finding, make_finding
from hub_kernel_ext.runtime.arguments import Arguments, Operand, Region, dense_bytes, update
from hub_kernel_ext.runtime.arrays import Array
from hub_kernel_ext.runtime.changes import Passed
from hub_kernel_ext.runtime.extents import NOTHING, Extent, Spans
from hub_kernel_ext.runtime.report import Stripes
from hub_kernel_ext.runtime.worker import Worker


def passed_arrays(arguments: Arguments) -> dict[int, Passed]:
    """By the id of the operand. Nothing is written yet."""
    return {
        id(each): Passed(each.name, weakref.ref(each.given), Extent.of(each.given), NOTHING)
        for each in arguments.operands
        if not each.is_struct
    }


def download(
    worker: Worker,
    arguments: Arguments,
    regions: Sequence[Region],
    passed: Mapping[int, Passed],
    written: Mapping[int, Stripes] | None,
) -> list[Finding]:
    """Notes in `passed` what was written: as reported or, without a report, the bytes that changed.

    Raises ArgumentError, and changes no array, if two separate copies of the same memory were written.
    """
    parts = [(region, *part) for region in regions for part in region.parts() if id(part[0]) in passed]
    fetched: dict[int, Array] = {}
    for region, operand, offset in parts:
        if written is not None:
            offsets = _written_part(written.get(region.address), offset, operand.array.nbytes)
        else:
            fetched[id(operand)] = data = _fetch(worker, region.address + offset, operand)
            offsets = Spans.where(data != dense_bytes(operand.array))
        passed[id(operand)].offsets = offsets
    changed = [(region, operand, offset) for region, operand, offset in parts if passed[id(operand)].offsets]
    entangled: set[int] = set()
    for (region, first, _), (other, second, _) in combinations(changed, 2):
        if region is not other and np.may_share_memory(first.array, second.array):
            if passed[id(first)].written & passed[id(second)].written:
                raise arguments.refusal(
                    tr(
                        "`{first}` and `{second}` are views of one array with different strides, so the device held a "
                        "copy of each, and the kernel wrote the same elements in both. Neither was copied back. Pass "
                        "the array once, or pass separate arrays.",
                        first=first.name,
                        second=second.name,
                    )
                )
            entangled |= {id(first), id(second)}
    findings, whole, piecemeal = [], [], []
    for region, operand, offset in parts:
        offsets, address = passed[id(operand)].offsets, region.address + offset
        if offsets and not operand.array.flags.writeable:
            findings.append(make_finding("gm-invalid-pointer.read-only", name=operand.name))
        elif offsets or operand.is_output:  # reading an output back makes the simulator look for unwritten bytes
            has_gaps = operand.is_withheld and offsets.size != operand.array.nbytes
            if has_gaps or id(operand) in entangled or id(operand) in fetched:
                piecemeal.append((operand, address))
            else:
                whole.append((operand, address, dense_bytes(operand.array)))
    worker.download([(address, data) for _, address, data in whole])
    for operand, _, data in whole:
        update(operand, data)
    for operand, address in piecemeal:
        data = dense_bytes(operand.array)
        new = fetched[id(operand)] if id(operand) in fetched else _fetch(worker, address, operand)
        np.copyto(data, new, where=passed[id(operand)].offsets.mask(data.size))
        update(operand, data)
    return findings


def _fetch(worker: Worker, address: int, operand: Operand) -> Array:
    data = np.empty(operand.array.nbytes, np.uint8)
    worker.download([(address, data)])
    return data


def _written_part(stripes: Stripes | None, offset: int, size: int) -> Spans:
    if stripes is None or not stripes.count:
        return NOTHING
    if stripes.count == [1]:
        first = stripes.begin[0] - offset
        return Spans.of([max(first, 0)], [min(first + stripes.length[0], size)])
    begin, length, count, step = np.array([stripes.begin, stripes.length, stripes.count, stripes.step], np.int64)
    nth = np.arange(count.sum()) - np.repeat(np.cumsum(count) - count, count)
    begins = np.repeat(begin, count) + nth * np.repeat(step, count) - offset
    return Spans.of(np.maximum(begins, 0), np.minimum(begins + np.repeat(length, count), size))
