"""Finds what a name means: through namespaces, aliases and base classes, down to a field or an enumerator."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from ascendc_sim.manual import entries
from ascendc_sim.manual.declarations import Declaration, declared
from ascendc_sim.manual.entries import Entry
from ascendc_sim.manual.example_files import Example, example_in

# Where several scopes have a name, a kernel's comes first.
_LIKELIEST = ("AscendC", "", "gert")


@dataclass(frozen=True)
class Topic:
    name: str  # qualified, as it is declared
    field: str = ""  # or enumerator
    asked_of: str = ""  # the class that has it by inheritance

    @cached_property
    def declaration(self) -> Declaration:
        return declared()[self.name]

    @cached_property
    def entry(self) -> Entry:
        return entries.entry(self.declaration.area, self.name)

    @property
    def example(self) -> Example | None:
        return example_in(self.declaration.examples, self.name) if self.declaration.examples else None

    @property
    def scope(self) -> str:
        return self.name.rpartition("::")[0]

    @property
    def word(self) -> str:
        return last_word(self.name)

    @property
    def title(self) -> str:
        path = f"{self.asked_of}::{self.word}" if self.asked_of else self.name
        return path.removeprefix("AscendC::").removeprefix("tiling::") + (f"::{self.field}" if self.field else "")


def last_word(name: str) -> str:
    return name.rpartition("::")[2]


def topic_of(name: str, owner: str = "") -> Topic | None:
    return next(_meanings(f"{owner}::{name}" if owner else name), None)


def topics_like(text: str) -> list[Topic]:
    """All that a person may mean, the likeliest first. The class and the case may be left to us."""
    while (bare := re.sub(r"<[^<>]*>", "", text)) != text:
        text = bare
    path = re.sub(r"(?<!operator)\(.*|\s", "", re.sub(r"\.|->", "::", text)).strip(":")
    recased = "::".join(
        part if part in _words().values() else _words().get(part.lower(), part) for part in path.split("::")
    )
    for each in (path, recased):
        if found := list(dict.fromkeys([*_meanings(each), *_members_called(each)])):
            return found
    # What comes before a dot may be a variable's name.
    return list(_members_called(last_word(recased))) if re.search(r"\.|->", text) else []


def known_words() -> list[str]:
    return list(_words().values())


def type_in(spelling: str, beside: Topic) -> Topic | None:
    """The struct or enum that a parameter of this topic has as its type."""
    for word in re.findall(r"[\w:]+", spelling.partition("<")[0]):
        root = beside.name.partition("::")[0]
        names = sorted(_named(word), key=lambda name: not name.startswith(f"{root}::"))
        if found := next((each for each in map(_described, names) if each and each.declaration.fields), None):
            return found
    return None


def members_of(owner: Topic) -> list[Topic]:
    """Its methods, with those that it inherits."""
    found: dict[str, Topic] = {}
    for each in _lineage(owner.name):
        for name in (name for name in declared() if name.rpartition("::")[0] == each):
            found.setdefault(last_word(name), Topic(name))
    return list(found.values())


def _meanings(path: str) -> Iterator[Topic]:
    scope, _, word = path.removeprefix("::").rpartition("::")
    for name in _named(path.removeprefix("::")):
        if (scope or name.rpartition("::")[0] not in declared()) and (topic := _described(name)):
            yield topic
    for owner in (_named(scope) or _called_by_us(last_word(scope))) if scope else ():
        for each in _lineage(owner):
            if f"{each}::{word}" in declared() and each != owner:
                yield Topic(f"{each}::{word}", asked_of=owner)
            elif f"{each}::{word}" in declared():
                yield Topic(f"{each}::{word}")
            elif any(field.name == word for field in declared()[each].fields):
                yield Topic(each, word)
            elif word in (last_word(each), last_word(scope)) and declared()[each].area:
                yield Topic(each)  # a constructor
    if not scope:
        yield from map(Topic, _called_by_us(word))
    for topic in _fields().get(word, ()):
        is_open = topic.declaration.kind == "enum" and not topic.declaration.is_scoped
        if is_open and scope in ("", topic.scope):
            yield topic


def _members_called(word: str) -> Iterator[Topic]:
    # Those that have an example are the common ones.
    yield from sorted(filter(None, map(_described, _named(word))), key=lambda each: not each.declaration.examples)
    yield from _fields().get(word, ())


def _described(name: str) -> Topic | None:
    """An alias that has no entry stands for its type."""
    return next((Topic(each) for each in _lineage(name) if declared()[each].area), None)


def _lineage(name: str) -> Iterator[str]:
    yield name
    for base in declared()[name].bases:
        others = (each for each in _named(base) if each != name and declared()[each].kind != "function")
        if found := next(others, None):
            yield from _lineage(found)


def _named(path: str) -> list[str]:
    names = (name for name in _by_word().get(last_word(path), ()) if f"::{name}".endswith(f"::{path}"))
    return sorted(names, key=lambda name: name != path)


def _called_by_us(word: str) -> list[str]:
    return [name for name, each in _types().items() if word in each.own_names]


@cache
def _by_word() -> dict[str, list[str]]:
    def rank(name: str) -> tuple[int, int]:
        root = name.partition("::")[0] if "::" in name else ""
        return _LIKELIEST.index(root) if root in _LIKELIEST else len(_LIKELIEST), name.count("::")

    found = defaultdict(list)
    for name in sorted(declared(), key=rank):
        found[last_word(name)].append(name)
    return dict(found)


@cache
def _types() -> dict[str, Declaration]:
    return {name: each for name, each in declared().items() if each.kind in ("class", "enum")}


@cache
def _fields() -> dict[str, list[Topic]]:
    found = defaultdict(list)
    for name, each in _types().items():
        for field in each.fields:
            found[field.name].append(Topic(name, field.name))
    return dict(found)


@cache
def _words() -> dict[str, str]:
    """By their spelling in lower case."""
    return {word.lower(): word for word in [*_fields(), *reversed(_by_word())]}
