"""The build cache: a folder for each key, bounded, and safe to share between processes."""

import errno
import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.limits import limits
from hub_kernel_ext.toolchain.cache_contents import is_intact, list_contents

# Written last, with the entry's size. An entry without it is what a killed build left behind.
_COMPLETE = "complete"
_REPAIRED = "repaired"
# The folder may be shared with files that are not ours.
_OUR_LOCK = re.compile(r"[a-z-]+-[0-9a-f]{24}\.lock")
_MOST_ENTRIES = 2000
_LARGE_BYTES = 4 << 20
# Another process may be between finding an entry and opening it.
_GRACE_SECONDS = 5
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def cache_folder() -> Path:
    return Path(os.environ.get("ASCENDC_HUB_CACHE") or user_cache_path("ascendc-hub")).absolute()


def store(key: str, fill: Callable[[Path], None]) -> Path:
    """The entry for `key`. If there is none, `fill` makes it, in one process at a time."""
    prebuilt = os.environ.get("ASCENDC_HUB_PREBUILT")
    if prebuilt and Path(prebuilt, key, _COMPLETE).exists() and is_intact(Path(prebuilt, key)):
        return Path(prebuilt, key).absolute()
    entry = cache_folder() / key
    if _touch(entry):
        return entry
    try:
        with FileLock(f"{entry}.lock"):
            size = 0 if _touch(entry) else _make(entry, fill)
    except OSError as error:
        advice = "Make room there, or set ASCENDC_HUB_CACHE to another folder."
        if error.errno in DISK_FULL:
            for lock in _locks(entry.parent, "build-"):
                _drop(lock, _last_use_and_size(lock)[0])
            advice = f"Old builds have been dropped, so try again. If it recurs: {advice}"
        raise UsageError(f"The build cache in {entry.parent} cannot be written: {error.strerror}. {advice}") from error
    # Listing the cache costs more than a small entry is worth, so only one in sixteen does it.
    if size > min(_LARGE_BYTES, limits().cache_bytes // 64) or key.endswith("0"):
        _trim(entry.parent)
    return entry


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
        size = list_contents(entry)
        (entry / "size").write_text(str(size))
        (entry / "size").rename(entry / _COMPLETE)
    except BaseException:
        shutil.rmtree(entry, ignore_errors=True)
        raise
    return size


def _last_use_and_size(lock: Path) -> tuple[float, int, Path]:
    marker = lock.with_suffix("") / _COMPLETE
    with suppress(OSError, ValueError):
        return marker.stat().st_mtime, int(marker.read_text()), lock
    return 0, -1, lock


def _trim(folder: Path) -> None:
    """Removes what killed builds left, and the entries least recently used."""
    total, most = 0, limits().cache_bytes
    for count, (used, size, lock) in enumerate(sorted(map(_last_use_and_size, _locks(folder)), reverse=True)):
        total += size
        if size < 0 or ((total > most or count >= _MOST_ENTRIES) and time.time() - used > _GRACE_SECONDS):
            _drop(lock, used)


def _drop(lock: Path, last_use: float) -> None:
    """Unless it is being built, or has been used since."""
    with suppress(Timeout, OSError), FileLock(lock, timeout=0):
        if _last_use_and_size(lock)[0] == last_use:
            (lock.with_suffix("") / _COMPLETE).unlink(missing_ok=True)
            shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
            lock.unlink()
