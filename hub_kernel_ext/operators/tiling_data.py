"""The layout of tiling data: as a struct for the kernel, and as values for the learner."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from hub_kernel_ext.records.finding import Finding, Place, make_finding, phrase
from hub_kernel_ext.runtime.signature import CType
from hub_kernel_ext.toolchain.dtypes import BY_NUMPY
from hub_kernel_ext.toolchain.sources import Sources
from hub_kernel_ext.toolchain.tokens import match_brackets

_ENDS_A_FIELD = {";", ",", "=", "[", "{"}
# A class made with BEGIN_TILING_DATA_DEF, as the host library describes it.
TilingClass = dict[str, Any]


def kernel_structs(classes: Iterable[TilingClass], host: Sources) -> str:
    """The plain struct of each of the project's classes. Those of the libraries are in their own header."""
    structs: dict[str, str] = {}

    def add(described: TilingClass) -> None:
        if host.file(described["file"]) is None:
            return
        members = []
        for field in described["fields"]:
            if nested := field.get("nested"):
                add(nested)
            declared = nested["name"] if nested else BY_NUMPY[np.dtype(field["dtype"]).name].kernel
            bounds = f"[{field['count']}]" if field["count"] else ""
            members.append(f"{declared} {field['name']}{bounds};")
        structs.setdefault(described["name"], f"struct {described['name']} {{ {' '.join(members)} }};\n")

    for described in classes:
        add(described)
    return "".join(structs.values())


def layout_of(described: TilingClass, name: str = "", offset: int = 0) -> CType:
    fields = []
    for field in described["fields"]:
        if "nested" in field:
            fields.append(layout_of(field["nested"], field["name"], field["offset"]))
            continue
        dtype = np.dtype(field["dtype"])
        number = CType("number", field["name"], field["offset"], dtype.itemsize, dtype)
        array = CType("array", number.name, number.offset, number.size * field["count"], element=number)
        fields.append(array if field["count"] else number)
    return CType("struct", name, offset, described["bytes"], fields=fields)


def decoded(layout: CType, data: bytes) -> Any:
    """A struct as a dict, an array as a list."""
    if layout.bits:
        return layout.bits_in(data)
    if layout.dtype is not None:
        value = np.frombuffer(data, layout.dtype, 1)[0]
        # The shortest decimal that gives the same float: 0.1, not 0.10000000149.
        return value.item() if layout.dtype.kind in "biu" else float(str(value))
    if layout.kind == "array" and (element := layout.element):
        return [decoded(element, data[at : at + element.size]) for at in range(0, layout.size, element.size)]
    if not layout.fields:
        return np.frombuffer(data, np.int32, layout.size // 4).tolist()
    return {field.name: decoded(field, data[field.offset : field.offset + field.size]) for field in layout.fields}


def field_orders(name: str, sources: Sources) -> Iterator[tuple[list[str], Place | None]]:
    for file in sources.learner_files:
        code = file.tokens.code if name in file.tokens.names else []
        for at in range(1, len(code) - 1):
            is_definition = (
                code[at].text == name and code[at - 1].text in ("struct", "class") and code[at + 1].text == "{"
            )
            if is_definition and (end := match_brackets(code).get(at + 1)):
                # The host's copy is plain C++, which the front end does not read.
                pairs = pairwise(code[at + 2 : end])
                order = [token.text for token, after in pairs if token.kind == "name" and after.text in _ENDS_A_FIELD]
                yield order, sources.place(file.name, code[at].line)


def reordered_fields(name: str, host: Sources, kernel: Sources) -> list[Finding]:
    """Two copies of a struct that have drifted apart and kept their size. The simulator itself compares sizes."""
    name = name.rpartition("::")[2]
    on_host, in_kernel = list(field_orders(name, host)), list(field_orders(name, kernel))
    if len(on_host) != 1 or len(in_kernel) != 1:
        return []
    (sent, other), (read, place) = on_host[0], in_kernel[0]
    if sent == read or set(sent) != set(read):
        return []
    finding = make_finding("bad-parameter.tiling-layout", place, name=name, other=other or phrase("library-line"))
    finding.related = [other] if other else []
    return [finding]
