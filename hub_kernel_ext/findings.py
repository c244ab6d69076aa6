"""A mistake, with its place and its explanation."""

import re
from dataclasses import dataclass, field
from typing import Any

from rich.cells import cell_len

from hub_kernel_ext import catalogue

CELL = "cell"
_ONE_OF_MANY = re.compile(r"(?<![\d.,])1 (element|byte|block|buffer|core)s\b")


@dataclass(frozen=True)
class Place:
    """A line of the learner's source. `column` counts characters from 1, and is 0 when unknown."""

    file: str
    line: int
    text: str = ""
    column: int = 0

    def __str__(self) -> str:
        return f"line {self.line}" if self.file == CELL else f"{self.file}:{self.line}"

    def quoted(self) -> list[str]:
        lines = [f"{self.line:>5} | {self.text.expandtabs(4)}".rstrip()]
        if self.column:
            lines.append(f"      | {' ' * cell_len(self.text[: self.column - 1].expandtabs(4))}^")
        return lines


@dataclass(repr=False)
class Finding:
    kind: str
    severity: str
    message: str
    code: str
    title: str
    device: str = ""
    fix: str = ""
    place: Place | None = None
    related: list[Place] = field(default_factory=list)
    core: int | None = None
    tile: int | None = None
    count: int = 1
    cores: int = 1

    @property
    def file(self) -> str | None:
        return self.place.file if self.place else None

    @property
    def line(self) -> int | None:
        return self.place.line if self.place else None

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    @property
    def headline(self) -> str:
        return f"{self.kind} at {self.place}" if self.place else self.kind

    @property
    def context(self) -> str:
        """Where it first happened, and how often."""
        first = [f"core {self.core}"] * (self.core is not None) + [f"tile {self.tile}"] * bool(self.tile)
        often = f"{self.count} times" + (f" on {self.cores} cores" if self.cores > 1 else "")
        return "; ".join(filter(None, [", ".join(first), often * (self.count > 1)]))

    def text(self) -> str:
        lines = [f"{self.severity}: {self.headline}" + (f" ({self.context})" if self.context else "")]
        for place in [self.place, *self.related]:
            lines += place.quoted() if place else []
        lines.append(self.message)
        lines += [f"{label}: {words}" for label, words in (("On the device", self.device), ("Fix", self.fix)) if words]
        return "\n".join(lines)

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("kind", "severity", "file", "line", "core", "message")}

    def __repr__(self) -> str:
        return f"<{self.severity} {self.headline}: {self.message}>"


def make_finding(code: str, place: Place | None = None, /, **values: Any) -> Finding:
    """Words a finding from the catalogue. `code` is "kind.case"."""
    kind, case = code.split(".", 1)
    entry = catalogue.entry(kind)
    message, device, fix = (
        entry["cases"][case].get(part, "").strip().format_map(values) for part in ("message", "device", "fix")
    )
    message = _ONE_OF_MANY.sub(r"1 \1", message)
    # Names keep their case, but a value such as "a pointer" may open the sentence.
    message = message[0].upper() + message[1:] if message.startswith(("a ", "the ")) else message
    return Finding(kind, entry["severity"], message, code, entry["title"], device, fix, place)
