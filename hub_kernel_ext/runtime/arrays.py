"""NumPy's view of the arrays and tensors that learners pass."""

import importlib
import sys
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import tr

Array = NDArray[Any]
Output = TypeVar("Output")


# The floats of ml_dtypes that kernels have, with their largest values. torch has the same names.
_SHORT_FLOATS = {
    "bfloat16": float.fromhex("0x1.fep127"),
    "float8_e4m3fn": 448.0,
    "float8_e5m2": 57344.0,
    "float8_e8m0fnu": 2.0**127,
}


def dtype_named(name: str) -> np.dtype[Any]:
    if name in _SHORT_FLOATS:
        # It teaches NumPy the name. That takes longer than a whole build and run, so only these pay for it.
        importlib.import_module("ml_dtypes")
    return np.dtype(name)


def largest_float(dtype: np.dtype[Any]) -> float:
    return _SHORT_FLOATS.get(dtype.type.__name__) or float(np.finfo(dtype).max)


def _is_short_float(dtype: np.dtype[Any]) -> bool:
    return dtype.type.__name__ in _SHORT_FLOATS


def is_tensor(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def as_array(value: Any) -> Array:
    """Shares the memory of an array or a CPU tensor; copies a tensor that lives on a device."""
    if not is_tensor(value):
        return np.asarray(value)
    torch, tensor = sys.modules["torch"], value.detach().cpu()
    if (name := str(tensor.dtype).removeprefix("torch.")) in _SHORT_FLOATS:
        same_bits = tensor.view(torch.int16 if tensor.element_size() == 2 else torch.int8)
        return np.asarray(same_bits.numpy().view(dtype_named(name)))
    if name == "float4_e2m1fn_x2":
        return np.asarray(tensor.view(torch.uint8).numpy())
    return np.asarray(tensor.resolve_conj().numpy())


def write_back(value: Any, array: Array) -> None:
    """Completes an update in place, where `as_array` had to copy."""
    if is_tensor(value) and value.device.type != "cpu":
        torch = sys.modules["torch"]
        same_bits = torch.from_numpy(array.view(f"i{array.itemsize}") if _is_short_float(array.dtype) else array)
        value.detach().copy_(same_bits.view(value.dtype))


def fresh(output: Output) -> Output:
    """Fills an array with NaN, or an integer array with all ones (-1), and returns it.

    Pass `fresh(y)` to a launch, and nothing that an earlier run left in `y` can pass for a result.
    """
    if not (is_tensor(output) or (isinstance(output, np.ndarray) and output.flags.writeable)):
        raise ArgumentError(
            tr("fresh takes an array or a tensor that can be written, not {given}.", given=type(output).__name__)
        )
    array = as_array(output)
    array[...] = np.frombuffer(b"\xff" * array.itemsize, array.dtype)[0]
    write_back(output, array)
    return output


def is_floating(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "fc" or _is_short_float(dtype)


def is_numeric(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "biu" or is_floating(dtype)
