"""Tells whether a cache entry still holds what was built: a full disk or a power cut can leave a file short."""

import json
import os
import zlib
from functools import lru_cache
from pathlib import Path

_LIST = "contents.json"


def list_contents(entry: Path) -> int:
    """Records each file. Returns their size."""
    (entry / _LIST).unlink(missing_ok=True)
    files = {str(path.relative_to(entry)): path.stat() for path in entry.rglob("*") if path.is_file()}
    rows = [
        (name, status.st_size, status.st_mtime_ns, _checksum(f"{entry}/{name}", status.st_mtime_ns))
        for name, status in files.items()
    ]
    (entry / _LIST).write_text(json.dumps(rows))
    return sum(status.st_size for status in files.values())


def is_intact(entry: Path) -> bool:
    """Only a file whose time has changed is read."""
    try:
        for name, size, changed, checksum in json.loads((entry / _LIST).read_bytes()):
            status = os.stat(path := f"{entry}/{name}")
            if status.st_size != size or (
                status.st_mtime_ns != changed and _checksum(path, status.st_mtime_ns) != checksum
            ):
                return False
    except (OSError, ValueError):
        return False
    return True


@lru_cache(maxsize=1024)
def _checksum(path: str, changed: int) -> int:
    checksum = 0
    with open(path, "rb") as file:
        while piece := file.read(1 << 20):
            checksum = zlib.crc32(piece, checksum)
    return checksum
