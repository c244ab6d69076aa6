"""What the manual's TOML files may say. docs/api.md explains how to write an entry."""

import re
import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct

FOLDER = Path(__file__).parent
_SHARED = "shared"
_Value = TypeVar("_Value")


class Meaning(NamedTuple):
    """Of a parameter, a field or an enumerator."""

    text: str
    unit: str = ""  # the catalogue has its words, as the term `unit-NAME`
    range: str = ""


class Words(Struct, forbid_unknown_fields=True, kw_only=True):
    """An entry, or what several share. A key of its tables may be several names, with spaces between them."""

    summary: str = ""
    like: list[str] = []  # families of shared.toml; the earlier wins
    same_as: str = ""  # another name in this scope, whose words these are
    numpy: str = ""
    returns: str = ""
    pipe: str = ""
    dtypes: str = ""  # another call's list in dtypes.toml, which holds for this one too
    rules: list[str] = []
    see: list[str] = []
    unnamed: list[str] = []  # for the parameters that the header leaves without a name, in order
    forms: dict[str, str] = {}  # a form's label, by a piece of its declaration. The first that fits counts
    parameters: dict[str, str | list[str]] = {}  # the text, then the unit, then the range. * is all the others

    def meanings(self) -> dict[str, Meaning]:
        return {name: Meaning(*[said] if isinstance(said, str) else said) for name, said in by_name(self.parameters)}


class Group(Words, kw_only=True):
    """Entries of one namespace or class, and what they share."""

    scope: str = ""
    entries: dict[str, str | Words]  # a string is the summary. In a key, * matches what {name} stands for


class Area(Struct, forbid_unknown_fields=True):
    title: str
    group: list[Group]


class Shared(Struct, forbid_unknown_fields=True):
    dtype_parts: dict[str, str]  # what `part` means in a key `Call_part` of dtypes.toml
    families: dict[str, Words]


class Entry(NamedTuple):
    layers: list[Words]  # its own words, then its group's, then its families'
    starred: str = ""

    def first(self, field: str) -> str:
        return next(filter(None, (getattr(each, field) for each in self.layers)), "")

    def gathered(self, field: str) -> list[str]:
        return list(dict.fromkeys(one for each in self.layers for one in getattr(each, field)))

    def meaning_of(self, parameter: str) -> Meaning | None:
        """A name in any layer counts before a `*`."""
        layers = [each.meanings() for each in self.layers]
        return next((each[key] for key in (parameter, "*") for each in layers if key in each), None)


def by_name(table: dict[str, _Value]) -> Iterator[tuple[str, _Value]]:
    return ((name, value) for names, value in table.items() for name in names.split())


def read(path: Path, kind: type[_Value]) -> _Value:
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8")), kind)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise ValueError(f"{path}: {error}") from None


@cache
def area_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml") if path.stem != _SHARED)


@cache
def area(name: str) -> Area:
    return read(FOLDER / f"{name}.toml", Area)


@cache
def shared() -> Shared:
    return read(FOLDER / f"{_SHARED}.toml", Shared)


@cache
def written(area_name: str) -> dict[str, tuple[Words, Group]]:
    """By qualified name or pattern, in the order of the file."""
    return {
        f"{group.scope}::{name}".removeprefix("::"): (Words(summary=words) if isinstance(words, str) else words, group)
        for group in area(area_name).group
        for name, words in by_name(group.entries)
    }


@cache
def _patterns(area_name: str) -> dict[str, re.Pattern[str]]:
    return {key: re.compile(re.escape(key).replace(r"\*", r"(\w+)")) for key in written(area_name) if "*" in key}


def key_of(area_name: str, name: str) -> tuple[str, str] | None:
    """The key that describes a name, and what its star stands for."""
    if name in written(area_name):
        return name, ""
    matches = ((key, pattern.fullmatch(name)) for key, pattern in _patterns(area_name).items())
    return next(((key, match[1]) for key, match in matches if match), None)


def describes(area_name: str, name: str) -> bool:
    return key_of(area_name, name) is not None


def entry(area_name: str, name: str) -> Entry:
    if (found := key_of(area_name, name)) is None:
        raise ValueError(f"{area_name}.toml has no entry for {name}: run `python -m ascendc_sim.api_table`")
    words, group = written(area_name)[found[0]]
    if words.same_as:
        other = entry(area_name, f"{group.scope}::{words.same_as}".removeprefix("::"))
        return Entry([words, *other.layers], other.starred)
    return Entry([words, group, *_families([*words.like, *group.like])], found[1])


def _families(names: Iterable[str]) -> Iterator[Words]:
    for name in names:
        yield (family := shared().families[name])
        yield from _families(family.like)
