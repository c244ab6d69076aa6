"""What the headers declare, as a learner may see it. `declared.json` holds it, so that a lookup reads no C++."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

FILE = Path(__file__).with_name("declared.json")
Kind = Literal["function", "class", "enum", "alias", "macro", "constant"]


class Variable(Struct, array_like=True, omit_defaults=True, frozen=True):
    """A parameter, a field or an enumerator."""

    type: str
    name: str = ""
    default: str = ""
    extent: str = ""  # what follows the name, such as [4]

    def __str__(self) -> str:
        named = f"{self.type}{'' if self.type.endswith(('(&', '(*')) else ' '}{self.name}".strip()
        return named + self.extent + (f" = {self.default}" if self.default else "")


class Form(Struct, omit_defaults=True, frozen=True):
    """An overload or a constructor."""

    parameters: tuple[Variable, ...] = ()
    template: tuple[Variable, ...] = ()
    result: str = ""
    is_const: bool = False
    since: str = ""  # the release of CANN that brought it
    instead: str = ""  # its spelling before that
    only_on: str = ""  # an architecture, such as dav-3510
    not_on: str = ""


class Declaration(Struct, omit_defaults=True):
    kind: Kind
    area: str = ""  # the file that describes it
    examples: str = ""  # the file that has its example
    forms: list[Form] = []
    template: tuple[Variable, ...] = ()
    fields: list[Variable] = []
    bases: list[str] = []  # of a class, or the type that an alias names; unqualified
    own_names: list[str] = []  # the simulator's names for a class and its parts, which only a compiler tells of
    value: str = ""  # of a constant or an alias
    is_scoped: bool = False
    only_on: str = ""  # as for a form
    not_on: str = ""


def is_on(architecture: str, declared: Declaration | Form) -> bool:
    return declared.only_on in ("", architecture) and declared.not_on != architecture


def encoded(declarations: Mapping[str, Declaration]) -> str:
    """One line for each name, so that a change to a header is a small change here."""
    lines = (f'"{name}":{msgspec.json.encode(declarations[name]).decode()}' for name in sorted(declarations))
    return "{\n" + ",\n".join(lines) + "\n}\n"


class _Stored(Mapping[str, Declaration]):
    """Decodes only what is asked for."""

    def __init__(self) -> None:
        self._raw = msgspec.json.decode(FILE.read_bytes(), type=dict[str, msgspec.Raw])

    def __getitem__(self, name: str) -> Declaration:
        return msgspec.json.decode(self._raw[name], type=Declaration)

    def __iter__(self) -> Iterator[str]:
        return iter(self._raw)

    def __len__(self) -> int:
        return len(self._raw)


@cache
def declared() -> Mapping[str, Declaration]:
    """By qualified name."""
    return _Stored()
