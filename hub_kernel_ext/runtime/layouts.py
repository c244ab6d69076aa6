"""Whether an array's bytes mean what a pointer to a struct takes them to mean."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.runtime.arrays import Array
from hub_kernel_ext.runtime.signature import CType

_Leaf = tuple[int, np.dtype[Any]]  # a number, and its offset


def layout_problem(name: str, struct: CType, array: Array) -> str | None:
    """Bytes stand for any struct, and a struct whose fields are not known takes any array."""
    dtype = array.dtype
    if not struct.fields or (dtype.itemsize == 1 and not dtype.names):
        return None
    wanted = list(_leaves_of_type(struct, 0))
    if dtype.names:
        fits = dtype.itemsize == struct.size and set(wanted) <= set(_leaves_of_dtype(dtype, 0))
    else:
        fits = {leaf for _, leaf in wanted} <= {leaf for _, leaf in _leaves_of_dtype(dtype, 0)}
    if fits:
        return None
    return tr(
        "`{name}` points to a struct of {size} bytes with {fields}, but the array has dtype {dtype}; "
        "pass a dict, records with that layout (`np.dtype([...], align=True)`), or raw bytes as uint8.",
        name=name,
        size=struct.size,
        fields=commas(map(_described, struct.fields)),
        dtype=dtype,
    )


def _described(field: CType) -> str:
    place = tr("{field} at byte {offset}", field=field.name, offset=field.offset)
    return place if field.dtype is None else f"{place} ({field.dtype})"


def _plain(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """A count means the same, signed or not."""
    return np.dtype(f"u{dtype.itemsize}") if dtype.kind in "iub" else dtype


def _leaves_of_type(ctype: CType, at: int) -> Iterator[_Leaf]:
    if ctype.bits:
        return
    if ctype.dtype is not None:
        yield at, _plain(ctype.dtype)
    elif ctype.kind == "pointer":
        yield at, np.dtype(np.uint64)
    elif ctype.element is not None:
        for offset in range(0, ctype.size, ctype.element.size):
            yield from _leaves_of_type(ctype.element, at + offset)
    for each in ctype.fields:
        yield from _leaves_of_type(each, at + each.offset)


def _leaves_of_dtype(dtype: np.dtype[Any], at: int) -> Iterator[_Leaf]:
    if dtype.fields:
        for inner, offset, *_ in dtype.fields.values():
            yield from _leaves_of_dtype(inner, at + offset)
    elif dtype.subdtype or dtype.kind == "c":
        inner = dtype.base if dtype.subdtype else np.finfo(dtype).dtype
        for offset in range(0, dtype.itemsize, inner.itemsize):
            yield from _leaves_of_dtype(inner, at + offset)
    else:
        yield at, _plain(dtype)
