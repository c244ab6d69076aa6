"""Copies one hand-in to a folder of our own, with its zip files opened. What it leaves out, it says."""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

from hub_kernel_ext.base.words import commas, tr
from hub_kernel_ext.classroom.entries import Entry, entries_of_zip
from hub_kernel_ext.views.words import shortened

MOST_FILE_BYTES = 20_000_000
_MOST_BYTES, _MOST_FILES, _MOST_NESTED_ZIPS = 200_000_000, 5000, 3
_MOST_NAMED = 5
_TOP = PurePosixPath()


def first_few(names: Iterable[object]) -> str:
    shown = sorted(shortened(str(name), 200) for name in names)
    more = len(shown) - _MOST_NAMED
    named = commas(shown[:_MOST_NAMED])
    return tr("{names} and {count:,} more", names=named, count=more) if more > 0 else named


class Unpacker:
    def __init__(self, folder: Path, zip_encoding: str | None) -> None:
        self.notebooks: list[PurePosixPath] = []
        self._folder, self._zip_encoding = folder, zip_encoding
        self._bytes = self._files = 0
        self._remarks: list[str] = []
        self._left_out: dict[str, list[PurePosixPath]] = defaultdict(list)

    @property
    def problems(self) -> list[str]:
        unread = (
            tr("Did not read {paths}: {why}", paths=first_few(paths), why=why) for why, paths in self._left_out.items()
        )
        return [*unread, *self._remarks]

    def unpack(self, entries: Iterable[Entry], into: PurePosixPath = _TOP, depth: int = 0) -> None:
        # If a limit is reached, it should fall on data and on build folders, not on the answers.
        in_order = sorted(
            entries, key=lambda each: (not each.is_notebook, each.is_zip, len(each.path.parts), each.size, each.path)
        )
        for entry in in_order:
            path = into / entry.path
            if fault := entry.fault or self._refusal(entry, depth):
                self._left_out[fault].append(path)
                continue
            self._bytes, self._files = self._bytes + entry.size, self._files + 1
            try:
                if entry.is_zip:
                    self._unzip(entry, path, depth + 1)
                else:
                    self._copy(entry, path)
            except Exception as error:
                # Each of zipfile's decompressors has exceptions of its own.
                self._left_out[_cause(error)].append(path)

    def _refusal(self, entry: Entry, depth: int) -> str:
        if entry.is_other_archive:
            return tr("zip is the only kind of archive that is opened")
        if entry.is_zip and depth >= _MOST_NESTED_ZIPS:
            return tr("the limit is {most} zip files, one inside another", most=_MOST_NESTED_ZIPS)
        if entry.size > MOST_FILE_BYTES and not entry.is_zip:
            return tr("the limit for a file is {most:,} bytes", most=MOST_FILE_BYTES)
        if self._bytes + entry.size > _MOST_BYTES or self._files >= _MOST_FILES:
            return tr(
                "the limit for a hand-in is {most_files:,} files and {most_bytes:,} bytes",
                most_files=_MOST_FILES,
                most_bytes=_MOST_BYTES,
            )
        return ""

    def _copy(self, entry: Entry, path: PurePosixPath) -> None:
        target = self._folder / path
        (target if entry.is_folder else target.parent).mkdir(parents=True, exist_ok=True)
        if entry.is_folder:
            return
        # Read first, so that a damaged file leaves no part of itself behind.
        with entry.open() as source:
            content = source.read(MOST_FILE_BYTES)
        with open(target, "xb") as file:
            file.write(content)
        if entry.is_notebook:
            self.notebooks.append(path)
        elif ".ipynb" in path.name.lower():
            self._remarks.append(tr("{path} was not marked, since its name does not end in .ipynb", path=path))

    def _unzip(self, entry: Entry, path: PurePosixPath, depth: int) -> None:
        """Where it lies, so that a notebook finds headers that were packed apart from it."""
        with self._opened(entry) as archive:
            entries, into = list(entries_of_zip(archive, self._zip_encoding)), path.parent
            targets = (into / each.path for each in entries if not (each.is_folder or each.fault))
            if clashes := [target for target in targets if os.path.lexists(self._folder / target)]:
                into = path
                self._remarks.append(
                    tr(
                        "{path} has another {clashes}, so it was read as a folder of its own",
                        path=path,
                        clashes=first_few(clashes),
                    )
                )
            self.unpack(entries, into, depth)

    @contextmanager
    def _opened(self, entry: Entry) -> Iterator[ZipFile]:
        # Seeking in a zip that is inside another would decompress it from its start each time.
        with entry.open() as source, tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(source, copy)
            with ZipFile(copy) as archive:
                yield archive


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return tr("the zip file is damaged, or of a kind that cannot be opened ({why})", why=shortened(str(error), 100))
