"""Copies of what the latest launches were given, so that they can be repeated and exported."""

import copy
import weakref
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.runtime.arguments import Arguments, Region
from hub_kernel_ext.runtime.arrays import Array
from hub_kernel_ext.runtime.report import Stripes
from hub_kernel_ext.runtime.worker import Worker
from hub_kernel_ext.runtime.workers import clear_leftovers

_MOST_KEPT = 32
_MOST_COPIED_AT_ONCE = 4 << 20


@dataclass
class Inputs:
    arguments: Arguments
    expected: dict[str, Array] = field(default_factory=dict)  # what its arrays were then expected to hold


@dataclass(eq=False)
class Kept:
    """A launch's inputs, for as long as its run is alive and among the latest."""

    size: int
    _inputs: Inputs | None
    _on_device: list[tuple[int, Array]] = field(default_factory=list)  # addresses, and the copies that wait for them
    _unset: list[Array] = field(default_factory=list)  # copies whose contents cannot matter

    def inputs(self) -> Inputs | None:
        while self._unset:
            self._unset.pop().fill(0)
        if self._on_device:
            clear_leftovers()
        return None if self._on_device else self._inputs

    def required_inputs(self) -> Inputs:
        if inputs := self.inputs():
            return inputs
        if self.size > (most := limits().kept_bytes):
            raise UsageError(
                tr(
                    "This run's arrays take {size:,} bytes, and at most {most:,} are kept (ASCENDC_HUB_KEPT_BYTES).",
                    size=self.size,
                    most=most,
                )
            )
        raise UsageError(tr("This run is too old for its arrays to have been kept. Launch it again."))

    def for_good(self) -> "Kept":
        return Kept(self.size, self.required_inputs())

    def note_expected(self, name: str, values: Array) -> None:
        if self._inputs:
            self._inputs.expected[name] = values.copy()
            _make_room()

    def _whole_size(self) -> int:
        return self.size + sum(each.nbytes for each in self._inputs.expected.values()) if self._inputs else 0

    def _forget(self) -> None:
        self._inputs, self._on_device, self._unset = None, [], []


# IPython holds on to every run that a cell showed, so only the latest keep their arrays.
_latest: deque[weakref.ref[Kept]] = deque()


def _make_room() -> None:
    alive = [kept for each in _latest if (kept := each())]
    while len(alive) > _MOST_KEPT or (len(alive) > 1 and sum(map(Kept._whole_size, alive)) > limits().kept_bytes):
        alive.pop(0)._forget()
    _latest.clear()
    _latest.extend(map(weakref.ref, alive))


class Keeper:
    """Copying large arrays would slow every launch, for the few that are repeated. But the simulator has a copy of
    those that the kernel did not write. It stays there until the worker's next job, and is fetched if the run lives.
    """

    def __init__(self, arguments: Arguments, regions: Sequence[Region], may_wait: bool) -> None:
        size = sum(region.size for region in regions)
        self.kept = Kept(size, None)
        self._uncopied: list[tuple[Region, Array]] = []
        if size > limits().kept_bytes:
            return
        self._uncopied = [(region, np.empty(region.size, np.uint8)) for region in regions]
        self.kept._inputs = Inputs(_over(arguments, self._uncopied))
        _latest.append(weakref.ref(self.kept))
        _make_room()
        if size <= _MOST_COPIED_AT_ONCE or not may_wait:
            self.copy_the_rest()

    def before_download(self, written: Mapping[int, Stripes], run: RunRecord) -> None:
        read, untouched = {address for launch in run.launches for address in launch.read}, []
        for region, memory in self._uncopied:
            stripes = written.get(region.address)
            is_whole = stripes and stripes.count == [1] and stripes.length[0] >= region.size
            if is_whole and region.address not in read and not (run.copied_bytes or run.has_errors):
                self.kept._unset.append(memory)
            elif (stripes and stripes.count) or any(each.is_output or each.is_withheld for each in region.operands):
                _fill(region, memory)
            else:
                untouched.append((region, memory))
        self._uncopied = untouched

    def leave_with(self, worker: Worker) -> list[int]:
        """The addresses that the worker must not free yet."""
        large = [each for each in self._uncopied if each[0].size > _MOST_COPIED_AT_ONCE // 8]
        self.kept._on_device = [(region.address, memory) for region, memory in large]
        if large:
            worker.leftovers = _Fetch(weakref.ref(self.kept))
        return [region.address for region, _ in large]

    def finish(self, worker: Worker) -> None:
        """Call while the learner's arrays are as the launch left them."""
        if worker.leftovers is None or worker.child.status is not None:
            self.kept._on_device = []
        waiting = {address for address, _ in self.kept._on_device}
        self._uncopied = [each for each in self._uncopied if each[0].address not in waiting]
        self.copy_the_rest()

    def copy_the_rest(self) -> None:
        while self._uncopied:
            _fill(*self._uncopied.pop())


@dataclass
class _Fetch:
    kept: weakref.ref[Kept]

    def __call__(self, worker: Worker) -> None:
        if kept := self.kept():
            worker.download(kept._on_device)
            kept._on_device = []


def detached(arguments: Arguments) -> Arguments:
    """A copy in which arrays that share memory on the device still do."""
    memories = [(region, np.empty(region.size, np.uint8)) for region in arguments.regions()]
    for each in memories:
        _fill(*each)
    return _over(arguments, memories)


def _fill(region: Region, memory: Array) -> None:
    for operand, offset in region.parts():
        np.ndarray(operand.array.shape, operand.array.dtype, memory, offset)[...] = operand.array


def _over(arguments: Arguments, memories: Sequence[tuple[Region, Array]]) -> Arguments:
    """The same arguments, with each region's arrays in this memory."""
    copies = {id(each.array): each.array.copy() for each in arguments.operands if not each.array.size}
    for region, memory in memories:
        for operand, offset in region.parts():
            array = operand.array
            copies[id(array)] = np.ndarray(array.shape, array.dtype, memory, offset)
            copies[id(array)].flags.writeable = array.flags.writeable
    # With the learner's object standing for its array in the memo, a tensor on a device is not copied again.
    return copy.deepcopy(arguments, copies | {id(each.given): copies[id(each.array)] for each in arguments.operands})
