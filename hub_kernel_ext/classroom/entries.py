"""Lists a folder and a zip file in the same terms."""

import os
import stat
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple
from zipfile import ZipFile, ZipInfo

from hub_kernel_ext.base.words import tr, tr_later

_TOOLS_OWN = {
    *(".ascendc-hub", ".ipynb_checkpoints", ".virtual_documents", "__pycache__", ".git", ".venv", ".cache", ".local"),
    *("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"),
}
_OTHER_ARCHIVES = {".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz", ".zst"}
_ENCRYPTED, _NAMED_IN_UTF8 = 0x1, 0x800
_LINK = tr_later("links are not followed")


class Entry(NamedTuple):
    path: PurePosixPath
    size: int = 0
    open: Callable[[], IO[bytes]] = BytesIO
    is_folder: bool = False
    fault: str = ""  # why it cannot be read

    @property
    def suffix(self) -> str:
        return "" if self.is_folder else self.path.suffix.lower()

    @property
    def is_notebook(self) -> bool:
        return self.suffix == ".ipynb"

    @property
    def is_zip(self) -> bool:
        return self.suffix == ".zip"

    @property
    def is_other_archive(self) -> bool:
        return self.suffix in _OTHER_ARCHIVES

    @property
    def may_hold_answers(self) -> bool:
        return self.is_notebook or self.is_zip or self.is_other_archive

    def below(self, folder: str) -> "Entry":
        return self._replace(path=self.path.relative_to(folder))


def _is_tools_own(name: str) -> bool:
    return name in _TOOLS_OWN or name.startswith(("._", ".~lock.", "~$"))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def entries_of_folder(root: Path) -> Iterator[Entry]:
    waiting = [PurePosixPath(name) for name in os.listdir(root)]
    while waiting:
        if _is_tools_own((path := waiting.pop()).name):
            continue
        try:
            status = (root / path).lstat()
            if stat.S_ISDIR(status.st_mode):
                waiting += [path / name for name in os.listdir(root / path)]
                yield Entry(path, is_folder=True)
            elif stat.S_ISREG(status.st_mode):
                yield Entry(path, status.st_size, partial(_open, root / path))
            else:
                # A link could lead to another learner's work.
                fault = tr(_LINK) if stat.S_ISLNK(status.st_mode) else tr("only ordinary files are read")
                yield Entry(path, is_folder=os.path.isdir(root / path), fault=fault)
        except OSError as error:
            yield Entry(path, is_folder=os.path.isdir(root / path), fault=str(error.strerror))


def entries_of_zip(archive: ZipFile, encoding: str | None) -> Iterator[Entry]:
    """`encoding` is that of the names which the archive does not declare to be UTF-8."""
    # zipfile has read their bytes as cp437. Its own option would refuse a whole archive for one bad name.
    undeclared = {
        each: each.orig_filename.encode("cp437") for each in archive.infolist() if not each.flag_bits & _NAMED_IN_UTF8
    }
    encoding = encoding or _usual_encoding(b"/".join(undeclared.values()))
    for member in archive.infolist():
        name = undeclared[member].decode(encoding, "surrogateescape") if member in undeclared else member.filename
        name = name.replace("\\", "/")
        path = PurePosixPath(name)
        if path.parts and not any(map(_is_tools_own, path.parts)):
            opener = partial(archive.open, member)
            yield Entry(path, member.file_size, opener, name.endswith("/"), _fault_of(member, path))


def _usual_encoding(names: bytes) -> str:
    """One class has both: macOS writes UTF-8 and Chinese Windows GBK, and neither says so."""
    try:
        names.decode()
    except UnicodeDecodeError:
        return "gb18030"
    return "utf-8"


def _fault_of(member: ZipInfo, path: PurePosixPath) -> str:
    if path.is_absolute() or ".." in path.parts:
        return tr("the path leads out of the zip file")
    if stat.S_ISLNK(member.external_attr >> 16):
        return tr(_LINK)
    return tr("the zip file is encrypted") if member.flag_bits & _ENCRYPTED else ""
