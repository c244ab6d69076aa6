"""The on-chip memory view: each buffer, by name, against the capacity."""

from collections import defaultdict

from hub_kernel_ext.base.words import tr, trn
from hub_kernel_ext.records.steps import SteppedBuffer
from hub_kernel_ext.records.trace import Buffer
from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track, ticks
from hub_kernel_ext.views.trace import Traced
from hub_kernel_ext.views.words import LONGEST_NAME, byte_size, merged, shortened

MOST_NAMES = 24  # in one memory
MOST_COPIES = 16
LOOKS = {"VECIN": "in", "VECOUT": "out", "VECCALC": "V", "CO1": "M", "A2": "MTE1", "B2": "MTE1"}


def memory_pictures(trace: Traced) -> list[Picture]:
    by_memory: dict[str, list[Buffer]] = defaultdict(list)
    for buffer in trace.record.buffers:
        by_memory[buffer.memory].append(buffer)
    return [_picture(memory, buffers) for memory, buffers in by_memory.items() if buffers[0].capacity]


def buffer_name(buffer: Buffer | SteppedBuffer) -> str:
    return shortened(str(buffer.name), LONGEST_NAME)


def buffer_look(buffer: Buffer | SteppedBuffer) -> str:
    return LOOKS.get(buffer.position, "in")


def _picture(memory: str, buffers: list[Buffer]) -> Picture:
    capacity = buffers[0].capacity
    taken = merged((buffer.address, buffer.address + buffer.bytes) for buffer in buffers)
    used, length = sum(end - begin for begin, end in taken), max(capacity, taken[-1][1])
    amounts = [byte_size(used), byte_size(capacity)]
    if used != capacity and amounts[0] == amounts[1]:
        amounts = [f"{used:,} B", f"{capacity:,} B"]
    caption = tr(
        "{memory}: {used} of {capacity} reserved ({share:.0%}).",
        memory=memory,
        used=amounts[0],
        capacity=amounts[1],
        share=used / capacity,
    )
    picture, beyond = Picture(caption), []
    if length > capacity:
        beyond.append(Mark("past", tr("beyond the capacity"), [Bar(capacity / length, 1 - capacity / length)]))
        picture.legend = [("past", tr("beyond the capacity, by {size}", size=byte_size(length - capacity)))]
    owners: list[list[Buffer]] = []
    for buffer in buffers:
        if buffer.copy == 0 or not owners:
            owners.append([])
        owners[-1].append(buffer)
    for copies in owners[:MOST_NAMES]:
        first = copies[0]
        bars = [Bar(copy.address / length, copy.bytes / length) for copy in copies[:MOST_COPIES]]
        tooltip = tr("{size} bytes each, from address {address}", size=first.bytes, address=first.address)
        marks = [Mark(buffer_look(first), tooltip, bars)]
        size = (f"{len(copies)} × " if len(copies) > 1 else "") + byte_size(first.bytes)
        picture.tracks.append(Track(buffer_name(first), marks + beyond, size, first.position))
    picture.tracks[-1].ticks = ticks(0, length / 1024, " KB")
    if len(owners) > MOST_NAMES:
        picture.remarks.append(
            trn("Not shown: {count} more buffer.", "Not shown: {count} more buffers.", len(owners) - MOST_NAMES)
        )
    return picture
