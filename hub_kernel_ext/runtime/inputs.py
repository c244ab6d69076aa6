"""Copies of what the latest launches were given, so that they can be repeated and exported."""

import copy
import weakref
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from hub_kernel_ext.runtime.arguments import Arguments, Region
from hub_kernel_ext.runtime.arrays import Array

_MOST_KEPT_BYTES = 4 << 20


@dataclass
class Inputs:
    arguments: Arguments
    expected: dict[str, Array] = field(default_factory=dict)  # what its arrays were then expected to hold


# IPython holds on to every run that a cell showed, so only the latest keep their arrays.
_latest: deque[Inputs] = deque(maxlen=32)


def keep(arguments: Arguments, regions: Sequence[Region]) -> weakref.ref[Inputs] | None:
    if sum(region.size for region in regions) > _MOST_KEPT_BYTES:
        return None
    _latest.append(Inputs(detached(arguments)))
    return weakref.ref(_latest[-1])


def detached(arguments: Arguments) -> Arguments:
    """A copy in which arrays that share memory on the device still do."""
    copies = {id(each.array): each.array.copy() for each in arguments.operands if not each.array.size}
    for region in arguments.regions():
        memory = np.empty(region.size, np.uint8)
        for operand, offset in region.parts():
            array = operand.array
            copies[id(array)] = np.ndarray(array.shape, array.dtype, memory, offset)
            copies[id(array)][...] = array
            copies[id(array)].flags.writeable = array.flags.writeable
    # With the learner's object standing for its array in the memo, a tensor on a device is not copied again.
    return copy.deepcopy(arguments, copies | {id(each.given): copies[id(each.array)] for each in arguments.operands})
