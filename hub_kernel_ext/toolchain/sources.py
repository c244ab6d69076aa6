"""The files of one build: found through their includes, and staged for the compiler with their line numbers."""

import os
import re
import stat
import uuid
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ascendc_front_end.model import Spot
from hub_kernel_ext.base.cache import digest
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.paths import working_folder
from hub_kernel_ext.base.words import tr
from hub_kernel_ext.records.finding import CELL, Finding, Place, make_finding, version_of
from hub_kernel_ext.toolchain.tokens import Tokens, tokens_of

SEARCH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH")
_MOST_QUOTED_CHARACTERS = 240
_UNDECODED = re.compile("[\udc80-\udcff]")
_GBK_GUARD = "\udcff"  # a byte that GBK does not have
_GBK_ENDING = re.compile(r"(?<=[^\x00-\x7f])\\(?=[ \t]*$)", re.MULTILINE)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Origin(NamedTuple):
    """Of a source that a notebook's cell holds."""

    cell_id: str
    version: str


_written_by_cells: dict[Path, Origin] = {}


def note_written_by_cell(path: Path, text: str, cell_id: str | None) -> None:
    """So that a finding in the file can be marked in that cell."""
    _written_by_cells[path.resolve()] = Origin(cell_id or "", version_of(text))


def _origin_of(path: Path, text: str) -> Origin | None:
    origin = _written_by_cells.get(path.resolve()) if _written_by_cells else None
    return origin if origin and origin.version == version_of(text) else None


def to_bytes(text: str) -> bytes:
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
        text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError as error:
        raise UsageError(tr("Cannot read {path}: {why}.", path=path, why=error.strerror)) from error
    # In GBK a character's second byte can be that of a backslash, which would join the next line to its comment.
    return _GBK_ENDING.sub(r"\g<0>" + _GBK_GUARD, text) if _UNDECODED.search(text) else text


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
    origin: Origin | None = None
    whole: str | None = None  # the source of which it is one section
    unwritten: Mapping[Path, "SourceFile"] = field(default_factory=dict)  # files that it can include, by their path

    @classmethod
    def of_cell(
        cls, body: str, folder: Path | None = None, magic_line: int = 1, cell_id: str | None = None
    ) -> "SourceFile":
        """The body of a cell, which begins below its magic."""
        _check_size(len(body.encode(errors="replace")), tr("The cell"))
        text = "\n" * magic_line + body.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return cls(CELL, text, folder or working_folder(), origin=Origin(cell_id or "", version_of(text)))

    @classmethod
    def of_path(cls, path: Path) -> "SourceFile":
        text = read_source(path)
        return cls(str(path), text, path.absolute().parent, origin=_origin_of(path, text))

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
    def tokens(self) -> Tokens:
        return tokens_of(self.text)

    @cached_property
    def shown_text(self) -> str:
        return to_bytes(self.whole or self.text).decode(errors="replace")

    @cached_property
    def lines(self) -> list[str]:
        return self.shown_text.split("\n")

    @cached_property
    def known_as(self) -> Origin:
        return self.origin or Origin("", version_of(self.shown_text))

    def unedited(self) -> "SourceFile":
        return SourceFile(self.name, self.text, self.folder, self.is_library, origin=self.origin, whole=self.whole)

    def line_directive(self, line: int) -> str:
        return f"#line {line} {string_literal(to_bytes(self.name))}\n"

    def with_includes(self, edits: Iterable[Edit]) -> list[Edit]:
        """In order. Of edits that overlap, as only broken source makes them, the first is kept."""
        kept: list[Edit] = []
        for edit in sorted([*self.edits, *edits], key=lambda edit: edit[:2]):
            if not kept or kept[-1].end <= edit.start:
                kept.append(edit)
        return kept

    def staged(self, edits: Iterable[Edit] = (), *, under_own_name: bool = True) -> bytes:
        self.applied = self.with_includes(edits)
        pieces, position = [self.line_directive(1) if under_own_name else ""], 0
        for edit in self.applied:
            pieces += [self.text[position : edit.start], edit.text]
            position = edit.end
        return to_bytes("".join([*pieces, self.text[position:], "\n"]))

    def column_of(self, line: int, staged_byte: int) -> int:
        """Turns the compiler's column, in bytes of the staged line, into one of the learner's line."""
        start = sum(len(earlier) + 1 for earlier in self.text.split("\n")[: line - 1])
        text = self.text[start:].partition("\n")[0]
        growth = {edit.start - start: len(edit.text) - (edit.end - edit.start) for edit in self.applied}
        seen = 0
        for column, character in enumerate(text + " "):
            seen += len(to_bytes(character)) + growth.get(column, 0)
            if seen >= staged_byte:
                return column + 1
        return 0


