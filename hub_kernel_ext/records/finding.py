"""A mistake and its place. It is a code and values; the catalogue's words are added only when it is shown."""

from __future__ import annotations

import zlib
from typing import Any, Literal, TypeAlias
from urllib.parse import urlencode

from msgspec import Struct
from msgspec.structs import replace
from rich.cells import cell_len

from hub_kernel_ext import catalogue
from hub_kernel_ext.base.words import capitalised, clauses, labelled, tr, translated, trc, trn, with_aside
from hub_kernel_ext.catalogue.templates import filled, opening_placeholder, severity_name

CELL = "cell"


def version_of(text: str) -> str:
    """Tells one state of a source from another, whatever its indentation. `labextension/src/versions.ts` agrees."""
    lines = "\n".join(line.strip(" \t\r") for line in text.split("\n")).rstrip("\n")
    return f"{zlib.crc32(lines.encode(errors='replace')):08x}"


class Place(Struct, frozen=True, tag="place", omit_defaults=True):
    """A line of the learner's source. `column` counts characters from 1, and is 0 when unknown."""

    file: str
    line: int
    text: str = ""
    column: int = 0
    # By these the editor finds the line again, or knows that it is gone. Each is empty when unknown.
    cell_id: str = ""  # of the cell that holds the source, or wrote its file
    version: str = ""  # of the whole source

    @property
    def link(self) -> str:
        """What the JupyterLab extension follows. A fragment, since an untrusted output keeps no data attribute."""
        parts = {"file": self.file, "line": self.line, "column": self.column, "cell": self.cell_id}
        parts |= {"version": self.version, "text": version_of(self.text)}
        return "#ascendc?" + urlencode({name: part for name, part in parts.items() if part}, errors="replace")

    def __str__(self) -> str:
        return tr("line {line}", line=self.line) if self.file == CELL else f"{self.file}:{self.line}"

    def quoted(self) -> list[str]:
        lines = [f"{self.line:>5} | {self.text.expandtabs(4)}".rstrip()]
        if self.column:
            lines.append(f"      | {' ' * cell_len(self.text[: self.column - 1].expandtabs(4))}^")
        return lines


class Phrase(Struct, frozen=True, tag="phrase", omit_defaults=True):
    """One of the catalogue's terms, with the values that it names."""

    term: str
    values: dict[str, Value] = {}

    def __str__(self) -> str:
        return filled(catalogue.terms()[self.term], self.values)


# A string is a name or somebody else's text, such as a compiler's. It is shown as it is.
Value: TypeAlias = bool | int | float | str | Place | Phrase | list[Phrase]


def phrase(term: str, /, **values: Value) -> Phrase:
    return Phrase(term, values)


class Wording(Struct, frozen=True):
    title: str
    message: str
    device: str
    fix: str


class Finding(Struct, omit_defaults=True):
    code: str  # "kind.case"
    severity: Literal["error", "warning"]
    values: dict[str, Value] = {}
    place: Place | None = None
    related: list[Place] = []
    core: int | None = None
    tile: int | None = None
    count: int = 1
    cores: int = 1
    cube: bool = False  # the kind of `core`
    instruction: int | None = None  # which of that core's, from 1. Only in a run that `step` repeats
    # In SIMT code: "5", or "(5, 1)" where there are more dimensions.
    thread: str | None = None
    block: str | None = None
    # Only where another release saved it, and this one's catalogue has no words for it.
    saved_wording: Wording | None = None

    @property
    def kind(self) -> str:
        return self.code.partition(".")[0]

    @property
    def file(self) -> str | None:
        return self.place.file if self.place else None

    @property
    def line(self) -> int | None:
        return self.place.line if self.place else None

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    def wording(self) -> Wording:
        """Raises KeyError if the catalogue has no such case, or names a value that is missing."""
        if self.saved_wording:
            return self.saved_wording
        kind, _, case = self.code.partition(".")
        if kind not in catalogue.kinds():
            raise KeyError(kind)
        entry = catalogue.entry(kind)
        parts = (_sentence(entry["cases"][case][part], self.values) for part in ("message", "device", "fix"))
        return Wording(translated(entry["title"]), *parts)

    @property
    def title(self) -> str:
        return self.wording().title

    @property
    def message(self) -> str:
        return self.wording().message

    @property
    def device(self) -> str:
        return self.wording().device

    @property
    def fix(self) -> str:
        return self.wording().fix

    @property
    def headline(self) -> str:
        return tr("{kind} at {place}", kind=self.kind, place=self.place) if self.place else self.kind

    @property
    def shown_severity(self) -> str:
        return severity_name(self.severity)

    @property
    def context(self) -> str:
        """Where it first happened, and how often."""
        core = "" if self.core is None else tr("core {core}", core=self.core)
        if self.thread is not None:
            core = tr("block {block}, thread {thread}", block=self.block, thread=self.thread)
        tile = tr("tile {tile}", tile=self.tile) if self.tile else ""
        often = trn("{count} time", "{count} times", self.count) if self.count > 1 else ""
        if often and self.cores > 1:
            on_cores = trn("{times} on {count} core", "{times} on {count} cores", self.cores, times=often)
            in_blocks = trn("{times} in {count} block", "{times} in {count} blocks", self.cores, times=often)
            often = on_cores if self.thread is None else in_blocks
        return trc("between two groups of clauses", "; ").join(
            filter(None, [clauses(filter(None, [core, tile])), often])
        )

    def text(self) -> str:
        words, context = self.wording(), self.context
        lines = [with_aside(labelled(self.shown_severity, self.headline), context)]
        for place in filter(None, [self.place, *self.related]):
            lines += place.quoted()
        lines.append(words.message)
        if words.device:
            lines.append(tr("On the device: ") + words.device)
        if words.fix:
            lines.append(tr("Fix: ") + words.fix)
        return "\n".join(lines)

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("kind", "severity", "file", "line", "core", "message")}

    def __repr__(self) -> str:
        return f"<{self.shown_severity} {self.headline}: {self.message}>"


def make_finding(code: str, place: Place | None = None, /, **values: Value) -> Finding:
    return Finding(code, catalogue.severity_of(code), values, place)


def as_allowed(finding: Finding) -> Finding:
    """What `--allow` makes of it."""
    return replace(finding, severity="warning")


def _sentence(template: str, values: dict[str, Value]) -> str:
    text = filled(template, values).strip()
    return capitalised(text) if _is_words(values.get(opening_placeholder(template) or "")) else text


def _is_words(value: Value | None) -> bool:
    """Whether it begins with words of a term. A name keeps its case."""
    if not isinstance(value, Phrase):
        return False
    name = opening_placeholder(catalogue.terms()[value.term])
    return name is None or _is_words(value.values[name])
