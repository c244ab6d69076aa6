"""A cell as the editor sees it: a magic's line, which may be half typed, and a source below it."""

import re
from argparse import Action, ArgumentParser
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hub_kernel_ext.toolchain.sections import Section, sections_of

_MAGIC_LINE = re.compile(r"\ufeff?\s*%%(ascendc(?:_file)?)(?!\S)[^\r\n]*")
# As a shell splits it, except that a quote need not be closed.
_WORD = re.compile(r"""(?:"(?:\\.|[^"\\])*+"?|'[^']*+'?|\\.?|[^\s"'\\])++""")
_QUOTED = re.compile(r""""((?:\\.|[^"\\])*+)"?|'([^']*+)'?|\\(.)""")
_UNREADABLE = re.compile("[\0\ufeff\ud800-\udfff]")
_SOURCE_SUFFIXES = {"", ".asc", ".c", ".cc", ".cce", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".inc", ".inl", ".def"}


class Word(NamedTuple):
    """An option, or a value as it is written, with any quotes."""

    start: int
    text: str
    action: Action | None  # None for what the magic does not take
    is_value: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def value(self) -> str:
        return _QUOTED.sub(lambda found: found[1] or found[2] or found[3] or "", self.text)


@dataclass
class Cell:
    """Offsets count code points from the start of the cell, as Jupyter's do."""

    code: str
    parser: ArgumentParser
    name_end: int
    line_end: int

    @classmethod
    def of(cls, code: str, parsers: Mapping[str, ArgumentParser]) -> "Cell | None":
        """None for a Python cell. `parsers` are by the magic's name."""
        found = _MAGIC_LINE.match(code)
        return cls(code, parsers[found[1]], found.end(1), found.end()) if found else None

    @cached_property
    def options(self) -> dict[str, Action]:
        return {name: action for action in self.parser._actions for name in action.option_strings}

    def words(self, cursor: int | None = None) -> Iterator[Word]:
        """With a cursor, those before it, and last the one that it is in, which may be empty."""
        end = self.line_end if cursor is None else cursor
        pieces = [(each.start(), each[0]) for each in _WORD.finditer(self.code, self.name_end, end)]
        if cursor is not None and not (pieces and pieces[-1][0] + len(pieces[-1][1]) == cursor):
            pieces.append((cursor, ""))
        positional = (action for action in self.parser._actions if not action.option_strings)
        waiting: Action | None = None
        for start, text in pieces:
            name = text.partition("=")[0] if text.startswith("--") else text[:2]
            if not text.startswith("-"):
                yield Word(start, text, waiting or next(positional, None), True)
                waiting = None
            elif (action := self.options.get(name)) and name != text:
                skipped = len(name) + name.startswith("--")
                yield Word(start, name, action, False)
                yield Word(start + skipped, text[skipped:], action, True)
                waiting = None
            else:
                yield Word(start, text, action, False)
                waiting = action if action and action.nargs != 0 else None

    def values(self, destination: str) -> list[str]:
        given = (word for word in self.words() if word.is_value and word.action and word.action.dest == destination)
        return [word.value for word in given if word.value]

    def value(self, destination: str) -> str | None:
        return next(reversed(self.values(destination)), None)

    @property
    def is_source(self) -> bool:
        """`%%ascendc_file` also writes JSON and CMake."""
        return Path(self.value("path") or "").suffix.lower() in _SOURCE_SUFFIXES

    @cached_property
    def source(self) -> str:
        """As long as the cell, so that offsets hold in both. The magic's line is blank."""
        text = _blank(self.code[: self.line_end]) + self.code[self.line_end :]
        text = text.replace("\\\r\n", " \\\n").replace("\r\n", " \n").replace("\r", "\n")
        return _UNREADABLE.sub(" ", text)

    def section_at(self, offset: int) -> Section | None:
        """Of an exercise's cell that holds a whole project."""
        sections = sections_of(self.source) if self.value("exercise") else ()
        return next((each for each in reversed(sections) if each.start <= offset), None)

    def file_at(self, offset: int) -> str:
        """The source, with a project's other files blank."""
        _, start, end = self.section_at(offset) or ("", 0, len(self.source))
        return _blank(self.source[:start]) + self.source[start:end] + _blank(self.source[end:])


def _blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)
