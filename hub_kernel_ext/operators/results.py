"""What an operator returns: its outputs, which also carry the run that made them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from hub_kernel_ext.base.errors import ArgumentError, UsageError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.finding import Finding
from hub_kernel_ext.runs.finishing import finish
from hub_kernel_ext.runs.run import Run
from hub_kernel_ext.runtime.arrays import Array, as_array
from hub_kernel_ext.runtime.outcome import Outcome


@dataclass(frozen=True)
class Tiling:
    """What the host's tiling function chose."""

    data: Any  # a dict of the fields; the bytes if no struct of that size is registered
    key: int
    blocks: int
    workspace: int


class _FromRun:
    _run: Run | None = None
    tiling: Tiling | None = None  # on the simulator, for a project's operator

    @property
    def run(self) -> Run:
        if self._run is None:
            raise AttributeError(tr("Only an operator's own result has a run; this array was derived from one."))
        return self._run

    @property
    def findings(self) -> list[Finding]:
        return self.run.findings

    def expect(
        self, expected: Any, *, rtol: float | None = None, atol: float | None = None, partial: bool = False
    ) -> Self:
        """Raises Mismatch unless the outputs have these values. The rest is as for `Run.expect`."""
        if self._run is None:
            raise UsageError(tr("`expect` belongs to an operator's own result; this array was derived from one."))
        self._compare(self, expected, rtol=rtol, atol=atol, partial=partial)
        return self

    def _compare(self, actual: Any, expected: Any, **how: Any) -> None:
        if isinstance(actual, Outputs):
            if not isinstance(expected, Sequence) or len(expected) != len(actual):
                raise ArgumentError(
                    tr("There are {count} outputs here, so `expect` takes a list of {count}.", count=len(actual))
                )
            for pair in zip(actual, expected, strict=True):
                self._compare(*pair, **how)
        elif actual is not None:
            self.run.expect(actual._given, expected, **how)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str] | None:
        return None if self._run is None else self._run._repr_mimebundle_()


class Output(_FromRun, np.ndarray[Any, Any]):
    """A NumPy array that displays as its run."""

    _given: Any  # the array by which the run knows it

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar or array.ndim == 0 else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


class Outputs(_FromRun, Sequence[Any]):
    """Several outputs, or the tensors of a list. Not a tuple, which IPython would print in place of the run."""

    def __init__(self, members: Iterable[Any]) -> None:
        self._members = tuple(members)

    def __len__(self) -> int:
        return len(self._members)

    def __getitem__(self, index: Any) -> Any:
        return self._members[index]

    def __repr__(self) -> str:
        return repr(self._members)


def result_of(outcome: Outcome, outputs: Sequence[Any]) -> Any:
    """Raises KernelError if the run failed. An output is an array, a list of them, or None."""
    run, tiling = finish(outcome), None
    if (call := run.operator) and (chosen := call.tiling):
        data = chosen.data if chosen.fields is None else chosen.fields
        tiling = Tiling(data, chosen.key, chosen.blocks, call.workspace_bytes or 0)

    def wrapped(value: Any) -> Any:
        if value is None:
            return None
        result: Output | Outputs
        if isinstance(value, Sequence):
            result = Outputs(map(wrapped, value))
        else:
            array: Array = as_array(value)
            result = array.view(Output)
            result._given = value
        result._run, result.tiling = run, tiling
        return result

    return wrapped(outputs[0] if len(outputs) == 1 else outputs)
