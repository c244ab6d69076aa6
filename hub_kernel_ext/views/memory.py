"""The on-chip memory view: each buffer, by name, against the capacity."""

from collections import defaultdict
from typing import Any

from hub_kernel_ext.views.picture import Bar, Mark, Picture, Track, ticks
from hub_kernel_ext.views.trace import Trace
from hub_kernel_ext.views.words import LONGEST_NAME, byte_size, counted, merged, shortened

MOST_NAMES = 24  # in one memory
MOST_COPIES = 16
LOOKS = {"VECIN": "in", "VECOUT": "out", "VECCALC": "V", "CO1": "M", "A2": "MTE1", "B2": "MTE1"}

Buffer = dict[str, Any]


def memory_pictures(trace: Trace) -> list[Picture]:
    by_memory: dict[str, list[Buffer]] = defaultdict(list)
    for buffer in trace.record["buffers"]:
        by_memory[buffer["memory"]].append(buffer)
    return [_picture(memory, buffers) for memory, buffers in by_memory.items() if buffers[0]["capacity"]]


def buffer_name(buffer: Buffer) -> str:
    return shortened(str(buffer["name"]).strip("`"), LONGEST_NAME)


def buffer_look(buffer: Buffer) -> str:
    return LOOKS.get(buffer["position"], "in")


def _picture(memory: str, buffers: list[Buffer]) -> Picture:
    capacity = buffers[0]["capacity"]
    taken = merged((buffer["address"], buffer["address"] + buffer["bytes"]) for buffer in buffers)
    used, length = sum(end - begin for begin, end in taken), max(capacity, taken[-1][1])
    amounts = [byte_size(used), byte_size(capacity)]
    if used != capacity and amounts[0] == amounts[1]:
        amounts = [f"{used:,} B", f"{capacity:,} B"]
    picture = Picture(f"{memory}: {amounts[0]} of {amounts[1]} reserved ({used / capacity:.0%}).")
    beyond = [Mark("past", "beyond the capacity", [Bar(capacity / length, 1 - capacity / length)])]
    if length > capacity:
        picture.legend = [("past", f"beyond the capacity, by {byte_size(length - capacity)}")]
    owners: list[list[Buffer]] = []
    for buffer in buffers:
        if buffer["copy"] == 0 or not owners:
            owners.append([])
        owners[-1].append(buffer)
    for copies in owners[:MOST_NAMES]:
        first = copies[0]
        bars = [Bar(copy["address"] / length, copy["bytes"] / length) for copy in copies[:MOST_COPIES]]
        marks = [Mark(buffer_look(first), f"{first['bytes']} bytes each, from address {first['address']}", bars)]
        size = (f"{len(copies)} × " if len(copies) > 1 else "") + byte_size(first["bytes"])
        picture.tracks.append(Track(buffer_name(first), marks + beyond * (length > capacity), size, first["position"]))
    picture.tracks[-1].ticks = ticks(0, length / 1024, " KB")
    if len(owners) > MOST_NAMES:
        picture.remarks.append(f"Not shown: {counted(len(owners) - MOST_NAMES, 'more buffer')}.")
    return picture
