"""Checks Python values against a kernel's parameters, and lays them out for the device."""

import math
import numbers
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hub_kernel_ext.base.errors import ArgumentError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import commas, labelled, tr
from hub_kernel_ext.runtime.arrays import Array, as_array, is_floating, is_numeric, is_tensor, largest_float, write_back
from hub_kernel_ext.runtime.layouts import layout_problem
from hub_kernel_ext.runtime.signature import CType


@dataclass
class Operand:
    """An array that a pointer refers to."""

    name: str
    given: Any
    array: Array
    is_const: bool
    holder: bytearray  # the parameter's bytes, and the pointer's place in them
    offset: int
    is_output: bool = False  # of an operator, which may write it by other means than a kernel
    is_blank: bool = False  # it holds nothing yet, so the simulator may take its memory for unwritten
    is_withheld: bool = False  # it is not uploaded, on the guess that the kernel only overwrites it

    @property
    def address(self) -> int:
        return int(self.array.ctypes.data)

    @property
    def is_struct(self) -> bool:
        """Packed from a dict, so that the learner has no array to get back."""
        return isinstance(self.given, Mapping)


@dataclass
class Region:
    """One allocation on the device. Arrays that share memory here share it there."""

    operands: list[Operand]
    start: int
    size: int
    is_dense: bool
    address: int = 0

    def parts(self) -> list[tuple[Operand, int]]:
        return [(operand, operand.address - self.start if self.is_dense else 0) for operand in self.operands]


