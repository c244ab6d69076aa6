"""Writes files so that a reader, or a crash, never meets half of one."""

import itertools
import json
import os
import uuid
from pathlib import Path
from typing import NamedTuple

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.paths import working_folder
from hub_kernel_ext.base.words import tr


def _absolute(path: Path) -> Path:
    return (path if path.is_absolute() else working_folder() / path).resolve()


def write_atomically(path: Path, content: bytes) -> None:
    target = _absolute(path)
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
        raise UsageError(tr("Cannot write {path}: {why}.", path=path, why=error.strerror)) from error


class JsonOutput(NamedTuple):
    """A kind of file that the learner names and we write. It replaces only a file of its own kind."""

    overwrites: str  # the message for a {path} that is of another kind
    keys: tuple[str, ...]  # that every such file has

    def check(self, path: Path) -> None:
        if _absolute(path).is_dir():
            raise UsageError(tr("{path} is a folder. Give the path of a file.", path=path))
        if path.is_file() and path.stat().st_size and not self._is_one(path):
            raise UsageError(tr(self.overwrites, path=path))

    def write(self, path: Path, content: bytes) -> None:
        self.check(path)
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(content)
        else:
            write_atomically(path, content)

    def _is_one(self, path: Path) -> bool:
        try:
            content = json.loads(path.read_bytes())
        except (OSError, ValueError, RecursionError):
            return False
        return isinstance(content, dict) and all(key in content for key in self.keys)


def set_aside(path: Path, label: str) -> Path:
    """Renames a file to a name that is free, and returns that name."""
    names = (path.with_name(f"{path.name}.{label}{number or ''}") for number in itertools.count())
    try:
        return path.rename(next(name for name in names if not name.exists()))
    except OSError as error:
        raise UsageError(tr("Cannot rename {path}: {why}.", path=path, why=error.strerror)) from error
