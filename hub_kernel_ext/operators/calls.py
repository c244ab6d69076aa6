"""Makes an aclnn call with Python values, on either back end."""

import math
import numbers
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.finding import make_finding
from hub_kernel_ext.records.run import RunRecord
from hub_kernel_ext.runs.routing import routed_launch
from hub_kernel_ext.runtime.arguments import Arguments
from hub_kernel_ext.runtime.arrays import Array, as_array, is_tensor
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.launching import run_on_device
from hub_kernel_ext.runtime.names import plain_value
from hub_kernel_ext.runtime.outcome import Outcome
from hub_kernel_ext.runtime.signature import CType
from hub_kernel_ext.runtime.worker import Worker
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.dtypes import BY_NUMPY, FORMATS, HIFLOAT8

# One argument, as worker_calls.py reads it.
Argument = list[Any]

_BYTE = CType("number", "", 0, 1, np.dtype(np.uint8))
_WORKER_CALLS = str(Path(__file__).with_name("worker_calls.py"))
_NUMBERS = {"int64_t": np.int64, "double": np.float64, "bool": np.bool_}
_ELEMENTS = {"aclIntArray": np.int64, "aclFloatArray": np.float32, "aclBoolArray": np.bool_}
# What never-written memory reads as in the simulator: NaN, or -1.
UNWRITTEN = 0xFF


def ask_worker(worker: Worker, function: str, *arguments: object, seconds: float) -> Any:
    return worker.request("extension", _WORKER_CALLS, function, *arguments, seconds=seconds)


