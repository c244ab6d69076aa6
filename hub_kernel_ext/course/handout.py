"""Copies the course into a workspace. It never overwrites what a learner has changed."""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path

from hub_kernel_ext.base.errors import UsageError
from hub_kernel_ext.base.paths import COURSE, KERNELS, NOTEBOOKS
from hub_kernel_ext.base.storage import write_atomically
from hub_kernel_ext.base.words import tr, trn
from hub_kernel_ext.course.exercise import all_notebooks
from hub_kernel_ext.course.notebooks import notebook_bytes, read_notebook, without_outputs
from hub_kernel_ext.course.workspace import Record, open_record


def _course_files() -> Iterator[tuple[str, Path]]:
    yield from ((path.name, path) for path in all_notebooks())
    yield from ((path.relative_to(NOTEBOOKS).as_posix(), path) for path in sorted(NOTEBOOKS.glob("figures/*.svg")))
    yield from ((path.relative_to(COURSE).as_posix(), path) for path in sorted(KERNELS.rglob("*")) if path.is_file())


def _fingerprint(path: Path) -> str | None:
    """Of a notebook only the text of its cells counts: running it is no edit. None if it cannot be read."""
    try:
        if path.suffix != ".ipynb":
            return hashlib.sha256(path.read_bytes()).hexdigest()
        texts = [cell.source for cell in read_notebook(path).cells if cell.source.strip()]
    except (OSError, UsageError):
        return None
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()


def hand_out(workspace: Path) -> list[str]:
    """Returns what was done, as sentences."""
    if workspace.resolve() in (COURSE, NOTEBOOKS):
        raise UsageError(
            tr("{workspace} holds the course itself. Choose another folder, such as `workspace`.", workspace=workspace)
        )
    remarks, written = [], 0
    with open_record(workspace, "handout") as record:
        for name, original in _course_files():
            fresh, target = _fingerprint(original), workspace / name
            if _is_empty(target) and not _is_empty(original):
                target.unlink()
                remarks.append(tr("{name} was empty, and has been restored.", name=name))
            elif _is_damaged(target):
                remarks.append(
                    tr(
                        "{name} cannot be read as a notebook. Rename it, and the next start brings a new one.",
                        name=name,
                    )
                )
            if _recorded(record, name) == fresh and target.exists():
                continue
            if _place(original, fresh, workspace, name, record):
                written += 1
            elif beside := _offer(original, fresh, workspace, name, record):
                remarks.append(
                    tr("Kept {name}, which you have changed. The new version is {beside}.", name=name, beside=beside)
                )
    done = tr("{workspace} is up to date.", workspace=workspace)
    if written:
        done = trn(
            "Wrote {count} file to {workspace}.", "Wrote {count} files to {workspace}.", written, workspace=workspace
        )
    return [*record.remarks, *remarks, done]


def _is_empty(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and path.stat().st_size == 0


def _is_damaged(path: Path) -> bool:
    try:
        return path.suffix == ".ipynb" and path.exists() and "cells" not in json.loads(path.read_bytes())
    except (OSError, ValueError, TypeError, RecursionError):
        return True


def _recorded(record: Record, name: str) -> str | None:
    return record.entries.get(name, {}).get("fingerprint")


def _offer(original: Path, fresh: str | None, workspace: Path, name: str, record: Record) -> str | None:
    """Puts a new version beside the learner's, once: after that it is theirs to delete or rename."""
    stem = f"{Path(name).with_suffix('').as_posix()}.new"
    if any(other.startswith(stem) and _recorded(record, other) == fresh for other in record.entries):
        return None
    names = (f"{stem}{number if number > 1 else ''}{original.suffix}" for number in itertools.count(1))
    return next(beside for beside in names if _place(original, fresh, workspace, beside, record))


def _place(original: Path, fresh: str | None, workspace: Path, name: str, record: Record) -> bool:
    """False if the learner's own work stands there. `fresh` is the original's fingerprint."""
    target = workspace / name
    present = _fingerprint(target)
    is_ours = present is not None and present in (fresh, _recorded(record, name))
    if os.path.lexists(target) and not is_ours:
        return False
    if present != fresh:
        is_notebook = original.suffix == ".ipynb"
        content = notebook_bytes(without_outputs(read_notebook(original))) if is_notebook else original.read_bytes()
        write_atomically(target, content)
    record.entries.setdefault(name, {})["fingerprint"] = fresh
    return True
