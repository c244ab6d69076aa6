"""Compares a result with what was expected, in bounded memory, and keeps what a view needs."""

import math
import numbers
from typing import Any

import numpy as np

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.comparison import Comparison, Number, Sample
from hub_kernel_ext.runtime.arrays import Array, as_array, is_floating, is_numeric

# rtol and atol. Integers must be equal.
_TOLERANCES = {
    "float16": (1e-3, 1e-3),
    "bfloat16": (8e-3, 8e-3),
    # Enough for rounding to the nearest, and too little for the next number.
    "float8_e4m3fn": (0.06, 2**-10),
    "float8_e5m2": (0.12, 2**-17),
    "float32": (1e-5, 1e-6),
    "complex64": (1e-5, 1e-6),
    "float64": (1e-9, 1e-12),
    "complex128": (1e-9, 1e-12),
}
_CHUNK = 1 << 18
_MOST_SAMPLES, _MOST_RANGES = 6, 256
_MAP_ROWS, _MAP_COLUMNS = 32, 128


def compare_arrays(name: str | None, actual: Any, expected: Any, rtol: float | None, atol: float | None) -> Comparison:
    actual, expected = _numbers("actual", actual), _numbers("expected", expected)
    if expected.ndim and expected.shape != actual.shape:
        raise ArgumentError(
            tr(
                "expect: `actual` has shape {actual}, but `expected` has shape {expected}.",
                actual=actual.shape,
                expected=expected.shape,
            )
        )
    expected = np.broadcast_to(expected, actual.shape)
    default_rtol, default_atol = _TOLERANCES.get(actual.dtype.name, (0, 0))
    rtol, atol = default_rtol if rtol is None else rtol, default_atol if atol is None else atol
    rtol, atol = _tolerance("rtol", rtol), _tolerance("atol", atol)
    result = Comparison(name, actual.shape, actual.dtype.name, actual.itemsize, rtol, atol)
    columns = actual.shape[-1] if actual.ndim > 1 else actual.size
    grid = _Grid(actual.size // max(columns, 1), columns)
    flat = [array.reshape(-1) if array.flags.c_contiguous else array.flat for array in (actual, expected)]
    for start in range(0, actual.size, _CHUNK):
        got, wanted = (each[start : start + _CHUNK] for each in flat)
        wrong = _wrong_elements(result, got, wanted)
        if start == 0:
            first_few = [Sample(at, _plain(got[at]), _plain(wanted[at])) for at in range(min(got.size, _MOST_SAMPLES))]
        if wrong.size:
            result.wrong_count += wrong.size
            room = _MOST_SAMPLES - len(result.samples)
            result.samples += [Sample(start + int(at), _plain(got[at]), _plain(wanted[at])) for at in wrong[:room]]
            _add_ranges(result.wrong_ranges, start + wrong)
            grid.count(start + wrong)
    if result.passed and actual.size:
        result.samples = first_few
    result.error_map = grid.shares()
    return result


def _plain(element: Any) -> Number:
    number = element.item()
    if isinstance(number, int):
        return number
    return (float(number.real), float(number.imag)) if np.iscomplexobj(number) else float(number)


def _numbers(role: str, value: Any) -> Array:
    try:
        array = as_array(value)
    except ValueError:
        raise ArgumentError(tr("expect: `{role}` is ragged: its rows have different lengths.", role=role)) from None
    if not is_numeric(array.dtype):
        raise ArgumentError(tr("expect: `{role}` must hold numbers, not {dtype}.", role=role, dtype=array.dtype))
    return array


def _tolerance(role: str, value: Any) -> float:
    number = value.item() if getattr(value, "size", None) == 1 or getattr(value, "ndim", None) == 0 else value
    if not (isinstance(number, numbers.Real) and float(number) >= 0):
        raise ArgumentError(tr("expect: `{role}` must be a number, 0 or more, not {value!r}.", role=role, value=value))
    return float(number)


def _wrong_elements(result: Comparison, got: Array, wanted: Array) -> Array:
    with np.errstate(all="ignore"):
        dtypes = (got.dtype, wanted.dtype)
        # A double holds only 53 of an integer's 64 bits.
        is_long = any(each.kind in "iu" and each.itemsize == 8 for each in dtypes)
        wide: Any = (
            np.complex128 if any(each.kind == "c" for each in dtypes) else np.longdouble if is_long else np.float64
        )
        differing = np.flatnonzero(got != (wanted.astype(wide) if is_long and wanted.dtype.kind == "f" else wanted))
        got, wanted = got[differing], wanted[differing]
        a, b = got.astype(wide), wanted.astype(wide)
        error = np.abs(a - b)
        close = (error <= result.atol + result.rtol * np.abs(b)) & np.isfinite(b)
        if is_floating(got.dtype):
            # A reference in higher precision may be finite where the result rightly overflows.
            same = (np.isnan(a) & np.isnan(b)) | (np.isinf(a) & (got == b.astype(got.dtype)))
            close, error = close | same, error[~same]
        elif result.rtol == result.atol == 0:
            close[:] = False
        largest = float(np.nan_to_num(error, nan=math.inf, posinf=math.inf).max(initial=0))
    result.largest_error = max(result.largest_error, largest)
    return np.asarray(differing[~close])


def _add_ranges(ranges: list[tuple[int, int]], wrong: Array) -> None:
    breaks = np.flatnonzero(np.diff(wrong) > 1)
    begins, lasts = np.r_[wrong[0], wrong[breaks + 1]], np.r_[wrong[breaks], wrong[-1]]
    for begin, last in zip(begins[:_MOST_RANGES].tolist(), lasts[:_MOST_RANGES].tolist(), strict=True):
        if ranges and ranges[-1][1] == begin:
            ranges[-1] = (ranges[-1][0], last + 1)
        elif len(ranges) < _MOST_RANGES:
            ranges.append((begin, last + 1))


class _Grid:
    """Counts wrong elements in a bounded number of cells."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns = rows, columns
        self.counts = np.zeros((max(1, min(rows, _MAP_ROWS)), min(columns, _MAP_COLUMNS)))

    def count(self, wrong: Array) -> None:
        height, width = self.counts.shape
        row, column = np.divmod(wrong, self.columns)
        cells = row * height // self.rows * width + column * width // self.columns
        self.counts += np.bincount(cells, minlength=self.counts.size).reshape(height, width)

    def shares(self) -> list[list[float]]:
        if not self.counts.any():
            height, width = self.counts.shape
            return [[0.0] * width] * height
        extents = zip((self.rows, self.columns), self.counts.shape, strict=True)
        heights, widths = (np.diff(-(-np.arange(cells + 1) * length // cells)) for length, cells in extents)
        return list((self.counts / np.outer(heights, widths)).tolist())
