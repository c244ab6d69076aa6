"""The types of a kernel's parameters, as the compiler described them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hub_kernel_ext.runtime.arrays import dtype_named


@dataclass
class CType:
    kind: str  # "number", "pointer", "array" or "struct"
    name: str  # of the field
    offset: int
    size: int
    dtype: np.dtype[Any] | None = None
    element: "CType | None" = None
    is_const: bool = False
    fields: list["CType"] = field(default_factory=list)
    bits: range | None = None  # of a bit-field, from its offset

    def bits_in(self, data: bytes | bytearray) -> int:
        assert self.bits is not None and self.dtype is not None
        width = len(self.bits)
        value = int.from_bytes(data[: self.size], "little") >> self.bits.start & (1 << width) - 1
        return value - (value >> width - 1 << width) if self.dtype.kind == "i" else value


def read_exports(notes: list[Any]) -> dict[str, list[CType]]:
    """The parameter types of each export, from the notes that exports.h makes."""
    exports: dict[str, list[CType]] = {}
    stream = iter(notes)
    parameters: list[CType] = []
    for note in stream:
        if note[0] == "kernel":
            exports[note[1]] = parameters = []
        else:
            parameters.append(_read_type(note, stream))
    return exports


def _read_type(note: list[Any], stream: Iterator[list[Any]]) -> CType:
    what, name, offset, size = note
    if what in ("pointer", "const pointer", "array"):
        element = _read_type(next(stream), stream)
        return CType(what.removeprefix("const "), name, offset, size, None, element, what.startswith("const"))
    if what == "bits":
        bits, dtype = range(offset % 8, offset % 8 + size), _read_type(next(stream), stream).dtype
        return CType("number", name, offset // 8, -(-bits.stop // 8), dtype, bits=bits)
    if what == "struct":
        fields = []
        while (inner := next(stream))[0] != "end":
            fields.append(_read_type(inner, stream))
        return CType(
            what,
            name,
            offset,
            size,
            fields=sorted(fields, key=lambda each: (each.offset, each.bits[0] if each.bits else 0)),
        )
    return CType(
        "number", name, offset, size, dtype_named(what if what.startswith(("bool", "float8_")) else f"{what}{8 * size}")
    )
