"""A core's buffers after one of its steps."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from hub_kernel_ext.records.steps import BufferState, Layout, Operand, Patch, SteppedBuffer
from hub_kernel_ext.runtime.arrays import Array, dtype_named
from hub_kernel_ext.toolchain.dtypes import BY_KERNEL
from hub_kernel_ext.views.memory import buffer_name
from hub_kernel_ext.widgets.stepping.recording import Window


@dataclass
class Held:
    """One buffer."""

    record: SteppedBuffer
    name: str
    state: BufferState
    moved: int  # the step of its latest queue call
    write: Operand | None  # the latest
    data: Array  # bytes
    written: Array  # a 1 for each such byte
    layout: Layout | None = None  # of the latest write
    dtype: np.dtype[Any] | None = None  # likewise
    array_shape: tuple[int, ...] = ()  # of the array that it was copied from


def names_of(buffers: list[SteppedBuffer]) -> list[str]:
    """No two are alike."""
    own = [buffer_name(each) + (f" #{each.copy}" if each.queue else "") for each in buffers]
    memories = Counter(name for name, _ in {(name, each.memory) for name, each in zip(own, buffers, strict=True)})
    names, counts = [], Counter[str]()
    for name, each in zip(own, buffers, strict=True):
        placed = name if memories[name] == 1 else f"{name} ({each.memory})"
        counts[placed] += 1
        names.append(placed if counts[placed] == 1 else f"{placed} ({counts[placed]})")
    return names


def buffers_after(window: Window, step: int, arrays: Mapping[str, Array]) -> dict[int, Held]:
    """By their numbers: those that exist then."""
    steps, done = window.steps, step - window.steps.first
    memories = {each.memory: _patch_of(window, each).copy() for each in steps.memories}
    buffers: dict[int, Held] = {}
    for number, (record, name) in enumerate(zip(steps.buffers, names_of(steps.buffers), strict=True), 1):
        data, written = memories[record.memory][:, record.address : record.address + record.bytes]
        buffers[number] = Held(record, name, record.state, record.moved, record.latest_write, data, written)
    for moment, call in enumerate(steps.calls[:done], steps.first + 1):
        if moved := buffers.get(call.buffer):
            moved.state, moved.moved = call.state, moment
            if moved.state == "free":
                moved.written[:], moved.write = 0, None
        for patch in call.patches:
            memories[patch.memory][:, patch.address : patch.address + patch.bytes] = _patch_of(window, patch)
        for operand in reversed(call.operands):
            if operand.writes and operand.buffer in buffers:
                buffers[operand.buffer].write = operand
    alive = {number: each for number, each in buffers.items() if each.record.made < step <= each.record.ended + 1}
    for each in alive.values():
        _find_form(each, window, done, arrays)
    return alive


def _patch_of(window: Window, patch: Patch) -> Array:
    return window.data[patch.offset : patch.offset + 2 * patch.bytes].reshape(2, -1)


def _find_form(buffer: Held, window: Window, done: int, arrays: Mapping[str, Array]) -> None:
    if (write := buffer.write) is None:
        return
    # What is loaded for the cube has no shape until a product reads it.
    read = _matrix_read_of(write, window, done) if write.layout is None and buffer.record.memory != "UB" else None
    told, source = read or write, arrays.get(write.array.partition("/")[0])
    buffer.layout, buffer.array_shape = told.layout, source.shape if source is not None else ()
    if told.type_name:
        buffer.dtype = dtype_named(BY_KERNEL[told.type_name].numpy or "uint8")
    elif source is not None and not source.dtype.names:
        buffer.dtype = source.dtype
    if buffer.dtype is not None and buffer.dtype.itemsize != write.element:
        buffer.dtype = None
    if read:
        buffer.write = read


def _matrix_read_of(write: Operand, window: Window, done: int) -> Operand | None:
    """The first since that write."""
    calls = window.steps.calls
    written = next((at for at in range(done - 1, -1, -1) if any(each is write for each in calls[at].operands)), -1)
    reads = (each for call in calls[written + 1 :] for each in call.operands if not each.writes and each.layout)
    return next((each for each in reads if each.buffer == write.buffer and each.begin <= write.begin < each.end), None)
