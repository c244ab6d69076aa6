"""The learner's folder, and the versioned records that we keep in it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.folders import STATE_FOLDER, workspace_from
from hub_kernel_ext.base.paths import working_folder
from hub_kernel_ext.base.storage import set_aside, write_atomically
from hub_kernel_ext.base.words import tr

_VERSION = 1
_LOCK_SECONDS = 10


def find_workspace() -> Path:
    return workspace_from(working_folder())


@dataclass
class Record:
    """Named entries, each a JSON object. What this release does not know of, it keeps."""

    entries: dict[str, dict[str, Any]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


@contextmanager
def open_record(workspace: Path, name: str) -> Iterator[Record]:
    """Holds a record against other notebooks, and saves it if the block changes it."""
    path = workspace / STATE_FOLDER / f"{name}.json"
    try:
        with FileLock(path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
            record = Record()
            stored = _read(path, record)
            before = json.dumps(stored)
            yield record
            if json.dumps(stored) != before:
                write_atomically(path, json.dumps(stored, indent=1).encode() + b"\n")
    except OSError as error:
        raise UsageError(tr("Cannot use {path}: {why}.", path=path, why=error.strerror or error)) from error


def _read(path: Path, record: Record) -> dict[str, Any]:
    empty = {"version": _VERSION, "entries": record.entries}
    if not path.exists():
        return empty
    try:
        stored = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"version": int(version)} if version > _VERSION:
            raise UsageError(
                tr("{path} was written by a newer ascendc-hub. Upgrade to use it; it has not been changed.", path=path)
            )
        case {"version": 1, "entries": dict(entries)} if all(isinstance(each, dict) for each in entries.values()):
            record.entries = entries
            return dict(stored)
    kept = set_aside(path, "damaged")
    record.remarks.append(
        tr("{name} was damaged. It is kept as {kept}, and a new one begins.", name=path.name, kept=kept)
    )
    return empty
