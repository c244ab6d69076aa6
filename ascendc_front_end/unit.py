"""One parse of the learner's files, and the way from clang's places back to their text."""

from bisect import bisect_left
from collections.abc import Iterator
from ctypes import c_void_p, cast
from functools import cache, cached_property, lru_cache
from itertools import accumulate

from clang.cindex import Cursor, Index, SourceLocation, SourceRange, TranslationUnit, c_object_p
from clang.cindex import File as ClangFile

from ascendc_front_end.library import position
from ascendc_front_end.model import File, Precompile, Read, Span, Spot

# Nothing is read from here: clang is handed the files' text.
_FOLDER = "/ascendc-hub-sources"
_MAIN = f"{_FOLDER}/main.cpp"
_KEEP_GOING, _FOR_SERIALIZATION = 0x200, 0x10


@cache
def _index() -> Index:
    return Index.create(excludeDecls=True)


@lru_cache(maxsize=2)
def _precompiled(flags: tuple[str, ...]) -> TranslationUnit:
    """Listing these declarations is slow, so an ordinary parse leaves them out."""
    return Index.create().parse(_MAIN, ["-x", "c++", *flags], [(_MAIN, b"")])


@lru_cache(maxsize=2)
def empty_unit(flags: tuple[str, ...]) -> TranslationUnit:
    """Completion parses afresh, and takes only the flags from its unit."""
    return _index().parse(_MAIN, ["-x", "c++", *flags], [(_MAIN, b"")], _KEEP_GOING)


def precompile(request: Precompile) -> list[str]:
    """The errors, if any. The headers' bodies are left out: they are the other compiler's to judge."""
    options = TranslationUnit.PARSE_INCOMPLETE | TranslationUnit.PARSE_SKIP_FUNCTION_BODIES | _FOR_SERIALIZATION
    unit = _index().parse(request.header, ["-x", "c++-header", *request.flags], options=options)
    if not (errors := [each.format() for each in unit.diagnostics if each.severity >= each.Error]):
        unit.save(request.output)
    return errors


def _to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


class Text:
    """A file as the learner wrote it, and as clang is given it."""

    def __init__(self, file: File) -> None:
        self.own, self._edits = file.text.decode(errors="surrogateescape"), file.edits
        pieces, done = [], 0
        for start, end, text in file.edits:
            pieces += [self.own[done:start], text]
            done = end
        self.edited = _to_bytes("".join([*pieces, self.own[done:], "\n"]))

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.edited.split(b"\n")

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.own.split("\n"))]

    def find(self, line: int, byte: int) -> tuple[int, int, int]:
        """The offset, line and column. A place inside an edit is where the edit starts."""
        if line >= len(self._starts):
            return len(self.own), len(self._starts) - 1, len(self.own) - self._starts[-2] + 1
        start, before = self._starts[line - 1], self._lines[line - 1]
        offset = start + (byte - 1 if before.isascii() else len(before[: byte - 1].decode(errors="surrogateescape")))
        for at in range(bisect_left(self._edits, (start,)), len(self._edits)):
            first, end, text = self._edits[at]
            if offset < first + len(text):
                offset = min(offset, first)
                break
            offset += end - first - len(text)
        return offset, line, offset - start + 1

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and the byte column at which clang sees this character. Edits that start there come after it."""
        pieces, done = [], 0
        for start, end, text in self._edits:
            if start < offset:
                pieces += [self.own[done:start], text]
                done = end
        before = _to_bytes("".join([*pieces, self.own[done:offset]]))
        return before.count(b"\n") + 1, len(before) - before.rfind(b"\n")


def path_of(file: File) -> str:
    return f"{_FOLDER}/{file.name}"


def defining(macros: dict[str, int | None]) -> str:
    lines = (f"#undef {name}\n" + f"#define {name} {value}\n" * (value is not None) for name, value in macros.items())
    return "".join(lines)


def _head(request: Read, opening: str) -> str:
    return f'{opening}\n#include "{request.files[0].name}"\n'


def unsaved_files(request: Read, texts: list[Text], opening: str, closing: list[str]) -> list[tuple[str, bytes]]:
    main = (_MAIN, _to_bytes(_head(request, opening) + "\n".join(closing)))
    return [main, *((path_of(file), text.edited) for file, text in zip(request.files, texts, strict=True))]


class Unit:
    def __init__(self, request: Read, texts: list[Text], opening: str, closing: list[str]) -> None:
        """`closing` is lines that follow the learner's source."""
        self.request, self.texts = request, texts
        self._first_closing_line = _head(request, opening).count("\n") + 1
        unsaved = unsaved_files(request, texts, opening, closing)
        # The record of the preprocessor's work is what knows the skipped branches.
        has_branches = any(b"#" in text.edited and b"endif" in text.edited for text in texts)
        options = _KEEP_GOING | (TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD if has_branches else 0)
        self.parsed = _index().parse(_MAIN, ["-x", "c++", *request.flags], unsaved, options)
        self._indices = {path_of(file): index for index, file in enumerate(request.files)}
        self._paths: dict[int, str] = {0: ""}

    def everything(self) -> Iterator[Cursor]:
        """The top-level declarations, with the precompiled ones."""
        yield from _precompiled(tuple(self.request.flags)).cursor.get_children()
        yield from self.parsed.cursor.get_children()

    def path(self, location: SourceLocation) -> str:
        return self._path(position(location)[0])

    def _path(self, handle: int) -> str:
        if handle not in self._paths:
            self._paths[handle] = ClangFile(cast(c_void_p(handle), c_object_p)).name
        return self._paths[handle]

    def is_staged(self, cursor: Cursor) -> bool:
        return self.path(cursor.location) in self._indices

    def api_path(self, cursor: Cursor) -> str | None:
        """The header that declares it, if that is one of the simulator's."""
        return self.api_path_of(cursor.location)

    def api_path_of(self, location: SourceLocation) -> str | None:
        path, folder = self.path(location), f"{self.request.api_folder}/"
        return path.removeprefix(folder) if path.startswith(folder) else None

    def closing_line(self, location: SourceLocation) -> int | None:
        """Its index in `closing`, or -1 for the end of a source that nothing follows."""
        handle, line, _ = position(location)
        return max(line - self._first_closing_line, -1) if self._path(handle) == _MAIN else None

    def spot(self, location: SourceLocation, *, spelled: bool = False) -> Spot | None:
        """None outside the staged files."""
        handle, line, byte = position(location, spelled=spelled)
        index = self._indices.get(self._path(handle))
        return None if index is None else Spot(index, *self.texts[index].find(line, byte))

    def learners_spot(self, location: SourceLocation) -> Spot | None:
        spot = self.spot(location)
        return spot if spot and not self.request.files[spot.file].is_library else None

    def span(self, extent: SourceRange) -> Span | None:
        start, end = self.spot(extent.start), self.spot(extent.end)
        if start is None:
            return None
        is_whole = end is not None and end.file == start.file
        return Span(start.file, start.offset, end.offset if end and is_whole else len(self.texts[start.file].own))

    def written(self, cursor: Cursor) -> str:
        span = self.span(cursor.extent)
        return " ".join(self.texts[span.file].own[span.start : span.end].split()) if span else ""