class AclnnCall:
    """Turns Python values into arguments, and then makes the call."""

    def __init__(self, label: str) -> None:
        self._arrays = Arguments(label)
        self._blank: dict[int, Array] = {}

    def refusal(self, problem: str) -> ArgumentError:
        return self._arrays.refusal(problem)

    def new_output(self, name: str, shape: Sequence[int], dtype: np.dtype[Any]) -> Array:
        size = math.prod(shape) * dtype.itemsize
        if min(shape, default=0) < 0 or size > limits().device_bytes:
            raise self.refusal(
                tr("`{name}` would have the shape {shape}, which cannot be allocated.", name=name, shape=list(shape))
            )
        array = np.full(size, UNWRITTEN, np.uint8).view(dtype).reshape(shape)
        return self._blank.setdefault(id(array), array)

    def array(self, name: str, value: Any) -> Array:
        if not (isinstance(value, np.ndarray) or is_tensor(value)):
            raise self.refusal(
                tr(
                    "`{name}` takes a NumPy array or a torch tensor, not {given}.",
                    name=name,
                    given=type(value).__name__,
                )
            )
        if (array := as_array(value)).dtype.name not in BY_NUMPY:
            raise self.refusal(
                tr("`{name}` has dtype {dtype}, which aclnn does not have.", name=name, dtype=array.dtype)
            )
        return array

    def members(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        if not isinstance(value, Sequence) or isinstance(value, str):
            raise self.refusal(tr("`{name}` takes a list, not {given}.", name=name, given=type(value).__name__))
        return ((f"{name}[{index}]", member) for index, member in enumerate(value))

    def argument(
        self,
        name: str,
        kind: str,
        value: Any,
        *,
        writes: bool = False,
        layout: int = FORMATS["ND"],
        dtypes: Sequence[int] = (),
    ) -> Argument:
        """`kind` is the C type, without its `const` and its `*`. `dtypes` are those that a tensor may have."""
        if value is None:
            if kind in _NUMBERS:
                raise self.refusal(tr("`{name}` takes a number, not None.", name=name))
            return ["null"]
        if kind in _NUMBERS:
            return [kind, self._number(name, _NUMBERS[kind], value).item()]
        if kind in _ELEMENTS:
            values = value.tolist() if isinstance(value, np.ndarray) else value
            return [
                kind,
                *(self._number(each, _ELEMENTS[kind], item).item() for each, item in self.members(name, values)),
            ]
        if kind == "char":
            if not isinstance(value, str) or "\0" in value:
                raise self.refusal(tr("`{name}` takes a string, not {value!r}.", name=name, value=value))
            return [kind, value]
        if kind == "aclScalar":
            return self._scalar(name, value)
        if kind.endswith("List"):
            members = self.members(name, value)
            return [
                kind,
                *(
                    self.argument(each, kind[:-4], item, writes=writes, layout=layout, dtypes=dtypes)
                    for each, item in members
                ),
            ]
        return self._tensor(name, value, writes, layout, dtypes)

    def _number(self, name: str, dtype: Any, value: Any) -> Array:
        return self._arrays.number(name, np.dtype(dtype), value)

    def _scalar(self, name: str, value: Any) -> Argument:
        """A NumPy scalar keeps its dtype. A Python number is a bool, an int64 or a double."""
        if isinstance(value, np.generic) and value.dtype.name in BY_NUMPY:
            number = np.asarray(value)
        else:
            dtype = (
                np.bool_ if isinstance(value, bool) else np.int64 if isinstance(value, numbers.Integral) else np.float64
            )
            number = self._number(name, dtype, value)
        return ["aclScalar", number.tobytes().hex(), BY_NUMPY[number.dtype.name].number]

    def _tensor(self, name: str, value: Any, writes: bool, layout: int, dtypes: Sequence[int]) -> Argument:
        array = self.array(name, value)
        self._arrays.add(name, CType("pointer", name, 0, 8, element=_BYTE, is_const=not writes), value)
        operand = self._arrays.operands[-1]
        operand.is_output, operand.is_blank = writes, id(value) in self._blank
        # An array of any strides reaches the device dense. Until then, its address is its place among the arrays.
        strides = [math.prod(array.shape[axis + 1 :]) for axis in range(array.ndim)]
        number = BY_NUMPY[array.dtype.name].number
        if array.dtype == np.uint8 and number not in dtypes and HIFLOAT8 in dtypes:
            number = HIFLOAT8
        return ["aclTensor", array.shape, strides, number, layout, len(self._arrays.values) - 1]

    def run(self, backend: Backend, attempt: Callable[[Backend, Arguments], Outcome]) -> Outcome:
        """The run, failed or not. `attempt` makes the call on one back end, with `call_both_phases`."""
        return routed_launch(backend, self._arrays, attempt)


def call_both_phases(
    job: Job, arrays: Arguments, libraries: Sequence[Path], name: str, arguments: list[Argument]
) -> tuple[Outcome, int]:
    """The run, failed or not, and the size of its workspace."""
    call = _BothPhases(libraries, name, arguments)
    run, _ = outcome = run_on_device(job, arrays, call)
    note_refusal(run, call.answer)
    if run.failed:
        # That a broken kernel left its output unwritten is no news.
        run.findings = [finding for finding in run.findings if finding.kind != "unwritten-output"]
    return outcome, call.answer.get("workspace", 0)


@dataclass
class _BothPhases:
    libraries: Sequence[Path]
    name: str
    arguments: list[Argument]
    answer: dict[str, Any] = field(default_factory=dict)

    def make(self, worker: Worker, parameters: list[bytearray], job: Job) -> Mapping[str, Any]:
        with job.serving() as variables:
            worker.request("set_variables", variables)
            placed = [_placed(argument, parameters) for argument in self.arguments]
            paths = list(map(str, self.libraries))
            self.answer |= ask_worker(worker, "call", paths, self.name, placed, seconds=job.patience)
        return self.answer


def note_refusal(run: RunRecord, outcome: Mapping[str, Any]) -> None:
    """A return code is an answer to a C++ caller. From Python it is an error."""
    if "refusal" in outcome and not run.failed:
        run.findings.append(make_finding("acl-misuse.aclnn-refused", detail=plain_value(outcome["refusal"])))


def _placed(argument: Argument, addresses: list[bytearray]) -> Argument:
    if argument[0] == "aclTensorList":
        return [argument[0], *(_placed(member, addresses) for member in argument[1:])]
    return (
        [*argument[:-1], int.from_bytes(addresses[argument[-1]], "little")] if argument[0] == "aclTensor" else argument
    )