class Sources:
    """A main file and all that it includes from its own folder, the include folders and our libraries."""

    def __init__(self, main: SourceFile, include_folders: Sequence[Path] = (), libraries: Sequence[Path] = ()) -> None:
        self.main, self._unwritten = main.unedited(), main.unwritten
        self.files = [self.main]
        self.outside_includes: set[str | None] = set()
        self._search = [(folder, False) for folder in include_folders] + [(folder, True) for folder in libraries]
        self._indices: dict[Path, int] = {}
        self._bytes = len(main.text)
        for file in self.files:
            self._follow_includes(file)
        self._by_name = {file.name: file for file in (*self.files, self.main)}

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

    def warnings(self) -> list[Finding]:
        ends = ((file, file.text.find("\\" + _GBK_GUARD)) for file in self._by_name.values())
        places = (self.place(file.name, file.text.count("\n", 0, at) + 1) for file, at in ends if at >= 0)
        return [make_finding("build-hazard.gbk-backslash", place) for place in places]

    def edited_file(self) -> str | None:
        """An included file of the learner's that has changed since it was read."""
        for path, index in self._indices.items():
            with suppress(UsageError):
                if not self.files[index].is_library and read_source(path) != self.files[index].text:
                    return self.files[index].name
        return None

    @cached_property
    def searched_folders(self) -> list[str]:
        """Where the environment tells a compiler to look for includes."""
        return [folder for name in SEARCH_VARIABLES for folder in os.environ.get(name, "").split(os.pathsep) if folder]

    @cached_property
    def identity(self) -> str:
        """For a cache's key. What is not staged may change unseen, so then it is never the same."""
        outside = (Path(folder, name) for folder in self.searched_folders for name in self.outside_includes if name)
        has_unknown_inputs = None in self.outside_includes or any(map(os.path.isfile, outside))
        files = [(file.name, file.text, file.is_library, file.edits) for file in self.files]
        return digest(files, self.searched_folders, has_unknown_inputs and uuid.uuid4())

    def includes_from(self, *prefixes: str) -> bool:
        return any(name and name.startswith(prefixes) for name in self.outside_includes)

    def mentions(self, *names: str) -> bool:
        return any(name in file.tokens.names for file in self.files for name in names)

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
        return Place(name, line, file.lines[line - 1][:_MOST_QUOTED_CHARACTERS], column, *file.known_as)

    def place_at(self, spot: Spot | None) -> Place | None:
        place = spot and self.place(self.files[spot.file].name, spot.line)
        return (
            replace(place, column=spot.column)
            if spot and place and spot.column <= len(place.text) + 1
            else place or None
        )

    def _follow_includes(self, file: SourceFile) -> None:
        # A library's own headers come first for it: another folder may have files of the same names.
        home = [
            (root, True)
            for root, library in self._search
            if library and file.is_library and file.folder.is_relative_to(root)
        ]
        for include in file.tokens.includes:
            folders = [*([(file.folder, file.is_library)] if include.quoted else []), *home, *self._search]
            paths = ((folder / include.name, library) for folder, library in folders if include.name)
            found = next((candidate for candidate in paths if self._exists(candidate[0])), None)
            if found is None:
                self.outside_includes.add(include.name)
            else:
                file.edits.append(Edit(include.start, include.end, f'"{self.staged_name(self._add(*found))}"'))

    def _exists(self, path: Path) -> bool:
        return os.path.isfile(path) or Path(os.path.normpath(path)) in self._unwritten

    def _add(self, path: Path, is_library: bool) -> int:
        real = path.resolve()
        if real not in self._indices and real in self._unwritten:
            self._indices[real] = len(self.files)
            self.files.append(self._unwritten[real].unedited())
        elif real not in self._indices:
            self._indices[real] = len(self.files)
            text = read_source(real)
            origin = None if is_library else _origin_of(real, text)
            self.files.append(SourceFile(shown_name(real), text, path.parent, is_library, origin=origin))
            self._bytes += 0 if is_library else len(self.files[-1].text)
            _check_size(self._bytes, tr("The source with its includes"))
        return self._indices[real]
