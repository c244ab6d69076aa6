"""The built-in aclnn operators as Python functions: the simulator's own kernels, or CANN's on an NPU.

Each returns its output, which displays as its run. `out=` gives an array to write to, in place of a new one.
A return code other than 0 raises KernelError, with the text of aclGetRecentErrMsg.
"""

import numbers
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from hub_kernel_ext.backends import choose_backend
from hub_kernel_ext.operators.calls import AclnnCall, Argument, call_both_phases
from hub_kernel_ext.operators.results import result_of
from hub_kernel_ext.records.run import OperatorCall
from hub_kernel_ext.runtime.arguments import Arguments
from hub_kernel_ext.runtime.arrays import is_floating
from hub_kernel_ext.runtime.job import Job
from hub_kernel_ext.runtime.outcome import Outcome
from hub_kernel_ext.toolchain.backend import Backend
from hub_kernel_ext.toolchain.dtypes import BY_NUMPY
from hub_kernel_ext.toolchain.sources import SourceFile, Sources

__all__ = ["abs", "add", "foreach_add_list_v2", "muls", "reduce_sum"]


def add(x: Any, other: Any, alpha: Any = 1, *, out: Any = None) -> Any:
    """aclnnAdd: `x + alpha * other`, with broadcasting."""
    call = AclnnCall("add")
    first, second = call.array("x", x), call.array("other", other)
    if out is None:
        # If the shapes do not broadcast, the operator says so.
        shape = first.shape
        with suppress(ValueError):
            shape = np.broadcast_shapes(first.shape, second.shape)
        out = call.new_output("out", shape, _promoted(first.dtype, second.dtype))
    tensors = [call.argument("x", "aclTensor", x), call.argument("other", "aclTensor", other)]
    return _run(call, "aclnnAdd", [*tensors, call.argument("alpha", "aclScalar", alpha)], "aclTensor", out)


def abs(x: Any, *, out: Any = None) -> Any:
    """aclnnAbs."""
    call = AclnnCall("abs")
    array = call.array("x", x)
    out = call.new_output("out", array.shape, array.dtype) if out is None else out
    return _run(call, "aclnnAbs", [call.argument("x", "aclTensor", x)], "aclTensor", out)


def muls(x: Any, other: Any, *, out: Any = None) -> Any:
    """aclnnMuls: `x` times a number."""
    call = AclnnCall("muls")
    array = call.array("x", x)
    out = call.new_output("out", array.shape, _product_dtype(array.dtype, other)) if out is None else out
    arguments = [call.argument("x", "aclTensor", x), call.argument("other", "aclScalar", other)]
    return _run(call, "aclnnMuls", arguments, "aclTensor", out)


def reduce_sum(x: Any, dims: Sequence[int] = (), keep_dims: bool = False, *, out: Any = None) -> Any:
    """aclnnReduceSum: the sum over these axes, or over all if there are none, in the dtype of the output."""
    call = AclnnCall("reduce_sum")
    array, axes = call.array("x", x), call.argument("dims", "aclIntArray", dims)
    if out is None:
        summed = {axis % max(array.ndim, 1) for axis in axes[1:]} or range(array.ndim)
        shape = [
            1 if axis in summed else size for axis, size in enumerate(array.shape) if keep_dims or axis not in summed
        ]
        out = call.new_output("out", shape, array.dtype)
    dtype = ["aclDataType", BY_NUMPY[call.array("out", out).dtype.name].number]
    arguments = [call.argument("x", "aclTensor", x), axes, call.argument("keep_dims", "bool", keep_dims), dtype]
    return _run(call, "aclnnReduceSum", arguments, "aclTensor", out)


def foreach_add_list_v2(x1: Any, x2: Any, alpha: Any, *, out: Any = None) -> Any:
    """aclnnForeachAddListV2: `x1[i] + alpha * x2[i]` for each array of two lists, in one launch.

    A Python float is passed as a double and an int as an int64; a NumPy scalar keeps its dtype.
    """
    call = AclnnCall("foreach_add_list_v2")
    if out is None:
        arrays = [call.array(name, each) for name, each in call.members("x1", x1)]
        out = [call.new_output("out", each.shape, each.dtype) for each in arrays]
    lists = [call.argument("x1", "aclTensorList", x1), call.argument("x2", "aclTensorList", x2)]
    return _run(
        call, "aclnnForeachAddListV2", [*lists, call.argument("alpha", "aclScalar", alpha)], "aclTensorList", out
    )


def _promoted(first: np.dtype[Any], second: np.dtype[Any]) -> np.dtype[Any]:
    """Unlike in NumPy, an integer never widens a float."""
    if is_floating(first) != is_floating(second):
        return first if is_floating(first) else second
    if first != second and is_floating(first) and first.itemsize == second.itemsize == 2:
        return np.dtype(np.float32)
    return np.promote_types(first, second)


def _product_dtype(dtype: np.dtype[Any], number: Any) -> np.dtype[Any]:
    """The number decides only if it is of a later kind: bool, then integer, then floating."""
    if is_floating(dtype) or isinstance(number, bool | np.bool_):
        return dtype
    if not isinstance(number, numbers.Integral):
        return np.dtype(np.float32)
    return np.dtype(getattr(number, "dtype", np.int64)) if dtype == np.bool_ else dtype


def _run(call: AclnnCall, name: str, arguments: list[Argument], kind: str, out: Any) -> Any:
    arguments = [*arguments, call.argument("out", kind, out, writes=True)]

    def attempt(backend: Backend, arrays: Arguments) -> Outcome:
        job = Job(backend, Sources(SourceFile(name, "", Path(), is_library=True)))
        outcome, workspace = call_both_phases(job, arrays, backend.operators.built_ins(), name, arguments)
        if not outcome.record.failed:
            outcome.record.operator = OperatorCall(workspace)
        return outcome

    return result_of(call.run(choose_backend(), attempt), [out])
