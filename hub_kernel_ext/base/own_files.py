"""Writes a file again without losing changes that were made to it in an editor."""

from pathlib import Path

from hub_kernel_ext.base.cache import digest, store
from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.folders import cache_folder
from hub_kernel_ext.base.storage import set_aside, write_atomically
from hub_kernel_ext.base.words import tr


def _key(path: Path, content: bytes) -> str:
    return f"written-{digest(path.resolve(), content)}"


def write_own_file(path: Path, content: bytes) -> Path | None:
    """Replaces a file. If it held anything that we did not write, that is kept, and its new name returned."""
    if path.is_dir():
        raise UsageError(tr("{path} is a folder. Give the path of a file.", path=path))
    old = path.read_bytes() if path.is_file() else content
    # The cache remembers what was written. If it forgets, the cost is a needless backup.
    kept = None if old == content or (cache_folder() / _key(path, old)).exists() else set_aside(path, "bak")
    write_atomically(path, content)
    store(_key(path, content), lambda folder: None)
    return kept
