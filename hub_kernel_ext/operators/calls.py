"""Makes an aclnn call with Python values, on either back end."""

import math
import numbers
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from hub_kernel_ext.errors import ArgumentError
from hub_kernel_ext.findings import make_finding
from hub_kernel_ext.limits import limits
from hub_kernel_ext.operators.dtypes import BY_NUMPY, FORMATS
from hub_kernel_ext.runtime.arguments import Arguments
from hub_kernel_ext.runtime.arrays import Array, as_array, is_tensor
from hub_kernel_ext.runtime.launching import run_on_device
from hub_kernel_ext.runtime.run import Run
from hub_kernel_ext.runtime.signature import CType
from hub_kernel_ext.runtime.worker import Worker
from hub_kernel_ext.toolchain.build import Build

# One argument, as worker_calls.py reads it.
Argument = list[Any]

_BYTE = CType("number", "", 0, 1, np.dtype(np.uint8))
_WORKER_CALLS = str(Path(__file__).with_name("worker_calls.py"))
_NUMBERS = {"int64_t": np.int64, "double": np.float64, "bool": np.bool_}
_ELEMENTS = {"aclIntArray": np.int64, "aclFloatArray": np.float32, "aclBoolArray": np.bool_}
# What never-written memory reads as in the simulator: NaN, or -1.
_UNWRITTEN = 0xFF


def ask_worker(worker: Worker, function: str, *arguments: object, seconds: float) -> Any:
    return worker.request("extension", _WORKER_CALLS, function, *arguments, seconds=seconds)


class AclnnCall:
    """Turns Python values into arguments, and then makes the call."""

    def __init__(self, label: str) -> None:
        self._arrays = Arguments(label)
        self._blank: dict[int, Array] = {}

    def refusal(self, name: str, problem: str) -> ArgumentError:
        return self._arrays.refusal(name, problem)

    def new_output(self, name: str, shape: Sequence[int], dtype: np.dtype[Any]) -> Array:
        size = math.prod(shape) * dtype.itemsize
        if min(shape, default=0) < 0 or size > limits().device_bytes:
            raise self.refusal(name, f"would have the shape {list(shape)}, which cannot be allocated")
        array = np.full(size, _UNWRITTEN, np.uint8).view(dtype).reshape(shape)
        return self._blank.setdefault(id(array), array)

    def array(self, name: str, value: Any) -> Array:
        if not (isinstance(value, np.ndarray) or is_tensor(value)):
            raise self.refusal(name, f"takes a NumPy array or a torch tensor, not {type(value).__name__}")
        if (array := as_array(value)).dtype.name not in BY_NUMPY:
            raise self.refusal(name, f"has dtype {array.dtype}, which aclnn does not have")
        return array

    def members(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        if not isinstance(value, Sequence) or isinstance(value, str):
            raise self.refusal(name, f"takes a list, not {type(value).__name__}")
        return ((f"{name}[{index}]", member) for index, member in enumerate(value))

    def argument(
        self, name: str, kind: str, value: Any, *, writes: bool = False, layout: int = FORMATS["ND"]
    ) -> Argument:
        """`kind` is the C type, without its `const` and its `*`."""
        if value is None:
            if kind in _NUMBERS:
                raise self.refusal(name, "takes a number, not None")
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
                raise self.refusal(name, f"takes a string, not {value!r}")
            return [kind, value]
        if kind == "aclScalar":
            return self._scalar(name, value)
        if kind.endswith("List"):
            members = self.members(name, value)
            return [
                kind,
                *(self.argument(each, kind[:-4], item, writes=writes, layout=layout) for each, item in members),
            ]
        return self._tensor(name, value, writes, layout)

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

    def _tensor(self, name: str, value: Any, writes: bool, layout: int) -> Argument:
        array = self.array(name, value)
        self._arrays.add(name, CType("pointer", name, 0, 8, element=_BYTE, is_const=not writes), value)
        operand = self._arrays.operands[-1]
        operand.is_output, operand.is_blank = writes, id(value) in self._blank
        # An array of any strides reaches the device dense. Until then, its address is its place among the arrays.
        strides = [math.prod(array.shape[axis + 1 :]) for axis in range(array.ndim)]
        number = BY_NUMPY[array.dtype.name].number
        return ["aclTensor", array.shape, strides, number, layout, len(self._arrays.values) - 1]

    def run(self, build: Build, library: Path, name: str, arguments: list[Argument]) -> tuple[Run, int]:
        """The run, failed or not, and the size of its workspace."""
        outcome: dict[str, Any] = {}

        def call(worker: Worker, addresses: list[bytearray], seconds: float) -> Any:
            with build.options.serving() as variables:
                worker.request("set_variables", variables)
                placed = [_placed(argument, addresses) for argument in arguments]
                outcome.update(ask_worker(worker, "call", str(library), name, placed, seconds=seconds))
            return outcome

        run = run_on_device(build, self._arrays, call)
        note_refusal(run, outcome)
        if run.failed:
            # That a broken kernel left its output unwritten is no news.
            run.findings = [finding for finding in run.findings if finding.kind != "unwritten-output"]
        return run, outcome.get("workspace", 0)


def note_refusal(run: Run, outcome: Mapping[str, Any]) -> None:
    """A return code is an answer to a C++ caller. From Python it is an error."""
    if "refusal" in outcome and not run.failed:
        run.findings.append(make_finding("acl-misuse.aclnn-refused", detail=outcome["refusal"].strip().rstrip(".")))


def _placed(argument: Argument, addresses: list[bytearray]) -> Argument:
    if argument[0] == "aclTensorList":
        return [argument[0], *(_placed(member, addresses) for member in argument[1:])]
    return (
        [*argument[:-1], int.from_bytes(addresses[argument[-1]], "little")] if argument[0] == "aclTensor" else argument
    )
