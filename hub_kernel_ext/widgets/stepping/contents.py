"""A buffer's bytes as an array, in its own type and shape or in those that the learner gives."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import tr, tr_later
from hub_kernel_ext.records.steps import Layout
from hub_kernel_ext.runtime.arrays import Array, dtype_named
from hub_kernel_ext.widgets.stepping.moment import Held

Masked = np.ma.MaskedArray[Any, Any]  # what was never written is masked

AS_WRITTEN = tr_later("written")  # as the type of the tensor that was written to
# The other ways to read the bytes. Elements of each size have their own type.
READINGS: dict[str, dict[int, str]] = {
    tr_later("float, half"): {1: "int8", 2: "float16", 4: "float32", 8: "int64"},
    tr_later("float, bfloat16"): {1: "int8", 2: "bfloat16", 4: "float32", 8: "int64"},
    tr_later("signed"): {1: "int8", 2: "int16", 4: "int32", 8: "int64"},
    tr_later("unsigned"): {1: "uint8", 2: "uint16", 4: "uint32", 8: "uint64"},
}
_BAND_ROWS = 16
_MOST_AXES = 8


def dtype_of(buffer: Held, reading: str) -> np.dtype[Any]:
    if reading == AS_WRITTEN and buffer.dtype is not None:
        return buffer.dtype
    # Of an unknown type, the bits are shown.
    by_size = READINGS["unsigned" if reading == AS_WRITTEN else reading]
    return dtype_named(by_size.get(buffer.write.element if buffer.write else 1, "uint8"))


def integers_in(given: str | int | Sequence[int]) -> tuple[int, ...]:
    """Of "8, 128", "(8, -1)" or "8 x 128"."""
    parts = re.split(r"[\s,，x×*]+", str(np.asarray(given).tolist()).strip("()[] "))
    if len(parts) > _MOST_AXES or not all(re.fullmatch(r"(-?[0-9]{1,9})?", each) for each in parts):
        raise ArgumentError(tr("Give whole numbers, such as 8, 128, and not {text!r}.", text=str(given)[:40]))
    return tuple(int(each) for each in parts if each)


def values_of(buffer: Held, dtype: np.dtype[Any], shape: Sequence[int] = ()) -> Masked:
    """A given shape is laid over the buffer from its start. Otherwise it has that of its latest write, or none."""
    count = buffer.data.size // dtype.itemsize
    size = count * dtype.itemsize
    unwritten = ~buffer.written[:size].reshape(count, dtype.itemsize).all(axis=1)
    flat: Masked = np.ma.masked_array(buffer.data[:size].copy().view(dtype), unwritten)
    if shape:
        return _reshaped(flat, shape, buffer.name)
    if (write := buffer.write) is None or write.element != dtype.itemsize or not 0 <= write.begin < write.end <= size:
        return flat
    if buffer.layout:
        places = (write.begin + _offsets(buffer.layout, dtype.itemsize)) // dtype.itemsize
        return flat[places] if places.max() < count else flat
    columns = buffer.array_shape[-1] if len(buffer.array_shape) > 1 else 0
    latest: Masked = flat[write.begin // dtype.itemsize : write.end // dtype.itemsize]
    is_all = latest.count() == flat.count()
    return latest.reshape(-1, columns) if is_all and 0 < columns < latest.size and not latest.size % columns else flat


def _offsets(layout: Layout, element: int) -> Array:
    band, row = np.divmod(np.arange(layout.rows), _BAND_ROWS)
    block, column = np.divmod(np.arange(layout.columns), layout.block_columns)
    offsets = np.add.outer(
        band * layout.band_pitch + row * layout.row_pitch, block * layout.block_pitch + column * element
    )
    return np.asarray(offsets.T if layout.is_transposed else offsets)


def _reshaped(flat: Masked, shape: Sequence[int], name: str) -> Masked:
    known = math.prod(each for each in shape if each != -1)
    if min(shape) < -1 or shape.count(-1) > 1 or not 0 < known <= flat.size:
        raise ArgumentError(
            tr(
                "`{name}` has {count:,} elements, which cannot be shown as {shape}.",
                name=name,
                count=flat.size,
                shape=tuple(shape),
            )
        )
    whole: Masked = flat[: flat.size // known * known if -1 in shape else known]
    return whole.reshape(shape)
