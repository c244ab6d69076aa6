"""The files of one build: found through their includes, and staged for the compiler with their line numbers."""

import os
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.paths import working_folder
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.finding import CELL, Place
from hub_kernel_ext.toolchain.outline import Outline, outline_of

_MOST_QUOTED_CHARACTERS = 240


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def _to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def string_literal(content: bytes) -> str:
    """In C++, with its quotes."""
    safe = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\?' else f"\\{byte:03o}" for byte in content)
    return f'"{"".join(safe)}"'


def read_source(path: Path) -> str:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UsageError(tr("{path} is not a file.", path=path))
        _check_size(status.st_size, str(path))
        # Comments in other encodings pass through to the compiler as the bytes they were.
        return path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError as error:
        raise UsageError(tr("Cannot read {path}: {why}.", path=path, why=error.strerror)) from error


def shown_name(path: Path) -> str:
    return os.path.relpath(path.resolve(), working_folder())


def _check_size(size: int, what: str) -> None:
    if size > (most := limits().source_bytes):
        raise UsageError(
            tr(
                "{what} has {size:,} bytes; the limit is {most:,} (ASCENDC_HUB_SOURCE_BYTES).",
                what=what,
                size=size,
                most=most,
            )
        )


@dataclass
class SourceFile:
    name: str  # as findings show it
    text: str
    folder: Path  # where its quoted includes are looked for first
    is_library: bool = False
    edits: list[Edit] = field(default_factory=list)  # that point its includes at the staged copies
    applied: list[Edit] = field(default_factory=list)

    @classmethod
    def of_cell(cls, body: str, folder: Path | None = None, magic_line: int = 1) -> "SourceFile":
        """The body of a cell, which begins below its magic."""
        _check_size(len(body.encode(errors="replace")), tr("The cell"))
        text = body.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return cls(CELL, "\n" * magic_line + text, folder or working_folder())

    @classmethod
    def of_path(cls, path: Path) -> "SourceFile":
        return cls(str(path), read_source(path), path.absolute().parent)

    @classmethod
    def of_paths(cls, paths: Sequence[Path]) -> "SourceFile":
        """Several files as one, in this order, so that the checks see kernels and launches together."""
        distinct = dict.fromkeys(path.resolve() for path in paths)
        for path in distinct:
            read_source(path)
            if set(str(path)) & set('"\\\n'):
                raise UsageError(tr("{path} has a quote, a backslash or a line break in its name.", path=path))
        return cls(tr("the program"), "".join(f'#include "{path}"\n' for path in distinct), working_folder())

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.text)

    @cached_property
    def shown_text(self) -> str:
        return _to_bytes(self.text).decode(errors="replace")

    @cached_property
    def lines(self) -> list[str]:
        return self.shown_text.split("\n")

    def staged(self, edits: Iterable[Edit]) -> bytes:
        self.applied = sorted([*self.edits, *edits], key=lambda edit: edit[:2])
        pieces, position = [f"#line 1 {string_literal(_to_bytes(self.name))}\n"], 0
        for edit in self.applied:
            pieces += [self.text[position : edit.start], edit.text]
            position = edit.end
        return _to_bytes("".join([*pieces, self.text[position:], "\n"]))

    def column_of(self, line: int, staged_byte: int) -> int:
        """Turns the compiler's column, in bytes of the staged line, into one of the learner's line."""
        start = sum(len(earlier) + 1 for earlier in self.text.split("\n")[: line - 1])
        text = self.text[start:].partition("\n")[0]
        growth = {edit.start - start: len(edit.text) - (edit.end - edit.start) for edit in self.applied}
        seen = 0
        for column, character in enumerate(text + " "):
            seen += len(_to_bytes(character)) + growth.get(column, 0)
            if seen >= staged_byte:
                return column + 1
        return 0


class Sources:
    """A main file and all that it includes from its own folder, the include folders and our libraries."""

    def __init__(self, main: SourceFile, include_folders: Sequence[Path] = (), libraries: Sequence[Path] = ()) -> None:
        self.main = SourceFile(main.name, main.text, main.folder, main.is_library)
        self.files = [self.main]
        self.outside_includes: set[str | None] = set()
        self._search = [(folder, False) for folder in include_folders] + [(folder, True) for folder in libraries]
        self._indices: dict[Path, int] = {}
        self._bytes = len(main.text)
        for file in self.files:
            self._follow_includes(file)
        self._by_name = {file.name: file for file in self.files}

    @staticmethod
    def staged_name(index: int) -> str:
        return f"source{index}.{'h' if index else 'asc'}"

    @property
    def learner_files(self) -> list[SourceFile]:
        return [file for file in self.files if not file.is_library]

    def adopt(self, *others: "Sources") -> None:
        """Lets findings name the files of libraries that were built apart."""
        for other in others:
            self._by_name = other._by_name | self._by_name

    def texts(self) -> dict[str, str]:
        """The learner's files by name, with those that were adopted."""
        return {name: file.shown_text for name, file in self._by_name.items() if not file.is_library}

    def edited_file(self) -> str | None:
        """An included file of the learner's that has changed since it was read."""
        for path, index in self._indices.items():
            with suppress(UsageError):
                if not self.files[index].is_library and read_source(path) != self.files[index].text:
                    return self.files[index].name
        return None

    def includes_from(self, *prefixes: str) -> bool:
        return any(name and name.startswith(prefixes) for name in self.outside_includes)

    def mentions(self, *names: str) -> bool:
        return any(name in file.outline.names for file in self.files for name in names)

    def file(self, name: str) -> SourceFile | None:
        file = self._by_name.get(name)
        return None if file is None or file.is_library else file

    def lines(self, name: str) -> list[str]:
        file = self.file(name)
        return file.lines if file else []

    def library_line(self, name: str, line: int) -> str:
        file = self._by_name.get(name)
        return "".join(file.lines[line - 1 : line]) if file and file.is_library else ""

    def place(self, name: str, line: int, staged_byte: int = 0) -> Place | None:
        """None unless the file is the learner's own."""
        file = self.file(name)
        if file is None or line < 1:
            return None
        line = min(line, len(file.lines))
        column = file.column_of(line, staged_byte) if 0 < staged_byte < _MOST_QUOTED_CHARACTERS else 0
        return Place(name, line, file.lines[line - 1][:_MOST_QUOTED_CHARACTERS], column)

    def _follow_includes(self, file: SourceFile) -> None:
        # A library's own headers come first for it: another folder may have files of the same names.
        home = [
            (root, True)
            for root, library in self._search
            if library and file.is_library and file.folder.is_relative_to(root)
        ]
        for include in file.outline.includes:
            folders = [*([(file.folder, file.is_library)] if include.quoted else []), *home, *self._search]
            paths = ((folder / include.name, library) for folder, library in folders if include.name)
            found = next((candidate for candidate in paths if os.path.isfile(candidate[0])), None)
            if found is None:
                self.outside_includes.add(include.name)
            else:
                file.edits.append(Edit(include.start, include.end, f'"{self.staged_name(self._add(*found))}"'))

    def _add(self, path: Path, is_library: bool) -> int:
        real = path.resolve()
        if real not in self._indices:
            self._indices[real] = len(self.files)
            self.files.append(SourceFile(shown_name(real), read_source(real), path.parent, is_library))
            self._bytes += 0 if is_library else len(self.files[-1].text)
            _check_size(self._bytes, tr("The source with its includes"))
        return self._indices[real]
