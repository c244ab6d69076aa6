"""Makes a failing case smaller. Failures come in stripes, such as every multiple of 8, which bisection alone misses."""

from collections.abc import Callable, Sequence
from itertools import chain

from hub_kernel_ext.workbench.boundaries import boundary_positions, is_wide, units_at
from hub_kernel_ext.workbench.space import Point, Space, moved

_FIRST, _JUST_BELOW = 256, 32  # positions that are all tried


def shrink(space: Space, units: Sequence[int], fails: Callable[[Point], bool], point: Point) -> None:
    """`fails` keeps the smallest that it has seen. An earlier parameter counts for more."""
    point = _settled(space, units, fails, point)
    # With another choice for a later parameter, an earlier one may shrink further.
    for number, axis in enumerate(space.axes):
        for position in range(len(axis.values)) if number and not is_wide(axis) else ():
            if position < _JUST_BELOW and fails(other := moved(point, number, position)):
                point = min(point, _settled(space, units, fails, other))


def _settled(space: Space, units: Sequence[int], fails: Callable[[Point], bool], point: Point) -> Point:
    before = None
    while point != before:
        before = point
        for number in range(len(space.axes)):
            point = moved(point, number, _lowest(space, units, fails, point, number))
    return point


def _lowest(space: Space, units: Sequence[int], fails: Callable[[Point], bool], point: Point, number: int) -> int:
    axis, position = space.axes[number], point[number]
    units = [*units_at(space, point, number), *units] if is_wide(axis) else []

    def fails_at(other: int) -> bool:
        return fails(moved(point, number, other))

    likely = chain(range(_FIRST), boundary_positions(axis, units) if units else ())
    position = next((each for each in sorted(set(likely)) if each < position and fails_at(each)), position)
    for stride in (1, *units):
        # `low` strides down still fails, and `high` is taken not to.
        low, high = 0, position // stride + 1
        if high > 1 and fails_at(position - stride):
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if fails_at(position - middle * stride) else (low, middle)
            position -= max(1, low) * stride
    return next((each for each in range(max(0, position - _JUST_BELOW), position) if fails_at(each)), position)
