"""Writes files so that a reader, or a crash, never meets half of one."""

import itertools
import os
import uuid
from pathlib import Path

from hub_kernel_ext.errors import UsageError


def write_atomically(path: Path, content: bytes) -> None:
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from error


def set_aside(path: Path, label: str) -> Path:
    """Renames a file to a name that is free, and returns that name."""
    names = (path.with_name(f"{path.name}.{label}{number or ''}") for number in itertools.count())
    try:
        return path.rename(next(name for name in names if not name.exists()))
    except OSError as error:
        raise UsageError(f"Cannot rename {path}: {error.strerror}.") from error
