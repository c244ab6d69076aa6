"""A throw-away likeness of a folder, in which a program can be rehearsed without touching the learner's files."""

import os
import shutil
import stat
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_MOST_COPIED_BYTES = 256 << 20
_MOST_COPIED_ENTRIES = 2000
_NOT_STORAGE = (Path("/proc"), Path("/sys"), Path("/dev"))


@contextmanager
def shadow_of(folder: Path) -> Iterator[Path]:
    """The files nearest to the top are copies. The rest, and all that `..` leads to, are links to the originals."""
    folder = folder.resolve()
    with tempfile.TemporaryDirectory(prefix="ascendc-hub-", ignore_cleanup_errors=True) as name:
        root = Path(name).resolve()
        shadow = root / folder.relative_to(folder.anchor)
        shadow.mkdir(parents=True, exist_ok=True)
        for original, likeness in zip(folder.parents, shadow.parents, strict=False):
            for entry in _entries(original)[:_MOST_COPIED_ENTRIES]:
                with suppress(FileExistsError):
                    (likeness / entry.name).symlink_to(entry)
        _copy_nearest(folder, shadow, root)
        yield shadow


def _entries(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.iterdir())
    return []


def _is_worth_entering(folder: Path, root: Path) -> bool:
    # A hidden folder, such as .git or .venv, would use up the allowance.
    return not folder.name.startswith(".") and folder.resolve() not in (root, *_NOT_STORAGE)


def _copy_nearest(folder: Path, shadow: Path, root: Path) -> None:
    waiting = deque(_entries(folder))
    bytes_left, entries_left = _MOST_COPIED_BYTES, _MOST_COPIED_ENTRIES
    while waiting:
        original = waiting.popleft()
        likeness, entries_left = shadow / original.relative_to(folder), entries_left - 1
        with suppress(OSError):
            status = original.stat()
            if entries_left >= 0 and stat.S_ISREG(status.st_mode) and status.st_size <= bytes_left:
                shutil.copy(original, likeness)
                bytes_left -= status.st_size
            elif entries_left >= 0 and stat.S_ISDIR(status.st_mode) and _is_worth_entering(original, root):
                likeness.mkdir()
                waiting += _entries(original)
        if not os.path.lexists(likeness):
            likeness.symlink_to(original)
