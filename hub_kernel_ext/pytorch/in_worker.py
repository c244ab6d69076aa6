"""The worker's side: it holds the cells' libraries, registers their operators with its own torch, and calls them."""

import ctypes
from ctypes import c_char_p, c_size_t, c_uint32, c_void_p
from functools import cache, partial
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import BuiltinFunctionType, ModuleType
from typing import Any

from hub_kernel_ext.base.cache import digest
from hub_kernel_ext.pytorch.device import install_device
from hub_kernel_ext.pytorch.parcel import Parcel

torch: Any = import_module("torch")

_Note = ctypes.CFUNCTYPE(None, c_char_p, c_char_p, c_uint32, c_char_p)
_DEVICE_TO_HOST = 2
_KEYS = (
    *("PrivateUse1", "CPU", "Meta", "CompositeExplicitAutograd", "CompositeImplicitAutograd"),
    *("Autograd", "AutogradPrivateUse1", "AutogradCPU", "AutocastPrivateUse1", "Functionalize", "ADInplaceOrView"),
)
_registered: dict[str, ctypes.CDLL] = {}


def open_device(library: str | None) -> None:
    if hasattr(torch, "npu"):
        return
    if library is None:
        import_module("torch_npu")
        torch.npu.set_device(0)
    else:
        torch.set_num_threads(1)
        install_device(Path(library), on_simulator=True)


def register(device: Any, paths: list[str]) -> dict[str, Any]:
    """Makes these libraries the only ones that are registered. Gives their namespaces, or the block that failed."""
    for path in [path for path in _registered if path not in paths]:
        _registered.pop(path).ascendc_torch_unregister()
    blocks: list[tuple[bytes, bytes, int, bytes | None]] = []
    for path in [path for path in paths if path not in _registered]:
        try:
            library = ctypes.CDLL(path)
        except OSError as error:
            return {"failure": str(error).removeprefix(f"{path}: "), "file": "", "line": 0}
        library.ascendc_torch_register(_Note(lambda *block: blocks.append(block)))
        if blocks and (failure := blocks[-1][3]) is not None:
            library.ascendc_torch_unregister()
            file, line = blocks[-1][1:3]
            return {"failure": failure.decode(errors="replace"), "file": file.decode(errors="replace"), "line": line}
        _registered[path] = library
    return {"namespaces": sorted({block[0].decode() for block in blocks})}


def describe(device: Any, path: str) -> dict[str, Any]:
    """What one library defines and implements, found by registering it alone."""
    register(device, [])
    before = set(torch._C._dispatch_get_all_op_names())
    outcome = register(device, [path])
    names = sorted(set(torch._C._dispatch_get_all_op_names()) - before)
    kernels = [
        (name, key) for name in names for key in _KEYS if torch._C._dispatch_has_kernel_for_dispatch_key(name, key)
    ]
    schemas = {name: str(_handle(name).schema()) for name in names if _has_schema(name)}
    # It is registered last from now on, so that a clash with another cell is reported at its own line.
    register(device, [])
    return outcome | {"schemas": schemas, "kernels": kernels}


def functions_of(device: Any, place: list[str]) -> dict[str, Any]:
    try:
        members = vars(load_module(*place))
    except ImportError as error:
        return {"failure": str(error), "file": "", "line": 0}
    return {
        "functions": {name: each.__doc__ for name, each in members.items() if isinstance(each, BuiltinFunctionType)}
    }


@cache
def load_module(path: str, name: str) -> ModuleType:
    # pybind11 hands out its earlier module for a name that it has seen.
    loader = ExtensionFileLoader(f"build_{digest(path)}.{name}", path)
    module = module_from_spec(ModuleSpec(loader.name, loader, origin=path))
    loader.exec_module(module)
    return module


def _callee(name: str | list[str]) -> Any:
    if isinstance(name, str):
        return partial(torch._C._dispatch_call_boxed, _handle(name))
    return getattr(load_module(*name[:2]), name[2])


def _handle(name: str) -> Any:
    base, _, overload = name.partition(".")
    return torch._C._dispatch_find_schema_or_throw(base, overload)


def _has_schema(name: str) -> bool:
    try:
        _handle(name)
    except RuntimeError:
        return False
    return True


def call(device: Any, name: str | list[str], path: str, results_path: str, tracks_writes: bool) -> dict[str, Any]:
    """The arguments are in one file, and the results go to the other."""
    parcel, results = Parcel(), []
    answer: dict[str, Any] = {}
    arguments, keywords = parcel.receive(Path(path))
    given = len(parcel.tensors)

    def submit() -> None:
        try:
            results.append(_callee(name)(*arguments, **keywords))
        except Exception as error:
            answer.update(exception=type(error).__name__, message=str(error))
        _current_stream()

    own_stream, device.stream = device.stream, _current_stream()
    try:
        answer |= device.timed(submit)
    finally:
        device.stream = own_stream
    torch.npu.synchronize()
    parcel.send((results, arguments, keywords), Path(results_path))
    for tensor in parcel.tensors[given:] if tracks_writes else ():
        _read_back(device, tensor)
    return answer


def _current_stream() -> c_void_p:
    """Asked afresh each time, since asking is what sends torch_npu's queued operators to the stream."""
    return c_void_p(torch.npu.current_stream().npu_stream)


def _read_back(device: Any, tensor: Any) -> None:
    """Copies a result through ACL, where the simulator looks for elements that nothing wrote."""
    if tensor.device.type == "npu" and tensor.is_contiguous():
        size, copy = c_size_t(tensor.nbytes), ctypes.create_string_buffer(tensor.nbytes)
        device.call("aclrtMemcpy", copy, size, c_void_p(tensor.data_ptr()), size, _DEVICE_TO_HOST)
