"""The build cache: a folder for each key, bounded, and safe to share between processes."""

import errno
import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from hub_kernel_ext.base.cache_contents import is_intact, list_contents
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.folders import cache_folder
from hub_kernel_ext.base.limits import limits
from hub_kernel_ext.base.words import sentences, tr

# Written last, with the entry's size. An entry without it is what a killed build left behind.
_COMPLETE = "complete"
_REPAIRED = "repaired"
# The folder may be shared with files that are not ours.
_OUR_LOCK = re.compile(r"[a-z-]+-[0-9a-f]{24}\.lock")
_LARGE_BYTES = 4 << 20
# Another process may be between finding an entry and opening it.
_GRACE_SECONDS = 5
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@cache
def digest_of_code(folder: Path) -> str:
    """So that a new release does not trust what an old one accepted."""
    return digest([hashlib.sha256(path.read_bytes()).digest() for path in sorted(folder.rglob("*.py"))])


def store(key: str, fill: Callable[[Path], None]) -> Path:
    """The entry for `key`. If there is none, `fill` makes it, in one process at a time."""
    if (prebuilt := _prebuilt(key)) and is_intact(prebuilt):
        return prebuilt
    entry = cache_folder() / key
    if _touch(entry):
        return entry
    try:
        with FileLock(f"{entry}.lock"):
            size = 0 if _touch(entry) else _make(entry, fill)
    except OSError as error:
        advice = tr("Make room there, or set ASCENDC_HUB_CACHE to another folder.")
        if error.errno in DISK_FULL:
            for lock in _locks(entry.parent, "build-"):
                _drop(lock, _last_use_and_size(lock)[0])
            advice = tr("Old builds have been dropped, so try again. If it recurs: {advice}", advice=advice)
        cause = tr("The build cache in {folder} cannot be written: {why}.", folder=entry.parent, why=error.strerror)
        raise UsageError(sentences(cause, advice)) from error
    # Listing the cache costs more than a small entry is worth, so the chance of doing it grows with the size.
    draw = int(digest(key)[:4], 16) / 0x10000
    if size > draw * min(_LARGE_BYTES, limits().cache_bytes // 64):
        _trim(entry.parent)
    return entry


def place_of(key: str) -> Path:
    """Where `store` would have the entry. Nothing is checked or made."""
    return _prebuilt(key) or cache_folder() / key


def _prebuilt(key: str) -> Path | None:
    folder = os.environ.get("ASCENDC_HUB_PREBUILT")
    return Path(folder, key).absolute() if folder and Path(folder, key, _COMPLETE).exists() else None


@contextmanager
def workshop(key: str) -> Iterator[Path]:
    """An entry that may change, for one process at a time. It holds what the last user left, or else nothing."""
    entry = cache_folder() / key
    with FileLock(f"{entry}.lock"):
        if not _touch(entry):
            shutil.rmtree(entry, ignore_errors=True)
            entry.mkdir()
        (entry / _COMPLETE).unlink(missing_ok=True)
        try:
            yield entry
        finally:
            _complete(entry)


def last_repair() -> int:
    """Changes when a damaged entry is rebuilt. A process that had loaded the damaged file must not go on."""
    with suppress(OSError):
        return (cache_folder() / _REPAIRED).stat().st_mtime_ns
    return 0


def _touch(entry: Path) -> bool:
    with suppress(OSError):
        os.utime(entry / _COMPLETE)
        return is_intact(entry)
    return False


def _locks(folder: Path, prefix: str = "") -> list[Path]:
    return [lock for lock in folder.glob(f"{prefix}*.lock") if _OUR_LOCK.fullmatch(lock.name)]


def _make(entry: Path, fill: Callable[[Path], None]) -> int:
    if (entry / _COMPLETE).exists():
        (entry.parent / _REPAIRED).touch()
    # In place, not renamed: debug information and precompiled headers hold their own paths.
    shutil.rmtree(entry, ignore_errors=True)
    entry.mkdir()
    try:
        fill(entry)
        return _complete(entry)
    except BaseException:
        shutil.rmtree(entry, ignore_errors=True)
        raise


def _complete(entry: Path) -> int:
    size = list_contents(entry)
    (entry / "size").write_text(str(size))
    (entry / "size").rename(entry / _COMPLETE)
    return size


def _last_use_and_size(lock: Path) -> tuple[float, int, Path]:
    marker = lock.with_suffix("") / _COMPLETE
    with suppress(OSError, ValueError):
        return marker.stat().st_mtime, int(marker.read_text()), lock
    return 0, -1, lock


def _trim(folder: Path) -> None:
    """Removes what killed builds left, and the entries least recently used."""
    total, most = 0, limits()
    for count, (used, size, lock) in enumerate(sorted(map(_last_use_and_size, _locks(folder)), reverse=True)):
        total += size
        is_over = total > most.cache_bytes or count >= most.cache_entries
        if size < 0 or (is_over and time.time() - used > _GRACE_SECONDS):
            _drop(lock, used)


def _drop(lock: Path, last_use: float) -> None:
    """Unless it is being built, or has been used since."""
    with suppress(Timeout, OSError), FileLock(lock, timeout=0):
        if _last_use_and_size(lock)[0] == last_use:
            (lock.with_suffix("") / _COMPLETE).unlink(missing_ok=True)
            shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
            lock.unlink()
