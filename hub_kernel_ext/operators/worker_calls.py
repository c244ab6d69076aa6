"""The worker's side of an aclnn call. Like the worker, it uses the standard library alone.

An argument arrives as a list: its C type, and then its values.
"""

import ctypes
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from ctypes import byref, c_bool, c_char_p, c_double, c_float, c_int, c_int64, c_size_t, c_uint64, c_void_p
from typing import Any

_NUMBERS: dict[str, Any] = {"int64_t": c_int64, "double": c_double, "bool": c_bool, "aclDataType": c_int}
_ELEMENTS: dict[str, Any] = {"aclIntArray": c_int64, "aclFloatArray": c_float, "aclBoolArray": c_bool}


def _array(element: Any, values: list[Any]) -> tuple[Any, c_uint64]:
    return (element * len(values))(*values), c_uint64(len(values))


def _make(library: ctypes.CDLL, kind: str, *values: Any) -> Any:
    if kind == "null":
        return c_void_p()
    if kind == "char":
        return c_char_p(values[0].encode())
    if kind in _NUMBERS:
        return _NUMBERS[kind](values[0])
    arguments: tuple[Any, ...]
    if kind == "aclTensor":
        shape, strides, dtype, layout, address = values
        dims = _array(c_int64, shape)
        arguments = (*dims, dtype, _array(c_int64, strides)[0], c_int64(0), layout, *dims, c_void_p(address))
    elif kind == "aclScalar":
        arguments = (bytes.fromhex(values[0]), values[1])
    elif kind in _ELEMENTS:
        arguments = _array(_ELEMENTS[kind], list(values))
    else:
        arguments = _array(c_void_p, [_make(library, *member) for member in values])
    create = getattr(library, f"aclCreate{kind.removeprefix('acl')}")
    create.restype = c_void_p
    return c_void_p(create(*arguments))


@contextmanager
def _objects(library: ctypes.CDLL, arguments: list[list[Any]]) -> Iterator[list[Any]]:
    with ExitStack() as stack:
        made = [_make(library, *argument) for argument in arguments]
        for (kind, *_), each in zip(arguments, made, strict=True):
            if kind.startswith("acl") and kind not in _NUMBERS:
                stack.callback(getattr(library, f"aclDestroy{kind.removeprefix('acl')}"), each)
        yield made


def _refusal(device: Any) -> Any:
    """Why the first phase failed, as a term. Only the simulator has one."""
    with suppress(AttributeError):
        return json.loads(device.text("ascendc_sim_last_refusal") or "null")


def _refusal_of_device(device: Any, call: str, code: int) -> Any:
    reason = device.text("aclGetRecentErrMsg").strip().rstrip(".")
    return (
        reason if str(code) in reason else {"term": "refused", "values": {"call": call, "code": code, "reason": reason}}
    )


def describe(device: Any, host: str) -> str:
    device.simulator_hook("begin_run")
    function = device.acl.ascendc_sim_describe_operators
    function.restype = c_char_p
    return bytes(function(os.fsencode(host)) or b"").decode(errors="replace")


def infer(device: Any, host: str, op_type: str, arguments: list[list[Any]], counts: list[int]) -> dict[str, Any]:
    device.simulator_hook("begin_run")
    result = c_char_p()
    with _objects(device.acl, arguments) as made:
        pointers = [
            ctypes.cast(each if isinstance(each, c_void_p | c_char_p) else ctypes.pointer(each), c_void_p)
            for each in made
        ]
        given = (os.fsencode(host), op_type.encode(), _array(c_void_p, pointers)[0], _array(c_uint64, counts)[0])
        if device.acl.ascendc_sim_infer_outputs(*given, byref(result)):
            return {"refusal": _refusal(device)}
    return {"outputs": json.loads(result.value or b"")}


def _library_with(name: str, paths: list[str]) -> ctypes.CDLL:
    """The last of the paths, unless an earlier one has the function. A later one may use what those export."""
    for path in paths[:-1]:
        if hasattr(library := ctypes.CDLL(path, ctypes.RTLD_GLOBAL), name):
            return library
    return ctypes.CDLL(paths[-1])


def call(device: Any, paths: list[str], name: str, arguments: list[list[Any]]) -> dict[str, Any]:
    library = _library_with(name, paths)
    size, executor, workspace = c_uint64(), c_void_p(), c_void_p()
    with _objects(library, arguments) as made:
        if status := getattr(library, f"{name}GetWorkspaceSize")(*made, byref(size), byref(executor)):
            refusal = _refusal(device) or _refusal_of_device(device, f"{name}GetWorkspaceSize", status)
            return {"refusal": refusal, "device_us": 0, "host_seconds": 0}
        if size.value:
            device.call("aclrtMalloc", byref(workspace), c_size_t(size.value), 0)
            device.allocations.append(workspace.value)
        second_phase = getattr(library, name)
        times = device.timed(lambda: device.check(name, second_phase(workspace, size, executor, device.stream)))
    return {**times, "workspace": size.value}
