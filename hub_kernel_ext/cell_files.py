"""Writes a cell to a file without losing changes that were made to the file in an editor."""

from pathlib import Path

from hub_kernel_ext.errors import UsageError
from hub_kernel_ext.storage import set_aside, write_atomically
from hub_kernel_ext.toolchain.cache import cache_folder, digest, store
from hub_kernel_ext.toolchain.sources import SourceFile


def _key(path: Path, content: bytes) -> str:
    return f"written-{digest(path.resolve(), content)}"


def write_own_file(path: Path, content: bytes) -> Path | None:
    """Replaces a file. If it held anything that we did not write, that is kept, and its new name returned."""
    if path.is_dir():
        raise UsageError(f"{path} is a folder. Give the path of a file.")
    old = path.read_bytes() if path.is_file() else content
    # The cache remembers what was written. If it forgets, the cost is a needless backup.
    kept = None if old == content or (cache_folder() / _key(path, old)).exists() else set_aside(path, "bak")
    write_atomically(path, content)
    store(_key(path, content), lambda folder: None)
    return kept


def write_cell_file(path: Path, cell: str) -> str:
    """Returns a sentence for the learner."""
    kept = write_own_file(path, SourceFile.of_cell(cell).text[1:].encode(errors="replace"))
    return f"Wrote {path}." + (f" What it held did not come from a cell, and is kept in {kept}." if kept else "")
