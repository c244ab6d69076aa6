"""All the cases that a function's choices allow. A point gives the position of one value for each parameter."""

import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from numbers import Integral, Real
from random import Random
from typing import Any

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.runs.kernel import Kernel
from hub_kernel_ext.views.choices import defaults_of, label_of, plain, position_of, require_choices

Point = tuple[int, ...]

_MOST_LISTED = 1_000_000


@dataclass(frozen=True)
class Axis:
    name: str
    values: Sequence[Any]  # numbers ascend
    labels: Sequence[str] | None = None  # those that the learner gave
    is_whole: bool = False  # its values are integers

    def label(self, position: int) -> str:
        return self.labels[position] if self.labels else label_of(self.values[position])


def _axis(name: str, choices: Any) -> Axis:
    if isinstance(choices, bool):
        return Axis(name, [False, True])
    require_choices(name, choices)
    is_range = isinstance(choices, range)
    most = sys.maxsize if is_range else _MOST_LISTED
    if (choices[most:] or not choices) if is_range else not 0 < len(choices) <= most:
        raise ArgumentError(tr("`{name}` must have from 1 to {most:,} choices.", name=name, most=most))
    if is_range:
        return Axis(name, choices if choices.step > 0 else choices[::-1], is_whole=True)
    if isinstance(choices, Mapping):
        return Axis(name, list(choices.values()), list(map(str, choices)))
    values = list(choices)
    numbers = list(map(plain, values))
    if not all(isinstance(each, Real) and not isinstance(each, bool) for each in numbers):
        return Axis(name, sorted(values, key=label_of) if isinstance(choices, set | frozenset) else values)
    is_whole = all(isinstance(each, Integral) for each in numbers)
    return Axis(name, sorted(set(numbers) if is_whole else values), is_whole=is_whole)


class Space:
    def __init__(self, function: Callable[..., Any], choices: Mapping[str, Any]) -> None:
        if isinstance(function, Kernel):
            raise ArgumentError(
                tr("Give a function that makes the arrays, launches {name} and returns the Run.", name=function.name)
            )
        self._defaults = defaults_of(function, list(choices))
        if not choices:
            raise ArgumentError(tr("Name a parameter and its choices, as in n=range(1, 1000) or tile=[128, 256]."))
        self.axes = [_axis(name, each) for name, each in choices.items()]
        self.size = math.prod(len(axis.values) for axis in self.axes)

    def case(self, point: Point) -> dict[str, Any]:
        return {axis.name: axis.values[at] for axis, at in zip(self.axes, point, strict=True)}

    def label(self, point: Point) -> str:
        """A parameter with one choice says nothing."""
        named = [
            (axis, at) for axis, at in zip(self.axes, point, strict=True) if len(axis.values) > 1 or self.size == 1
        ]
        return commas(f"{axis.name}={axis.label(at)}" for axis, at in named)

    def everything(self) -> Iterator[Point]:
        """The smallest first."""
        return product(*(range(len(axis.values)) for axis in self.axes))

    def at_random(self, random: Random) -> Point:
        return tuple(random.randrange(len(axis.values)) for axis in self.axes)

    def spread(self, count: int, random: Random) -> Iterator[Point]:
        """Each parameter has one value in each of `count` equal parts of its choices."""
        columns = []
        for size in (len(axis.values) for axis in self.axes):
            parts = random.sample(range(count), count)
            columns.append([(part * size + random.randrange(size)) // count for part in parts])
        return zip(*columns, strict=True)

    def usual(self) -> Point:
        """The function's defaults, and the middle where those are not among the choices."""

        def position(axis: Axis) -> int:
            default, values = self._defaults.get(axis.name), axis.values
            if isinstance(values, range):
                found = values.index(default) if type(default) is int and default in values else None
            else:
                found = position_of(default, values)
            return len(values) // 2 if found is None else found

        return tuple(map(position, self.axes))


def moved(point: Point, axis: int, position: int) -> Point:
    return (*point[:axis], position, *point[axis + 1 :])
