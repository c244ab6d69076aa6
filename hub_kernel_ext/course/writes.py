"""Notes what an answer wrote to in one case: arrays, tensors and files."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hub_kernel_ext.base.words import tr
from hub_kernel_ext.runs.finishing import observing_runs
from hub_kernel_ext.runs.run import Run, kept_inputs, kernel_call, live_part
from hub_kernel_ext.runtime.arguments import dense_bytes
from hub_kernel_ext.runtime.arrays import Array, is_tensor
from hub_kernel_ext.runtime.changes import Passed
from hub_kernel_ext.runtime.extents import Extent, Spans

_SCRATCH_NAME = re.compile(r"work|scratch|te?mp|spare|sync", re.IGNORECASE)


class Slot(NamedTuple):
    """Where something was passed. It is the same for every answer, whatever names its parameters have."""

    kind: str  # "array", "tensor" or "file"
    callee: str
    position: int | str


@dataclass
class Use:
    """What one run did with one thing that it was given."""

    slot: Slot
    label: str
    run: Run
    is_written: bool
    is_read_first: bool = False  # so what it held before the run matters
    is_stray: bool = False  # written, but neither compared nor allowed
    seems_scratch: bool = False  # a guess, for an exercise that does not say and has no solution


class Writes:
    def __init__(self) -> None:
        self._allowed: list[Any] = []
        self._changed: list[tuple[Use, Any]] = []  # each with its tensor, or its file's name

    def allow(self, target: Any) -> None:
        self._allowed.append(target)

    def note_files(self, run: Run, folder: Path, files: Mapping[str, Array]) -> None:
        for name, array in files.items():
            if not (folder / name).is_file() or (folder / name).read_bytes() != array.tobytes():
                use = Use(Slot("file", "", name), f"`{name}`", run, True, seems_scratch=_is_blank(array))
                self._changed.append((use, name))

    def watching_tensors(self, name: str, operator: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: object, **keywords: object) -> Any:
            given = list(_tensors_in([*enumerate(arguments, 1), *keywords.items()]))
            before = [_state_of(tensor) for _, tensor in given]
            with observing_runs() as made:
                result = operator(*arguments, **keywords)
            for (position, tensor), state in zip(given, before, strict=True):
                if made and _state_of(tensor) != state:
                    label = tr("argument {position} of `{name}`", position=position, name=name)
                    self._changed.append((Use(Slot("tensor", name, position), label, made[-1], True), tensor))
            return result

        return call

    def uses(self, made: Sequence[Run]) -> list[Use]:
        """Call it once the case has been checked."""
        names = [each for each in self._allowed if isinstance(each, str)]
        memory = Spans.union([Extent.of(each).bytes() for each in self._allowed if not isinstance(each, str)])
        for use, target in self._changed:
            use.is_stray = not (target in names if isinstance(target, str) else Extent.of(target).bytes() & memory)
        return [*(use for run in made for use in _array_uses(run, memory)), *(use for use, _ in self._changed)]


def _array_uses(run: Run, allowed: Spans) -> Iterator[Use]:
    if (changes := live_part(run).changes) is None:
        return
    callee = call.entry.name if (call := kernel_call(run)) else ""
    inputs = {name for launch in run.launches if launch.activity for name in launch.activity.inputs}
    unchecked = [each for each, _, is_partly_checked in changes.unchecked() if not is_partly_checked]
    written = [each for each in changes.arrays if each.offsets]
    for position, array in enumerate(changes.arrays):
        use = Use(Slot("array", callee, position), f"`{array.name}`", run, array in written, array.name in inputs)
        if array in unchecked and array.written - allowed:
            use.is_stray = True
            # A launch is made for its output, also when the exercise compares that without `expect`.
            is_the_output = len(written) == 1 and not changes.has_checks
            use.seems_scratch = is_the_output or bool(_SCRATCH_NAME.search(array.name)) or _was_blank(use, array)
        yield use


def _was_blank(use: Use, array: Passed) -> bool:
    if (kept := kept_inputs(use.run)) is None:
        return not use.is_read_first
    return any(each.name == array.name and _is_blank(each.array) for each in kept.arguments.operands)


def _is_blank(array: Array) -> bool:
    """It holds one value throughout, as a fresh output does."""
    elements = dense_bytes(array).reshape(-1, array.itemsize)
    return bool(np.all(elements == elements[:1]))


def _tensors_in(values: Sequence[tuple[int | str, Any]]) -> Iterator[tuple[int | str, Any]]:
    for position, value in values:
        if isinstance(value, list | tuple):
            yield from _tensors_in([(position, member) for member in value])
        elif is_tensor(value):
            yield position, value


def _state_of(tensor: Any) -> object:
    """The whole storage counts, since the caller owns what lies around a view too."""
    import torch

    storage = torch.empty(0, dtype=torch.uint8, device=tensor.device).set_(tensor.untyped_storage())
    return tensor.shape, tensor.stride(), tensor.storage_offset(), storage.cpu().numpy().tobytes()