@dataclass
class Arguments:
    kernel: str
    values: list[bytearray] = field(default_factory=list)
    operands: list[Operand] = field(default_factory=list)

    def add(self, name: str, ctype: CType, value: Any) -> None:
        self.values.append(bytearray(ctype.size))
        self._put(name, ctype, value, self.values[-1], 0)

    def regions(self) -> list[Region]:
        """Raises ArgumentError if they exceed the device's memory."""
        regions: list[Region] = []
        dense = [operand for operand in self.operands if operand.array.flags.c_contiguous and operand.array.size]
        for operand in sorted(dense, key=lambda each: each.address):
            if regions and operand.address < (last := regions[-1]).start + last.size:
                last.operands.append(operand)
                last.size = max(last.size, operand.address + operand.array.nbytes - last.start)
            else:
                regions.append(Region([operand], operand.address, operand.array.nbytes, True))
        # In the order of the parameters, so that no finding depends on where the host has put its arrays.
        places = {id(operand): place for place, operand in enumerate(self.operands)}
        regions.sort(key=lambda region: min(places[id(each)] for each in region.operands))
        strided: dict[object, Region] = {}
        for operand in self.operands:
            if not (array := operand.array).flags.c_contiguous:
                same_view = (operand.address, array.shape, array.strides, array.itemsize)
                strided.setdefault(same_view, Region([], operand.address, array.nbytes, False)).operands.append(operand)
        regions += strided.values()
        if (total := sum(region.size for region in regions)) > limits().device_bytes:
            largest = max(self.operands, key=lambda each: each.array.nbytes).name
            raise self.refusal(
                tr(
                    "`{name}` and the other arrays take {total:,} bytes; "
                    "device memory is limited to {most:,} (ASCENDC_HUB_DEVICE_BYTES).",
                    name=largest,
                    total=total,
                    most=limits().device_bytes,
                )
            )
        return regions

    def refusal(self, problem: str) -> ArgumentError:
        return ArgumentError(labelled(self.kernel, problem))

    def _put(self, name: str, ctype: CType, value: Any, into: bytearray, at: int) -> None:
        if ctype.dtype is not None and ctype.bits:
            self._put_bits(name, ctype, int(self.number(name, ctype.dtype, value)), into, at)
        elif ctype.dtype is not None:
            into[at : at + ctype.size] = self.number(name, ctype.dtype, value).tobytes()
        elif ctype.element is None:
            self._put_struct(name, ctype, value, into, at)
        elif ctype.kind == "pointer":
            if value is not None:
                array = self._array(name, ctype.element, value, ctype.is_const)
                self.operands.append(Operand(name, value, array, ctype.is_const, into, at))
        else:
            length = ctype.size // ctype.element.size
            if not isinstance(value, Sequence | np.ndarray) or np.ndim(value) == 0 or len(value) > length:
                raise self.refusal(tr("`{name}` takes a list of at most {length} values.", name=name, length=length))
            for index, item in enumerate(value):
                self._put(f"{name}[{index}]", ctype.element, item, into, at + index * ctype.element.size)

    def _put_bits(self, name: str, ctype: CType, value: int, into: bytearray, at: int) -> None:
        assert ctype.bits is not None
        mask = (1 << len(ctype.bits)) - 1 << ctype.bits.start
        held = int.from_bytes(into[at : at + ctype.size], "little") & ~mask | value << ctype.bits.start & mask
        into[at : at + ctype.size] = held.to_bytes(ctype.size, "little")
        if ctype.bits_in(into[at:]) != value:
            facts = {"name": name, "width": len(ctype.bits), "value": value}
            raise self.refusal(tr("`{name}` is a bit-field of width {width}; {value} is out of range.", **facts))

    def _put_struct(self, name: str, ctype: CType, value: Any, into: bytearray, at: int) -> None:
        names = [each.name for each in ctype.fields]
        if isinstance(value, bytes | bytearray) and len(value) == ctype.size:
            into[at : at + ctype.size] = value
            return
        if not isinstance(value, Mapping):
            facts = {"name": name, "keys": commas(names), "size": ctype.size, "given": type(value).__name__}
            if names:
                raise self.refusal(
                    tr("`{name}` is a struct and takes a dict with the keys {keys}, not {given}.", **facts)
                )
            raise self.refusal(tr("`{name}` is a struct and takes its {size} bytes, not {given}.", **facts))
        for key in value:
            if key not in names:
                raise self.refusal(
                    tr(
                        "`{name}` has no field {key!r}; its fields are {names}.",
                        name=name,
                        key=key,
                        names=commas(names),
                    )
                )
        for each in ctype.fields:
            if each.name not in value:
                raise self.refusal(tr("`{name}` needs a value for its field {field!r}.", name=name, field=each.name))
            self._put(f"{name}.{each.name}", each, value[each.name], into, at + each.offset)

    def number(self, name: str, dtype: np.dtype[Any], value: Any) -> Array:
        if isinstance(value, np.generic) or (getattr(value, "ndim", None) == 0):
            value = value.item()
        if not isinstance(value, numbers.Real if is_floating(dtype) else numbers.Integral):
            facts = {"name": name, "dtype": dtype, "given": type(value).__name__}
            if is_floating(dtype):
                raise self.refusal(tr("`{name}` is {dtype} and takes a number, not {given}.", **facts))
            raise self.refusal(tr("`{name}` is {dtype} and takes an integer, not {given}.", **facts))
        number: Any = value
        least: float
        if is_floating(dtype):
            most = largest_float(dtype)
            least = -most
        else:
            least, most = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        if not (least <= number <= most or (isinstance(number, float) and not math.isfinite(number))):
            shown = number if abs(number) < sys.float_info.max else tr("so large a number")
            raise self.refusal(
                tr(
                    "`{name}` is {dtype}, which holds {least} to {most}; {shown} is out of range.",
                    name=name,
                    dtype=dtype,
                    least=least,
                    most=most,
                    shown=shown,
                )
            )
        return np.array(float(number) if is_floating(dtype) else number, dtype)

    def _array(self, name: str, element: CType, value: Any, is_const: bool) -> Array:
        if element.kind == "struct" and isinstance(value, Mapping):
            packed = bytearray(element.size)
            self._put_struct(name, element, value, packed, 0)
            return np.frombuffer(packed, np.uint8)
        if not (isinstance(value, np.ndarray) or is_tensor(value)):
            raise self.refusal(
                tr(
                    "`{name}` is a pointer and takes a NumPy array or a torch tensor, not {given}.",
                    name=name,
                    given=type(value).__name__,
                )
            )
        array = as_array(value)
        if array.dtype.hasobject or not (is_numeric(array.dtype) or array.dtype.names):
            raise self.refusal(
                tr("`{name}` has dtype {dtype}, which a kernel cannot read.", name=name, dtype=array.dtype)
            )
        if not array.dtype.isnative:
            raise self.refusal(tr("`{name}` is big-endian; convert it with `astype`.", name=name))
        # GM_ADDR is a pointer to bytes, which stands for any dtype.
        if element.dtype is not None and element.dtype not in (np.uint8, array.dtype):
            raise self.refusal(
                tr(
                    "`{name}` points to {wanted}, but the array has dtype {given}.",
                    name=name,
                    wanted=element.dtype,
                    given=array.dtype,
                )
            )
        if element.kind == "struct" and (problem := layout_problem(name, element, array)):
            raise self.refusal(problem)
        if not (is_const or array.flags.writeable):
            raise self.refusal(
                tr(
                    "`{name}` is read-only, and a kernel may write to it; pass a copy, or make the pointer const.",
                    name=name,
                )
            )
        return array


def dense_bytes(array: Array) -> Array:
    """The array's elements in C order as bytes: its own memory if it is contiguous, else a copy."""
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def update(operand: Operand, data: Array) -> None:
    """Stores what was downloaded into `dense_bytes` of the operand."""
    if not operand.array.flags.c_contiguous:
        operand.array[...] = data.view(operand.array.dtype).reshape(operand.array.shape)
    write_back(operand.given, operand.array)
