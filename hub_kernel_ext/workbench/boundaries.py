"""The sizes at which a kernel's code takes another path: the ends of blocks, repeats, tiles and cores' shares."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.workbench.space import Axis, Point, Space

OFFSETS = (0, 1, -1)
_BLOCKS = (8, 16, 32)  # elements in 32 bytes
_REPEATS = (64, 128, 256)
_MOST_REPEATS = 255
_FEW = 8  # choices: all of them are boundaries
_MOST_TILES = 4


def is_wide(axis: Axis) -> bool:
    return axis.is_whole and len(axis.values) > _FEW


def units_of(runs: Iterable[Run]) -> list[int]:
    """The likeliest first. The runs show how many cores the kernel takes, and how long its tiles are."""
    launches = [launch for run in runs for launch in run.launches]
    cores = list(dict.fromkeys(launch.blocks for launch in launches))
    tensors = (tensor for launch in launches if launch.trace for tensor in launch.trace.tensors if tensor.element)
    # The last tile of a core may be short, and the first is not.
    lengths = (each.sweeps[0].row_bytes // each.element for each in tensors if each.sweeps)
    tiles = list(dict.fromkeys(lengths))[:_MOST_TILES]
    shared = [count * each for each in (*tiles, *_BLOCKS, _REPEATS[0]) for count in cores]
    longest = [_MOST_REPEATS * each * count for count in (1, *cores) for each in _REPEATS[:2]]
    units = [*_BLOCKS, *_REPEATS, *cores, *tiles, *shared, *longest, *(1 << power for power in range(9, 33))]
    return [each for each in dict.fromkeys(units) if each > 1]


def units_at(space: Space, point: Point, axis: int) -> list[int]:
    """Another parameter of the same case may be the tile or the number of cores."""
    others = [
        each.values[at]
        for n, (each, at) in enumerate(zip(space.axes, point, strict=True))
        if each.is_whole and n != axis
    ]
    products = [a * b for at, a in enumerate(others) for b in (*others[:at], _BLOCKS[0], _BLOCKS[1])]
    return [each for each in (*others, *products) if each > 1]


def position_near(axis: Axis, value: int, offset: int = 0) -> int:
    """Of the first choice from `value` on; with an offset, of the first above it, or the last below it."""
    found = bisect_left(axis.values, value + max(0, offset)) + min(0, offset)
    return min(max(0, found), len(axis.values) - 1)


def boundary_positions(axis: Axis, units: Sequence[int]) -> Iterator[int]:
    """The ends, and around the first two multiples of each unit that the choices reach."""
    low, last = axis.values[0], len(axis.values) - 1
    yield from (0, 1, last, last - 1)
    for nth in (0, 1):
        for unit in units:
            if (value := (max(1, -(-low // unit)) + nth) * unit) <= axis.values[last] + 1:
                yield from (position_near(axis, value, offset) for offset in OFFSETS)
